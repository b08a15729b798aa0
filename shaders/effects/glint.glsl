/*---
summary: Sweep a band of light across the object.
doc: It shows on unlit surfaces too. With `bloom` it also glows.
detail: 0
params:
  progress: {type: float, default: {from: 0, to: 1, start: 30%, end: 70%, ease: in_out_sine}, min: 0, max: 1, doc: How far the band has come. At 0 and at 1 the object is unchanged.}
  direction: {type: direction, default: [1, -0.45, 0], doc: "The direction in which the band travels, in object space."}
  color: {type: color, default: white, doc: The colour of the light.}
  width: {type: float, default: auto, min: 0, doc: "How wide the band is, in object space. By default about a fifth of the way across."}
transition:
  steps: {progress: {from: 0, to: 1}}
  shadow: 0
  fade_out: 0.55
example:
  background: "#101218"
  lights: product
  bloom: true
  objects:
    hero: {mesh: {text: Shine, depth: 0.2}, material: {color: "#3d63dd", roughness: 0.25}, effects: [glint]}
---*/

float span(vec3 way) { return dot(object.rest.high - object.rest.low, abs(way)); }

void derive(inout Params params) {
    params.direction = unit(params.direction);
    // A sheet has no thickness to sweep through, so that band runs across it.
    if (span(params.direction) < 1e-4 * object.rest.size) params.direction = across(params.direction);
    if (params.width_auto) params.width = 0.2 * span(params.direction);
}

void shade(inout Surface surface, Params params) {
    float width = max(params.width, 1e-6 * object.rest.size), along = dot(surface.rest - object.rest.center, params.direction);
    // In widths ahead of the band. As a reflection would, it reaches the faces that lean toward it first.
    float lean = dot(surface.normal, params.direction);
    float ahead = (along - (params.progress - 0.5) * (span(params.direction) + 3.0 * width)) / width + 0.35 * lean;
    float soft = 0.05 + pixel_width(along) / width;
    float core = ramp(0.2 + soft, 0.2 - soft, abs(ahead - 0.1)), echo = ramp(0.05 + soft, 0.05 - soft, abs(ahead + 0.36));
    float halo = square(ramp(1.1, 0.0, abs(ahead)));
    float light = (0.3 * halo + 0.42 * core + 0.3 * echo) * ramp(0.0, 0.03, params.progress) * ramp(1.0, 0.97, params.progress);
    // Only edges flare past white, so that the object's markings still show through the band.
    surface.color = mix(surface.color, params.color, 0.35 * light);
    surface.emissive += params.color * light * (0.85 + 2.5 * min(square(lean), 0.5));
}
