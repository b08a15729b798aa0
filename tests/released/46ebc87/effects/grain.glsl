/*---
summary: Add the fine, flickering grain of film.
doc: It is strongest in the middle tones. Grain that moves makes a file much larger, above all a GIF; `speed` 0 holds it still.
space: picture
params:
  strength: {type: float, default: 0.25, min: 0, max: 1, doc: How much the grains differ in brightness.}
  size: {type: float, default: 0.002, min: 0, max: 1, doc: How wide a grain is. It is never less than a pixel.}
  speed: {type: rate, default: 30, min: 0, max: 1000, doc: How many times a second the pattern changes.}
example:
  loop: true
  duration: 1
  background: {top: "#59627a", bottom: "#c9b8a4"}
  objects:
    hero: {mesh: knot}
  post: [grain]
---*/

vec4 picture(vec2 uv, Params params) {
    vec4 color = color_at(uv), shift = random(ivec3(floor(params.speed * clock.time + 0.25), 0, 0));
    vec2 cell = floor(uv * camera.resolution) / max(params.size * camera.resolution.y, 1.0);
    // Two layers, one turned against the other, so that no grid shows.
    vec2 turned_cell = mat2(0.8, 0.6, -0.6, 0.8) * cell;
    float grains = noise(cell + floor(512.0 * shift.xy)) + noise(turned_cell + floor(512.0 * shift.zw)) - 1.0;
    vec3 root = sqrt(max(color.rgb, 0.0) / max(color.a, 1e-6));
    float tone = sat(luminance(root));
    root = max(root + 0.3 * params.strength * grains * (0.3 + 2.8 * tone * (1.0 - tone)), 0.0);
    return vec4(root * root * color.a, color.a);
}
