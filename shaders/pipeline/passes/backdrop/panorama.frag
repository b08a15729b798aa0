// The scene's panorama as the camera sees it. With HDR_BACKDROP its highlights are left for a later pass to compress.
#include "lib/color.glsl"
#include "lib/blur.glsl"
#include "lib/panorama.glsl"

uniform sampler2D panorama;     // a blur pyramid
uniform mat3 environment_rays;  // from (x, y, 1) in the picture to a direction in the panorama
uniform float environment_brightness;
uniform float environment_sigma;  // in radians
uniform vec2 resolution;
in vec2 at;
out vec4 result;

void main() {
    vec3 ray = environment_rays * vec3(at, 1);
    float texels_to_a_radian = float(textureSize(panorama, 0).y) / PI;
    float texels = 2.0 * length(environment_rays[1]) / (resolution.y * dot(ray, ray)) * texels_to_a_radian;  // to a pixel
    // A magnified panorama gets the B-spline's smoothing, which hides its texels, and a minified one a pixel's worth.
    float least = max(0.58 * sat(1.0 - 2.0 * texels), 0.4 * (texels - 1.0));
    float sigma = length(vec2(least, environment_sigma * texels_to_a_radian));
    vec3 light = min(gaussian_blur(panorama, panorama_uv(normalize(ray)), sigma).rgb * environment_brightness, 6e4);
#ifndef HDR_BACKDROP
    light = compress_highlights(light, 0.8);
#endif
    result = vec4(light, 1);
}
