/*---
summary: Fall in from above, and bounce.
doc: >-
  This is an entrance. The object appears as it starts to fall, squashes where it lands, and hops twice. The fall is part of the
  effect, so `shown` needs no ease.
space: world
detail: 0
entrance: true
params:
  shown: {type: float, default: {from: 0, to: 1, start: 4%, end: 46%}, min: 0, max: 1, doc: "The progress of the entrance. At 0 nothing is drawn, and at 1 the object is unchanged."}
  height: {type: float, default: auto, min: 0, doc: "How far it falls. By default a little more than its own height."}
transition:
  steps: {shown: {keys: {4%: 0.43, 30%: 0.33, 100%: 0.1}}}
  fade_in: 0
  fade_out: 0.1
example:
  objects:
    title: {mesh: {text: Hello}, split: letters, stagger: 0.08, effects: [drop]}
---*/

void derive(inout Params params) {
    if (params.height_auto) params.height = 1.15 * max(bounds.high.y - bounds.low.y, 0.5 * bounds.size);
}

// A parabola from 0 at `from` through 1 to 0 at `to`, and 0 outside them.
float hop(float from, float to, float x) {
    float share = sat((x - from) / (to - from));
    return 4.0 * share * (1.0 - share);
}

const float LANDS = 0.33;

void deform(inout Point point, Params params) {
    float x = params.shown;
    if (x <= 0.0) point.clip = -1.0;
    if (x <= 0.0 || x >= 1.0) return;
    float fall = min(x / LANDS, 1.0);
    float lift = 1.0 - fall * fall + 0.2 * hop(0.43, 0.7, x) + 0.04 * hop(0.77, 0.9, x);
    // It stretches with its speed, and is pressed for as long as it touches the ground. Its volume stays the same.
    float tall = 1.0 + 0.16 * fall * fall * ramp(LANDS + 0.02, LANDS, x) + 0.05 * hop(0.43, 0.6, x);
    tall -= 0.27 * hop(LANDS, 0.43, x) + 0.11 * hop(0.7, 0.77, x) + 0.035 * square(hop(0.9, 1.0, x));
    float wide = inversesqrt(tall), grown = max(1.0 - square(1.0 - sat(x / 0.17)), 1e-3);
    vec3 foot = vec3(bounds.center.x, bounds.low.y, bounds.center.z);
    vec3 offset = mix(bounds.center, point.position, grown) - foot;
    point.position = foot + offset * vec3(wide, tall, wide) + vec3(0, lift * params.height, 0);
}
