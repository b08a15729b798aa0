/*---
summary: Draw translucent copies that shake in stripes, or trail behind in time.
doc: >-
  The object itself does not change. With `w = tau * speed * t` and `odd = floor(x * stripes) mod 2`, the copy is moved in object
  space by `direction * strength * (offset * cos(w) + shake * odd * sin(w) / 2)`. Of several copies, copy k goes
  `k / copies` of that distance. Grass is not copied.
detail: 0
params:
  strength: {type: float, default: 1, doc: Multiplies the whole movement.}
  direction: {type: direction, default: [1, 0, 0], doc: The direction in which the copy swings.}
  offset: {type: float, default: auto, doc: "How far the copy swings. By default a fifth of the object's size, or 0 with `delay`."}
  speed: {type: rate, default: 1, doc: The number of swings a second.}
  shake: {type: float, default: auto, doc: "How far every second stripe slips. By default a fifth of the object's size, or 0 with `delay`."}
  stripes: {type: float, default: auto, min: 0, doc: The number of stripes per unit along x. By default there are ten across the object.}
  color: {type: color, default: auto, doc: The colour of the copies. By default they show the object's own colours in a cold light.}
  opacity: {type: float, default: 0.5, min: 0, max: 1, doc: The opacity of the first copy. Later copies are fainter.}
  copies: {type: int, default: 1, min: 0, max: 32, doc: The number of copies.}
  delay: {type: float, default: 0, min: 0, doc: "Copy k shows the object as it was `k * delay` seconds ago."}
copies: {count: copies, delay: delay}
transition:
  steps: {copies: 5, delay: 0.03}
  card:
    position: {from: [0, 0, 0], to: [-1.6, 0, 0], start: 15%, ease: in_quad}
    scale: {from: 1, to: 0.7, end: 40%, ease: in_out_sine}
  fade_in: 0
  fade_out: 0.2
example:
  loop: true
  objects:
    hero: {mesh: knot, effects: [afterimage]}
---*/

void derive(inout Params params) {
    float swing = params.delay > 0.0 ? 0.0 : 0.2 * object.rest.size;
    if (params.offset_auto) params.offset = swing;
    if (params.shake_auto) params.shake = swing;
    if (params.stripes_auto) params.stripes = 10.0 / max(object.rest.high.x - object.rest.low.x, 0.01 * object.rest.size);
}

void cut(Point point, inout Cuts cuts, Params params) {
    cuts.value = point.rest.x;
    cuts.spacing = 1.0 / max(params.stripes, 1e-20);
    cuts.first = ceil(object.rest.low.x * params.stripes - 0.001) * cuts.spacing;
    cuts.count = params.shake == 0.0 ? 0 : int(min((object.rest.high.x - cuts.first) * params.stripes + 1.001, 1000.0));
}

void copy(inout Point point, int index, Params params) {
    // Kept just inside the mesh, so that an end face on a stripe's border belongs to the stripe beside it.
    float inset = 0.002 * (object.rest.high.x - object.rest.low.x);
    float x = clamp(point.rest.x, object.rest.low.x + inset, object.rest.high.x - inset);
    float w = TAU * params.speed * clock.time, odd = mod(floor(x * params.stripes), 2.0);
    float way = params.offset * cos(w) + params.shake * odd * sin(w) / 2.0;
    point.position += params.direction * params.strength * way * float(index) / float(params.copies);
}

void shade_copy(inout Surface surface, int index, Params params) {
    surface.opacity *= params.opacity * (1.0 - float(index - 1) / float(params.copies));
    if (params.color_auto) {
        vec3 cold = vec3(0.03, 0.42, 1.0) * (0.35 + 0.65 * sqrt(largest(surface.color)));
        surface.color = 0.7 * cold;
        surface.emissive += 0.3 * cold;
    } else {
        surface.color = params.color;
    }
    surface.metallic = 0.0;
}
