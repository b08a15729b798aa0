/*---
summary: Curl the object along an axis.
params:
  angle:
    type: float
    default: {from: 0, to: 110, start: 8%, end: 92%, ease: in_out_cubic}
    doc: "The angle of the bend from one end to the other, in degrees."
  direction: {type: direction, default: auto, doc: "The axis that is curled. By default y, or the longest side of a low object."}
  toward: {type: direction, default: auto, doc: "The side that it curls toward. By default the front of a sheet, or x or y for a solid."}
  anchor: {type: float, default: auto, min: 0, max: 1, doc: "The place along its length, from 0 to 1, that stays still. By default the foot of a standing object, or else the middle."}
transition:
  steps: {angle: {from: 0, to: 400, ease: in_quad}, direction: x, anchor: 1}
  card: {position: {from: [0, 0, 0], to: [0.35, 0, 0], start: 70%, ease: in_sine}}
  fade_in: 0
  fade_out: 0.1
example:
  loop: true
  objects:
    hero: {mesh: {text: Bend, depth: 0.25}, effects: [bend]}
---*/

void derive(inout Params params) {
    vec3 way = params.direction = params.direction_auto ? long_axis() : unit(params.direction);
    bool stands = abs(way.y) > 0.9;
    if (params.toward_auto) params.toward = is_sheet() ? front_of(way) : stands ? vec3(1, 0, 0) : vec3(0, 1, 0);
    params.toward = unit(params.toward - way * dot(params.toward, way));
    if (params.anchor_auto) params.anchor = stands ? 0.0 : 0.5;
}

float measure(Point point, Params params) { return dot(point.position, params.direction); }

void deform(inout Point point, Params params) {
    float along = measure(point, params) - mix(measured.x, measured.y, params.anchor);
    float aside = dot(point.position - bounds.center, params.toward);
    float turn = radians(params.angle) * along / max(measured.y - measured.x, 1e-3 * bounds.size);
    vec2 now = along * arc(turn) + aside * vec2(-sin(turn), cos(turn));
    point.position += params.direction * (now.x - along) + params.toward * (now.y - aside);
}
