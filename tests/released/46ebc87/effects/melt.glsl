/*---
summary: Let the object sag into a puddle.
space: world
detail: 64
params:
  progress: {type: float, default: {from: 0, to: 1, start: 8%, end: 92%, ease: in_out_sine}, min: 0, max: 1, doc: How far the object has melted. At 1 only the puddle is left.}
  spread: {type: float, default: 1, min: 0, max: 10, doc: How far the puddle spreads.}
transition:
  steps: {progress: {from: 0, to: 1, ease: in_out_sine}, spread: 0.6}
  card: {position: {from: [0, 0, 0], to: [0, -0.25, 0], start: 50%, ease: in_sine}}
  fade_in: 0
  fade_out: 0.1
example:
  loop: true
  objects:
    hero: {mesh: box, effects: [melt]}
---*/

void deform(inout Point point, Params params) {
    if (params.progress <= 0.0) return;
    float p = params.progress, size = bounds.size, tall = max(bounds.high.y - bounds.low.y, 1e-3 * size);
    float height = point.position.y - bounds.low.y;
    vec2 out_ = (point.position.xz - bounds.center.xz) / size;
    // It sinks unevenly, the outside first. What would pass through the floor runs out into the puddle.
    float eager = noise(out_ * 3.5 + 4.0) + 2.6 * dot(out_, out_);
    float sunk = tall * (1.02 * p * p * (2.0 - p) + 0.9 * p * (1.0 - p) * eager * height / tall);
    float left = height - sunk, knee = 0.22 * tall * min(3.0 * p, 1.0) * (1.0 - 0.8 * p);
    float standing = 0.5 * (left + sqrt(left * left + knee * knee)), melted = (standing - left) / tall;
    float depth = min(0.05 * size, 0.5 * tall) * sqrt(p) * (1.5 - 1.2 * dot(out_, out_) - 0.7 * noise(out_ * 4.0 + 2.0));
    standing = max(standing - 0.25 * knee * knee / (sunk + knee + 1e-20), 0.0);
    point.position.y = bounds.low.y + standing + depth * (1.0 - exp(-4.0 * height / tall)) * smoothstep(0.0, 1.0, 2.0 * p + melted);

    vec2 way = out_ / sqrt(dot(out_, out_) + 0.03);
    float lobes = 0.7 + 0.6 * noise(way * 1.9 + 9.0);
    vec2 run = way * 0.62 * lobes * params.spread - 0.75 * out_;
    // What still stands slumps: its foot swells, its shoulders draw in, and drips run down it.
    float up = standing / tall, soft = sqrt(p) * (1.0 - p);
    float drips = noise(vec3(out_.x * 9.0, height / size * 1.3 + 2.5 * p, out_.y * 9.0)) - 0.5;
    vec2 slump = out_ * (0.9 * exp(-3.5 * up) - 0.75 * pow(height / tall, 4.0) * sat(4.0 * up)) + 0.17 * way * drips;
    point.position.xz += size * (run * (1.0 - exp(-1.8 * melted)) + slump * soft * min(4.0 * p, 1.0));
    point.data.x = sat(3.0 * melted + p);
}

void shade(inout Surface surface, Params params) { surface.roughness = mix(surface.roughness, 0.14, surface.data.x); }
