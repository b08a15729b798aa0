/*---
summary: Wring the object about an axis.
detail: 56
params:
  angle:
    type: float
    default: {from: 0, to: 240, start: 8%, end: 92%, ease: in_out_cubic}
    doc: Degrees from end to end. Each end turns half of it.
  direction: {type: direction, default: auto, doc: "The axis. By default y, or the longest side of a low object."}
example:
  loop: true
  objects:
    hero: {mesh: box, scale: [0.6, 1.3, 0.6], effects: [twist]}
---*/

void derive(inout Params params) { params.direction = params.direction_auto ? long_axis() : unit(params.direction); }

float measure(Point point, Params params) { return dot(point.position, params.direction); }

void deform(inout Point point, Params params) {
    float share = (measure(point, params) - measured.x) / max(measured.y - measured.x, 1e-3 * bounds.size);
    vec3 offset = point.position - bounds.center;
    point.position += turned(offset, params.direction, radians(params.angle) * (share - 0.5)) - offset;
}
