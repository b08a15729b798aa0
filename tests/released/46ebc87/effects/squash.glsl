/*---
summary: Press the object flat from above.
doc: "The top is pressed first. With `H = top - bottom` and `d = sat((top - y) / H)`: `y -= H * sat(progress - d)`."
space: world
params:
  progress: {type: float, default: {from: 0, to: 1, start: 8%, end: 92%, ease: in_out_sine}, min: 0, max: 1, doc: How far the press has come down.}
  top: {type: float, default: auto, doc: The height at which the press starts. By default the object's top.}
  bottom: {type: float, default: auto, doc: The height at which the press stops. By default the object's bottom.}
  bulge: {type: float, default: 0.45, min: 0, max: 10, doc: "How much the pressed part spreads sideways. At 0, x and z do not change."}
transition:
  steps:
    progress: {from: 0, to: 1, start: 35%, end: 88%, ease: in_sine}
    bulge: 0.5
  card:
    scale:
      keys:
        - {at: 0, value: 1}
        - {at: 35%, value: [0.66, 0.78, 1], ease: in_out_sine}
        - {at: 88%, value: [0.72, 0.16, 1], ease: in_out_sine}
    position:
      keys:
        - {at: 0, value: [0, 0, 0]}
        - {at: 35%, value: [0, 0.04, 0], ease: in_out_sine}
        - {at: 88%, value: [0, -0.42, 0], ease: in_out_sine}
  fade_in: 0
  fade_out: 0.12
example:
  loop: true
  objects:
    hero: {mesh: knot, effects: [squash]}
---*/

void derive(inout Params params) {
    if (params.top_auto) params.top = bounds.high.y;
    if (params.bottom_auto) params.bottom = bounds.low.y;
}

void cut(Point point, inout Cuts cuts, Params params) {
    cuts.value = point.position.y;
    cuts.first = mix(params.top, params.bottom, params.progress);
    cuts.count = params.progress > 0.0 && params.progress < 1.0 ? 1 : 0;
}

void deform(inout Point point, Params params) {
    float height = params.top - params.bottom;
    float depth = height == 0.0 ? 0.0 : sat((params.top - point.position.y) / height);
    // A thousandth of the thickness stays, so that the flattened layers keep their order.
    point.position.y -= 0.999 * height * sat(params.progress - depth);
    float belly = 1.0 - square(sat(depth - params.progress) / (1.2 - params.progress));
    point.position.xz += (point.position.xz - bounds.center.xz) * params.bulge * params.progress * belly;
}
