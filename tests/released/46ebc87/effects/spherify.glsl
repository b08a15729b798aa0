/*---
summary: Move each point toward a sphere about the object's centre, so that a box becomes a ball.
space: world
detail: 32
params:
  progress: {type: float, default: {from: 0, to: 1, start: 8%, end: 92%, ease: in_out_sine}, min: 0, max: 1, doc: How round the object has become. At 1 every point is on the sphere.}
  radius: {type: float, default: auto, min: 0, doc: The radius of the sphere. By default a little over half the object's size.}
transition:
  steps: {progress: {from: 0, to: 1, end: 60%, ease: in_out_sine}, radius: 0.3}
  card: {position: {from: [0, 0, 0], to: [0, -0.95, 0], start: 40%, ease: in_back}}
  fade_in: 0
  fade_out: 0.1
example:
  loop: true
  objects:
    hero: {mesh: box, tessellation: 8, material: {wireframe: true}, effects: [spherify]}
---*/

void derive(inout Params params) {
    if (params.radius_auto) params.radius = 0.53 * bounds.size;
}

float reach(Params params) { return params.progress * max(params.radius, bounds.size); }

void deform(inout Point point, Params params) {
    vec3 offset = point.position - bounds.center;
    // A sheet through the centre would shrink to a ring, so it bellies out into a dome.
    vec3 outward = unit(offset + point.normal * bounds.size * (is_sheet() ? 0.25 : 1e-6));
    // A trace of the old depth stays, so that layers keep their order.
    point.position += (outward * params.radius - offset) * params.progress * 0.998;
}
