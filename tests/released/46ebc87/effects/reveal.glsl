/*---
summary: Wipe the object into view behind a line of light.
doc: This is an entrance. Where the wipe cuts a solid open, the inside glows, so that it does not look hollow.
detail: 0
entrance: true
params:
  shown: {type: float, default: {from: 0, to: 1, start: 4%, end: 48%, ease: in_out_sine}, min: 0, max: 1, doc: "The progress of the entrance. At 0 nothing is drawn, and at 1 the object is unchanged."}
  direction: {type: direction, default: [1, 0, 0], doc: "The direction in which the wipe travels, in object space."}
  glow: {type: float, default: 1, min: 0, max: 100, doc: The brightness of the edge; 0 leaves a plain cut.}
  color: {type: color, default: "#4fd2ff", doc: The edge's colour.}
transition:
  steps: {shown: {from: 1, to: 0}}
  bloom: 0.6
  shadow: 0.35
  fade_in: 0
  fade_out: 0.05
example:
  objects:
    hero: {mesh: knot, material: {color: "#3d63dd"}, effects: [{reveal: {direction: y}}]}
---*/

void derive(inout Params params) {
    params.direction = unit(params.direction);
    // A sheet has no thickness to wipe through, so that wipe runs across it.
    float depth = dot(object.rest.high - object.rest.low, abs(params.direction));
    if (depth < 1e-4 * object.rest.size) params.direction = across(params.direction);
}

float measure(Point point, Params params) { return dot(point.position, params.direction); }

float reach(Params params) { return 0.0; }

void deform(inout Point point, Params params) {
    // The edge leaves the object a little early, so that the last of it can cool.
    float share = params.shown + 0.12 * smoothstep(0.55, 1.0, params.shown);
    float behind = (mix(measured.x, measured.y, share) - measure(point, params)) / bounds.size;
    point.clip = params.shown <= 0.0 ? -1.0 : params.shown >= 1.0 ? 1.0 : behind;
    point.data.x = behind;
}

void shade(inout Surface surface, Params params) {
    float behind = max(surface.data.x, 0.0), line = 0.007 + pixel_width(surface.data.x);
    float light = params.glow * ramp(1.0, 0.9, params.shown);
    float inside = surface.front || is_sheet() ? 0.0 : 1.0, near = max(exp(-behind * 16.0), inside);
    surface.color *= 1.0 - 0.85 * near * sat(light);
    surface.emissive += light * (params.color * near + (params.color * 3.0 + 1.2) * exp(-square(behind / line)));
}
