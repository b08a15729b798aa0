/*---
summary: Grade the picture's contrast, saturation and warmth.
doc: With no parameters it adds a little contrast and colour. A `contrast` and `saturation` of 1 and a `temperature` of 0 change nothing.
space: picture
params:
  contrast: {type: float, default: auto, min: 0, max: 4, doc: "The contrast, where 0 is flat grey. By default 1, or 1.15 if no parameter is given."}
  saturation: {type: float, default: auto, min: 0, max: 4, doc: "The saturation, where 0 is black and white. By default 1, or 1.1 if no parameter is given."}
  temperature: {type: float, default: auto, min: -1, max: 1, doc: "The colour temperature. Above 0 is warmer, and below 0 is cooler. By default 0."}
example:
  loop: pingpong
  objects:
    hero: {mesh: knot}
  post: [{grade: {contrast: 1.2, saturation: {from: 0, to: 1.2}, temperature: {from: -0.5, to: 0.5}}}]
---*/

void derive(inout Params params) {
    bool bare = params.contrast_auto && params.saturation_auto && params.temperature_auto;
    if (params.contrast_auto) params.contrast = bare ? 1.15 : 1.0;
    if (params.saturation_auto) params.saturation = bare ? 1.1 : 1.0;
}

// Steeper about middle grey. Above 1 it is an S-curve that keeps black and white, so that no detail is clipped.
vec3 with_contrast(vec3 srgb, float contrast) {
    vec3 from_end = 0.5 * pow(max(2.0 * min(srgb, 1.0 - srgb), 1e-9), vec3(max(contrast, 1.0)));
    return 0.5 + sign(srgb - 0.5) * (0.5 - from_end) * min(contrast, 1.0);
}

vec4 picture(vec2 uv, Params params) {
    vec4 color = color_at(uv);
    color.a = sat(max(color.a, largest(color.rgb)));  // a glow has light but no alpha of its own
    vec3 tint = exp2(params.temperature * vec3(0.55, 0.05, -0.8));
    color.rgb *= tint / luminance(tint);
    color.rgb = mix(vec3(luminance(color.rgb)), color.rgb, params.saturation);
    return premultiplied(with_contrast(straight_srgb(color), params.contrast), color.a);
}
