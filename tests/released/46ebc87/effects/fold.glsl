/*---
summary: Fold a sheet along a crease. Folds stack into origami.
doc: >-
  The crease is where `dot(p, normalize(direction)) = crease`. The side with the lower values turns toward the sheet's
  front: the undeformed mesh's thinnest axis other than `direction`, so +y for a plane and +z for a card.
  The back of a sheet that has no colour, or of a lit card, shows as paper unless the material gives it a back.
detail: 0
params:
  angle:
    type: float
    default: {from: 0, to: 180, start: 8%, end: 92%, ease: in_out_sine}
    doc: "The angle of the fold in degrees. 0 is flat, 180 is folded over, and a negative angle folds backward."
  crease: {type: float, default: auto, doc: "The position of the crease along `direction`. By default 0, or the middle if 0 misses the mesh."}
  direction: {type: direction, default: [1, 0, 0], doc: "The direction across the crease, at right angles to it."}
  double: {type: bool, default: false, doc: "Lifts both sides by `angle`, in place of one."}
  radius: {type: float, default: auto, min: 0, doc: The radius of the crease when it is folded over. By default as tight as the object's thickness allows.}
transition:
  steps:
    - angle: {from: 0, to: -180, start: 4%, end: 48%, ease: in_out_sine}
    - angle: {from: 0, to: 180, start: 36%, end: 76%, ease: in_out_sine}
      direction: y
  card:
    scale: {from: 1, to: 0.86, end: 30%, ease: in_out_sine}
    rotation: {keys: {0: [0, 0, 0], 35%: [-14, 24, 2], 70%: [-20, 8, -5], 100%: [-40, -30, -40]}, ease: in_out_sine}
    position:
      keys:
        - {at: 0, value: [0, 0, 0]}
        - {at: 68%, value: [-0.2, -0.15, 0.3], ease: in_out_sine}
        - {at: 100%, value: [0.45, 0.6, 0.3], ease: in_quad}
  fade_in: 0
  fade_out: 0.1
example:
  loop: true
  objects:
    hero: {mesh: plane, effects: [fold]}
---*/

float thickness(vec3 axis) { return dot(object.rest.high - object.rest.low, abs(axis)); }

void derive(inout Params params) {
    params.direction = unit(params.direction);
    float middle = dot(object.rest.center, params.direction);
    if (params.crease_auto) params.crease = abs(middle) < 0.45 * thickness(params.direction) ? 0.0 : middle;
    if (params.radius_auto) params.radius = 0.0015 * object.rest.size + 0.52 * thickness(front_of(params.direction));
    // Even the sharpest fold leaves a gap, or the layers would flicker through each other.
    params.radius = max(params.radius, 2e-4 * object.rest.size);
}

// How high earlier folds have stacked the sheet: positive on the side that turns, negative where that comes down.
float measure(Point point, Params params) {
    vec3 front = front_of(params.direction) * (params.angle < 0.0 ? -1.0 : 1.0);
    float height = dot(point.position - object.rest.center, front);
    bool layer = is_sheet() && abs(dot(point.normal, front)) > 0.99 && height > 0.0 && height < 0.08 * object.rest.size;
    return !layer ? 0.0 : params.double || dot(point.position, params.direction) < params.crease ? height : -height;
}

void cut(Point point, inout Cuts cuts, Params params) {
    float width = PI * params.radius;
    cuts.value = dot(point.position, params.direction);
    cuts.count = params.angle == 0.0 ? 0 : int(clamp(130.0 * sqrt(params.radius / object.rest.size), 3.0, 25.0));
    cuts.first = params.crease - 0.5 * width;
    cuts.spacing = width / float(max(cuts.count - 1, 1));
}

void deform(inout Point point, Params params) {
    vec3 front = front_of(params.direction);
    float along = dot(point.position, params.direction) - params.crease, half_width = 0.5 * PI * params.radius;
    // The sheet curves over a band about the crease; a double fold gives half of the band to each side.
    float start = params.double ? 0.0 : half_width, band = params.double ? half_width : 2.0 * half_width;
    vec3 outward = params.double && along > 0.0 ? params.direction : -params.direction;
    float past = params.double ? abs(along) : start - along;
    if (past <= 0.0 || params.angle == 0.0) return;

    float curved = min(past, band), turn = radians(params.angle) * curved / band;
    // The hinge is high enough for the flap to go round its own layers, and to come down on top of the others.
    float own = max(measured.y, 0.0), hinge = max(own, 0.5 * (own - measured.x));
    float height = dot(point.position - object.rest.center, front) - hinge * sign(params.angle);
    vec2 heading = vec2(cos(turn), sin(turn));
    vec2 now = curved * arc(turn) + (past - curved) * heading + height * vec2(-heading.y, heading.x);
    point.position += outward * (now.x - past) + front * (now.y - height);
}

void shade(inout Surface surface, Params params) {
    if (object.plain_back && is_sheet() && !surface.front) surface.color = mix(vec3(0.86, 0.83, 0.77), surface.color, 0.04);
}
