/*---
summary: Soften the whole picture with a Gaussian blur.
doc: It takes the same time at any radius. To blur by distance, use the camera's `aperture`.
space: picture
params:
  radius: {type: float, default: 0.01, min: 0, max: 1, doc: The radius of the blur.}
example:
  loop: pingpong
  objects:
    hero: {mesh: {text: Focus}}
  post: [{blur: {radius: {from: 0.06, to: 0, end: 70%}}}]
---*/

vec4 picture(vec2 uv, Params params) {
    vec4 color = blurred_at(uv, params.radius);
    return params.radius > 0.0 ? dithered(color) : color;
}
