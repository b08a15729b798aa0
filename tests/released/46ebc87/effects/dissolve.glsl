/*---
summary: Burn the object away behind a glowing, noisy edge.
detail: 0
params:
  progress: {type: float, default: {from: 0, to: 1, start: 8%, end: 92%, ease: in_out_sine}, min: 0, max: 1, doc: How much has burnt away. At 1 nothing is left.}
  direction: {type: direction, default: [1, -0.7, 0], doc: The direction in which the edge sweeps.}
  feature_size: {type: float, default: auto, min: 0, doc: How wide the holes are. By default a seventh of the object's size.}
  glow: {type: float, default: 1, min: 0, max: 100, doc: The brightness of the edge; 0 leaves a plain cut.}
  color: {type: color, default: "#ff7a1a", doc: The edge's colour.}
transition:
  steps: {progress: {from: 0, to: 1}}
  bloom: 0.6
  shadow: 0.35
  fade_in: 0
  fade_out: 0.05
example:
  loop: true
  objects:
    hero: {mesh: knot, material: {color: "#3d63dd"}, effects: [dissolve]}
---*/

void derive(inout Params params) {
    if (params.feature_size_auto) params.feature_size = object.rest.size / 7.0;
}

// How much more progress this spot will last. It is positive everywhere at 0, and negative everywhere at 1.
float life(vec3 rest, Params params) {
    vec3 way = unit(params.direction), offset = rest - object.rest.center;
    float sweep = dot(offset, way) / max(dot(object.rest.high - object.rest.low, abs(way)), 1e-3 * object.rest.size);
    float spots = rough_noise(offset / max(params.feature_size, 1e-4 * object.rest.size));
    return clamp(0.5 + 0.75 * sweep + 0.6 * (spots - 0.5), 0.01, 0.99) - params.progress;
}

float reach(Params params) { return 0.0; }

// The surface burns pixel by pixel, in `shade`; what grows on it goes root by root.
void deform(inout Point point, Params params) { point.clip = point.root ? life(point.rest, params) : 1.0; }

void shade(inout Surface surface, Params params) {
    float left = life(surface.rest, params), soft = pixel_width(left), burning = smoothstep(0.0, 0.04, params.progress);
    surface.opacity *= params.progress <= 0.0 ? 1.0 : params.progress >= 1.0 ? 0.0 : sat(left / (soft + 1e-6) + 0.5);
    float ember = exp(-max(left, 0.0) / 0.012);
    surface.color *= 1.0 - 0.95 * ramp(0.1, 0.02, left) * sat(params.glow) * burning;
    surface.emissive += params.glow * burning * ember * (params.color * 4.0 + 2.0 * ember * ember * sqrt(params.color));
}
