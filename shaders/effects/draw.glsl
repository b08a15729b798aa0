/*---
summary: Trace the object's outlines with a pen of light, and then fill it in.
doc: >-
  This is an entrance. A text or a drawing is traced along each of its outlines, from left to right, and any other mesh
  along its outline as seen from the front. A curve grows along its length.
detail: 0
entrance: true
outlines: true
params:
  shown: {type: float, default: {from: 0, to: 1, start: 2%, end: 60%}, min: 0, max: 1, doc: "The progress of the entrance. At 0 nothing is drawn, and at 1 the object is unchanged."}
  color: {type: color, default: auto, doc: The colour of the line. By default it is that of the shape that it outlines.}
  width: {type: float, default: auto, min: 0, doc: "How wide the line is, in object space. By default it suits the thickness of the shapes."}
transition:
  steps: {shown: {from: 1, to: 0}, color: white}
  bloom: 0.6
  shadow: 0.35
  fade_in: 0
  fade_out: 0.05
example:
  background: "#101218"
  bloom: true
  objects:
    hero: {mesh: {text: Draw, depth: 0.15}, material: {color: "#4fd2ff"}, effects: [draw]}
---*/

const float TRACED = 0.72;   // the share of the entrance by which every outline is closed
const float STAGGER = 0.22;  // and that by which the last outline starts

void trace_outline(inout Outline outline, Params params) {
    if (!params.width_auto) outline.width = params.width;
    if (!params.color_auto) outline.paint = vec4(params.color, 1);
    float share = smoothstep(0.0, 1.0, (params.shown - STAGGER * outline.order) / (TRACED - STAGGER));
    // The pen's tip is a point. It runs on past the start, so that it leaves no notch there.
    float tip = 2.0 * outline.width + 1e-20, behind = share * (outline.perimeter + tip) - outline.along;
    float heat = exp(-max(behind, 0.0) / (6.0 * tip)) * ramp(1.0, 0.9, share);
    outline.paint = mix(outline.paint, vec4(outline.paint.a > 0.0 ? outline.paint.rgb : vec3(1), 1), 0.3 * heat);
    outline.glow = 2.5 * heat;
    outline.width *= sqrt(sat(behind / tip)) * (1.0 + 0.6 * heat) * ramp(0.98, 0.8, params.shown) * float(!object.curve);
}

void shade(inout Surface surface, Params params) {
    if (params.shown >= 1.0) return;
    if (object.curve) {
        float behind = smoothstep(0.0, 1.0, params.shown) - surface.uv.y;
        surface.opacity *= float(behind > 0.0);
        // Through the open end the inside shows, and is shaded as a cap.
        if (!surface.front) surface.normal = unit(mat3(object.object_from_world) * camera.back);
        float heat = (surface.front ? exp(-40.0 * max(behind, 0.0)) : 1.0) * ramp(1.0, 0.85, params.shown);
        surface.emissive += 1.5 * heat * (params.color_auto ? surface.color : params.color);
        return;
    }
    float across_ = sat((surface.rest.x - object.rest.low.x) / max(object.rest.high.x - object.rest.low.x, 1e-20));
    float filled = ramp(0.0, 0.26, params.shown - 0.58 - 0.14 * across_);
    // A solid that is fading in does not show its inside.
    surface.opacity *= surface.front || is_sheet() ? filled : 0.0;
}
