/*---
summary: Break the object into rigid shards, or move its parts apart.
doc: Deformers that are listed after it act on the shards.
space: world
detail: 10
params:
  progress: {type: float, default: {from: 0, to: 1, start: 12%, end: 92%, ease: [0.25, 0.1, 0.6, 1]}, min: 0, max: 1, doc: How far the pieces have gone.}
  distance: {type: float, default: auto, doc: How far the fastest piece flies. By default two fifths of the object's size.}
  gravity: {type: float, default: auto, doc: "How far the pieces have fallen at the end. By default a fifth of the object's size, or 0 for parts."}
  spin: {type: float, default: auto, doc: "The largest angle through which a piece tumbles, in degrees. By default 720, or 0 for parts."}
  shrink: {type: float, default: auto, min: 0, max: 1, doc: "How much of its size a piece has lost at the end. By default 1, or 0 for parts."}
  pieces: {type: choice, choices: [triangles, parts], default: triangles, doc: "What the object breaks into. Parts are a model's nodes or groups, or else its connected pieces."}
  lift: {type: bool, default: true, doc: "Raises parts as they separate, so that the lowest stays where it is and none goes through the floor."}
  scatter: {type: float, default: 0.6, min: 0, max: 1, doc: How much the speeds of the shards vary. At 0 they all fly the whole `distance`.}
  ripple: {type: float, default: 0, min: 0, max: 0.9, doc: The fraction of `progress` that the break takes to spread from the middle to the far corners.}
  outward: {type: float, default: 0, doc: "An extra push away from the middle, which the shards of a flat sheet would otherwise lack."}
transition:
  steps:
    progress: {from: 0, to: 1, ease: [0.3, 0.1, 0.8, 0.8]}
    distance: 0.9
    gravity: 1.1
    spin: 400
    ripple: 0.35
    outward: 0.8
  fade_in: 0
  fade_out: 0.1
example:
  loop: true
  objects:
    hero: {mesh: knot, effects: [explode]}
---*/

const int PARTS = 1;

void derive(inout Params params) {
    float loose = params.pieces == PARTS ? 0.0 : 1.0;
    if (params.distance_auto) params.distance = 0.4 * object.size;
    if (params.gravity_auto) params.gravity = 0.2 * object.size * loose;
    if (params.spin_auto) params.spin = 720.0 * loose;
    if (params.shrink_auto) params.shrink = loose;
}

vec3 from_middle(Point point) { return mat3(object.world_from_object) * (point.part - object.rest.center); }

// The greatest measure is the distance of the farthest part, and the least is the height of the lowest. Every part has
// vertices on both sides of its centre, so those on one side give the first and those on the other the second.
float measure(Point point, Params params) {
    vec3 aside = point.rest - point.part;
    bool gives_height = (abs(aside.x) > 1e-5 * object.rest.size ? aside.x : aside.y) < 0.0;
    return gives_height ? min(from_middle(point).y, 0.0) : length(from_middle(point));
}

void triangle(inout Triangle face, Params params) {
    if (params.progress <= 0.0) return;
    vec3 pivot = face.center, flight = face.normal * (1.0 - params.scatter * face.random.w);
    vec4 rand = face.random;
    if (params.pieces == PARTS) {
        pivot = (object.world_from_object * vec4(face.a.part, 1)).xyz;
        flight = (from_middle(face.a) - vec3(0, params.lift ? min(measured.x, 0.0) : 0.0, 0)) / max(measured.y, 1e-3 * object.size);
        rand = random(ivec3(floor((face.a.part - object.rest.center) / object.rest.size * 1021.0 + 0.377)));
    }
    float p = params.progress;
    if (params.pieces != PARTS) {
        vec3 away = (face.center - bounds.center) / max(0.5 * length(bounds.high - bounds.low), 1e-20);
        flight += params.outward * unit(away) * mix(0.4, 1.0, rand.z);
        p = sat((p - params.ripple * sat(length(away))) / (1.0 - params.ripple));
    }
    float burst = params.pieces == PARTS ? p : p * (2.0 - p);
    vec3 moved = pivot + flight * params.distance * burst - vec3(0, params.gravity * p * p, 0);
    vec3 axis = unit(rand.xyz - 0.5);
    float turn = radians(params.spin) * p * mix(0.3, 1.0, fract(rand.x * 37.0));
    float scale = 1.0 - params.shrink * pow(p, mix(2.0, 7.0, fract(rand.y * 37.0)));
    face.a.position = moved + turned(face.a.position - pivot, axis, turn) * scale;
    face.b.position = moved + turned(face.b.position - pivot, axis, turn) * scale;
    face.c.position = moved + turned(face.c.position - pivot, axis, turn) * scale;
}
