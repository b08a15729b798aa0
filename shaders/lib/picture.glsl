// What an effect on the picture can see. The manual's "Picture effects" describes it.
#include "lib/color.glsl"
#include "lib/noise.glsl"
#include "lib/clock.glsl"
#include "lib/camera.glsl"
#include "lib/dither.glsl"
#include "lib/blur.glsl"

uniform sampler2D picture_so_far;
uniform sampler2D picture_depth;

// The picture so far, linear and premultiplied. `uv` is (0, 0) at the bottom left, and is clamped to the edges.
vec4 color_at(vec2 uv) { return textureLod(picture_so_far, uv, 0.0); }

// The same after a Gaussian blur that reaches about `radius`, a share of the picture's height.
vec4 blurred_at(vec2 uv, float radius) { return gaussian_blur(picture_so_far, uv, 0.5 * radius * camera.resolution.y); }

// The distance along the view in scene units, or 1e30 where there is only backdrop.
float depth_at(vec2 uv) {
#ifdef HAS_DEPTH
    return textureLod(picture_depth, uv, 0.0).r;
#else
    return 1e30;
#endif
}

// Turns an offset in shares of the picture's height into one of `uv`.
vec2 uv_offset(vec2 lengths) { return lengths * vec2(camera.resolution.y / camera.resolution.x, 1); }

// The colour in sRGB, without its alpha multiplied in, and back again.
vec3 straight_srgb(vec4 color) { return srgb_from_linear(sat(color.rgb / max(color.a, 1e-6))); }
vec4 premultiplied(vec3 srgb, float alpha) { return vec4(linear_from_srgb(sat(srgb)), 1) * alpha; }

// Adds less than half an 8-bit code of noise, which keeps a gradient from banding and a plain colour exact.
vec4 dithered(vec4 color) {
    vec3 root = sqrt(sat(color.rgb / max(color.a, 1e-6)));
    vec3 code = max(root * (1.7 + 0.6 * root), 0.078) / 255.0;
    return color + vec4(0.8 * (dither(gl_FragCoord.xy) - 0.5) * code * color.a, 0);
}
