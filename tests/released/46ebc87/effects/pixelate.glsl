/*---
summary: Show the picture as a mosaic of squares.
space: picture
params:
  size: {type: float, default: 0.02, min: 0, max: 1, doc: The side of a square. It is rounded to whole pixels.}
example:
  loop: true
  objects:
    hero: {mesh: knot, rotation: {from: [0, 0, 0], to: [0, 360, 0]}}
  post: [pixelate]
---*/

vec4 picture(vec2 uv, Params params) {
    // The grid has a corner in the middle of the picture, so that it grows from there when the size is animated.
    float side = max(floor(params.size * camera.resolution.y + 0.5), 1.0);
    vec2 middle = floor(0.5 * camera.resolution);
    vec2 corner = middle + side * floor((uv * camera.resolution - middle) / side);
    vec4 sum = vec4(0);
    for (int i = 0; i < 9; i++) {
        vec2 inside = clamp(side * (vec2(i % 3, i / 3) + 0.5) / 3.0, 0.5, side - 0.5);
        sum += color_at((corner + inside) / camera.resolution);
    }
    return sum / 9.0;
}
