/*---
summary: Turn the surface to grains of its own colour, which swirl away.
doc: To make an object form from dust, animate `progress` from 1 to 0. The automatic camera frames the object, and lets the dust leave the picture.
detail: 0
params:
  progress: {type: float, default: {from: 0, to: 1, start: 10%, end: 96%}, min: 0, max: 1, doc: "How far it has gone. At 0 the object is unchanged, and at 1 nothing is left."}
  direction: {type: direction, default: [1, 0.4, 0], doc: "The direction of the wind, in object space. The side that it meets first goes first."}
  size: {type: float, default: auto, min: 0, doc: "How wide a grain is, in object space. By default the surface makes 40,000 of them."}
grains: {size: size}
transition:
  steps: {progress: {from: 0, to: 0.88}, size: 0.005}
  shadow: 0.25
  fade_in: 0
  fade_out: 0.15
example:
  background: "#101218"
  ground: false
  camera: {margin: 0.2}
  objects:
    hero: {mesh: knot, material: {color: "#ff8a3d"}, effects: [dust]}
---*/

const float FLIGHT = 0.48;  // the share of the progress for which a grain flies, at the most

// The length of the eddies, in object space. A long title has those of its letters' height, more than of its own length.
float eddy() {
    vec3 sides = object.rest.high - object.rest.low;
    return mix(max(min(sides.x, sides.y), min(max(sides.x, sides.y), sides.z)), object.rest.size, 0.22);
}

// The progress at which the wind takes the surface round this spot. `luck`, from 0 to 1, frays that edge.
float departure(vec3 rest, float luck, Params params) {
    vec3 way = unit(params.direction), offset = rest - object.rest.center;
    float sweep = dot(offset, way) / max(dot(object.rest.high - object.rest.low, abs(way)), 1e-3 * object.rest.size);
    // This runs for every pixel, so the patches are made of zigzags, which take a fraction of the time of noise.
    vec3 place = offset * (1.3 / eddy());
    vec3 zigzags = abs(fract(place.yzx + 0.6 * abs(fract(1.7 * place.zxy + 0.3) - 0.5) + 0.45 * place) - 0.5);
    float patches = dot(zigzags, vec3(2.0 / 3.0));
    return (1.0 - FLIGHT) * clamp(0.5 + 0.92 * sweep + 0.2 * (patches - 0.5) + 0.12 * (luck - 0.5), 0.002 + 0.04 * luck, 0.96 + 0.04 * luck);
}

void shade(inout Surface surface, Params params) {
    float cell = params.size_auto ? 0.006 * eddy() : params.size;
    // The cells are shifted, so that no flat face lies exactly between two.
    vec3 place = (surface.rest - object.rest.center) / max(cell, 1e-5 * object.rest.size) + 0.37;
    if (params.progress > departure(surface.rest, random(ivec3(floor(place))).x, params)) discard;
}

// A flow without sources or sinks, so that it draws the dust out into wisps and never into clumps.
vec3 swirl(vec3 p) { return sin(p.yzx + 1.7 * sin(0.6 * p.zxy)); }

void move_grain(inout Grain grain, Params params) {
    vec4 own = grain.random, more = fract(own * 61.0);
    // A solid has several surfaces behind one another, so more of its grains die young, or its cloud would be opaque.
    float life = is_sheet() ? mix(0.55, 1.0, own.y) : mix(0.12, 1.0, own.y);
    float age = (params.progress - departure(grain.rest, own.x, params)) / (FLIGHT * life);
    if (age <= 0.0 || age >= 1.0) {
        grain.size = 0.0;
        return;
    }
    float length_ = eddy() * object.size / object.rest.size, flown = age * life;
    vec3 wind = unit(mat3(object.world_from_object) * params.direction), start = (grain.rest + piece.center) / eddy();
    // Each takes up the wind at a pace of its own, so that a shape smears out and does not just swell. It rises as it goes.
    float travel = flown * (0.75 + 0.25 * flown) * (0.2 + 0.75 * noise(start * 4.0) + 0.95 * own.z * own.z);
    vec3 moved = wind * travel + vec3(0, 0.28 * travel * (more.y + flown - 0.6), 0);
    // Neighbours ride the same eddies, a large one and then a small one.
    moved += 0.27 * travel * swirl(3.6 * (vec3(1, 1, 0.3) * (start + moved)) + 2.5 * params.progress);
    moved += 0.085 * flown * swirl(10.0 * (vec3(1, 1, 0.3) * (start + moved)) - 4.0 * params.progress);
    moved += (more.xyz - 0.5) * flown * 0.6 * pow(more.w, 12.0);
    grain.position += moved * length_;
    // Most crumble to specks at once, and a few stay large.
    grain.size *= mix(0.9, (is_sheet() ? 0.52 : 0.42) + 0.8 * pow(own.w, 12.0), ramp(0.0, 0.12, age));
    // None is too small to see until it fades, so a small picture has fewer of them.
    float seen = max(grain.size, 0.65 * pixel_size(grain.position));
    grain.size = seen * sqrt(ramp(1.0, 0.65, age)) * float(fract(37.0 * more.x) * seen < grain.size);
    // It tumbles, with its lit side to the camera.
    vec3 tumbling = unit(toward_camera(grain.position) + 0.45 * sin(TAU * more.yzx + 9.0 * age));
    grain.normal = unit(mix(grain.normal, tumbling, ramp(0.0, 0.2, age)));
    // Now and then one catches the light.
    grain.glow = 2.0 * pow(sat(sin(TAU * more.z + 14.0 * age)), 24.0) * step(0.8, own.w) * ramp(0.05, 0.2, age);
}
