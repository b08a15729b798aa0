/*---
summary: Spring up from nothing.
doc: >-
  This is an entrance. The object grows from its foot, overshoots and settles, stretching on the way up and squashing on the way
  back. The spring is part of the effect, so `shown` needs no ease.
space: world
detail: 0
entrance: true
params:
  shown: {type: float, default: {from: 0, to: 1, start: 4%, end: 40%}, min: 0, max: 1, doc: "The progress of the entrance. At 0 nothing is drawn, and at 1 the object is unchanged."}
transition:
  steps: {shown: {keys: {0: 1, 25%: 0.5, 100%: 0}}}
  fade_in: 0
  fade_out: 0.02
example:
  objects:
    title: {mesh: {text: Hello}, split: letters, stagger: 0.08, effects: [pop]}
---*/

// A damped spring that starts at rest at 0, and has come to rest at 1 when x is 1.
float spring(float x) {
    float swing = 10.0 * x;
    return 1.0 - exp(-4.0 * x) * (cos(swing) + 0.4 * sin(swing)) * (1.0 - x * x) * (1.0 - x * x * x);
}

void deform(inout Point point, Params params) {
    if (params.shown <= 0.0) point.clip = -1.0;
    if (params.shown <= 0.0 || params.shown >= 1.0) return;
    // The width lags behind the height, which is what reads as squash and stretch.
    float tall = spring(params.shown), wide = spring(pow(params.shown, 1.22));
    wide = mix(wide, min(wide, 1.0), 0.55);
    vec3 foot = vec3(bounds.center.x, bounds.low.y, bounds.center.z);
    point.position = foot + (point.position - foot) * max(vec3(wide, tall, wide), 1e-3);
}
