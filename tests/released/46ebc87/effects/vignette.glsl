/*---
summary: Darken the picture toward its corners, as a lens does.
space: picture
params:
  strength: {type: float, default: 0.4, min: 0, max: 1, doc: How far the corners fade toward `color`.}
  radius: {type: float, default: 0.3, min: 0, max: 1, doc: "Where the fade begins, as a fraction of the way from the middle to a corner."}
  color: {type: color, default: black, doc: The colour that the corners fade toward.}
example:
  loop: true
  background: "#e9d8b8"
  objects:
    hero: {mesh: knot, rotation: {from: [0, 0, 0], to: [0, 360, 0]}}
  post: [vignette]
---*/

vec4 picture(vec2 uv, Params params) {
    float out_to_corner = length(uv - 0.5) * sqrt(2.0);
    float beyond = sat((out_to_corner - params.radius) / max(1.0 - params.radius, 1e-4));
    float amount = params.strength * beyond * beyond * (2.0 - beyond);
    // Mixed as square roots, which are close to what the eye sees, so that a pale colour comes in as gently as black.
    vec4 color = color_at(uv);
    vec3 root = mix(sqrt(max(color.rgb, 0.0)), sqrt(params.color * color.a), amount);
    return amount > 0.0 ? dithered(vec4(root * root, color.a)) : color;
}
