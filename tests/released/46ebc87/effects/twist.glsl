/*---
summary: Twist the object about an axis.
detail: 56
params:
  angle:
    type: float
    default: {from: 0, to: 240, start: 8%, end: 92%, ease: in_out_cubic}
    doc: "The angle of the twist from one end to the other, in degrees. Each end turns by half of it."
  direction: {type: direction, default: auto, doc: "The axis of the twist. By default y, or the longest side of a low object."}
  creases:
    type: float
    default: 1
    min: 0
    max: 4
    doc: "The depth of the creases that are shaded onto round surfaces, where a twist would not otherwise show."
transition:
  steps: {angle: {from: 0, to: 720, ease: in_sine}, direction: x, creases: 0}
  card: {scale: {from: 1, to: [0.9, 0.01, 0.01], start: 10%, ease: in_out_sine}}
  fade_in: 0
  fade_out: 0.15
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

void shade(inout Surface surface, Params params) {
    vec3 offset = surface.position - bounds.center, x = across(params.direction), y = cross(params.direction, x);
    vec3 around = unit(cross(params.direction, offset));
    float askew = dot(surface.normal, around), turning = pixel_width(around.x) + pixel_width(around.y) + pixel_width(around.z);
    float round_ = ramp(0.12, 0.04, abs(askew)) * ramp(0.5, 0.25, pixel_width(askew) / max(turning, 1e-9));
    float depth = 0.4 * params.creases * sat(abs(params.angle) / 120.0) * round_;
    vec3 rest = surface.rest - object.rest.center;
    float side = 1.0 - square(square(dot(surface.normal, params.direction)));
    surface.normal += around * (depth * side * sin(8.0 * atan(dot(rest, y), dot(rest, x) + 1e-20)));
}
