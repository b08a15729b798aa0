// What the floor mirrors. A BLURRED reflection takes four steps before the last one, of which three fill blur pyramids:
//   RESOLVE     the mirrored objects' colours
//   GUIDE       for each block of pixels, how widely what it shows is blurred
//   HIGHLIGHTS  for each block, its highlights and their own width, since a far lamp may show beside a near object
//   WIDTHS      the highlights blurred, and the guide's width carried out past the objects' outlines
#include "pipeline/passes/objects/scene.glsl"
#include "pipeline/passes/floor/floor.glsl"
#include "lib/blur.glsl"
#include "lib/color.glsl"
#include "lib/lens.glsl"

uniform float floor_reflection;
uniform float blur_spread;  // the standard deviation of a reflected ray, as a tangent
uniform float blur_most;    // the greatest standard deviation in the picture, in pixels
uniform sampler2D depth;    // along the whole way, by the floor
uniform sampler2D colors;
uniform sampler2D guide;
uniform sampler2D highlights;
uniform sampler2D widths;
in vec2 at;
out vec4 result;

vec4 mirrored(ivec2 pixel) { return in_scene_rect(pixel) ? resolved_scene(pixel) : vec4(0); }

// The standard deviation in pixels: rays spread on their way from the floor, and the lens adds its own blur.
float width_at(ivec2 pixel) {
    vec3 spot = on_floor((vec2(pixel) + 0.5) / camera.resolution * 2.0 - 1.0).xyz;
    float to_floor = dot(camera.position - spot, camera.back), whole = texelFetch(depth, pixel, 0).r;
    float pixels_to_a_unit = 0.5 * camera.resolution.y / (camera.half_view.y * (camera.perspective ? whole : 1.0));
    float rough = min(blur_spread * max(whole - to_floor, 0.0) * pixels_to_a_unit, blur_most);
    return min(length(vec2(rough, 0.5 * circle_of_confusion(whole))), blur_most);
}

// Gives the light of a pixel that is blurred as a highlight, and in `share` how much of the pixel that takes.
vec3 highlight(ivec2 pixel, vec4 color, float width, out float share) {
    vec3 lost = lost_light(pixel, color.a);
    share = sat(largest(lost)) * smoothstep(0.3, 0.8, width / float(GUIDE_BLOCK));
    return share * (color.rgb + lost);
}

float in_blocks(float width) { return max(width / float(GUIDE_BLOCK), 0.6); }

// `near` is a blurred texel of the guide. Where that holds nothing, the width stays what it was `before`.
float mean_width(vec4 near, float before) { return (near.x + 1e-4 * before) / (near.y + 1e-4); }

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
#if defined(RESOLVE)
    vec4 color = mirrored(pixel);
    float share = 0.0;
    if (color.a > 0.0) highlight(pixel, color, width_at(pixel), share);
    result = color * (1.0 - share);
#elif defined(HIGHLIGHTS)
    vec4 sum = vec4(0);
    for (int i = 0; i < GUIDE_BLOCK * GUIDE_BLOCK; i++) {
        ivec2 one = pixel * GUIDE_BLOCK + ivec2(i % GUIDE_BLOCK, i / GUIDE_BLOCK);
        float width = width_at(one), share = 0.0;
        vec3 light = highlight(one, mirrored(one), width, share);
        sum += share > 0.0 ? vec4(light, luminance(light) * width / max(blur_most, 1e-6)) : vec4(0);
    }
    result = sum / float(GUIDE_BLOCK * GUIDE_BLOCK);
#elif defined(GUIDE)
    vec2 sum = vec2(0);
    for (int i = 0; i < GUIDE_BLOCK; i++) {  // one in each row and column
        ivec2 one = pixel * GUIDE_BLOCK + ivec2(i, ((0x8D >> 2 * i) & 3) * GUIDE_BLOCK / 4);
        if (in_scene_rect(one) && texelFetch(depth, one, 0).r < 1e29) sum += vec2(width_at(one), 1);
    }
    result = vec4(sum / float(GUIDE_BLOCK), 0, 0);
#elif defined(WIDTHS)
    // Each round averages the widths of what lies within the width that the round before found. Only the last is smoothed.
    float width = blur_most, light_width = blur_most;
    vec2 uv = at * 0.5 + 0.5;
    for (int i = 0; i < 2; i++) {
        width = mean_width(trilinear_blur(guide, uv, in_blocks(width)), width);
        vec4 light = trilinear_blur(highlights, uv, in_blocks(light_width));
        light_width = (light.a * blur_most + 1e-5 * light_width) / (luminance(light.rgb) + 1e-5);
    }
    width = mean_width(wide_gaussian_blur(guide, uv, in_blocks(width)), width);
    result = vec4(wide_gaussian_blur(highlights, uv, in_blocks(light_width)).rgb, width);
#else
#ifdef BLURRED
    vec2 block = gl_FragCoord.xy / float(GUIDE_BLOCK) / vec2(textureSize(widths, 0));
    vec4 coarse = textureLod(widths, block, 0.0);
#ifdef HALF_REFLECTION
    coarse.a = sqrt(max(square(coarse.a) - 0.2, 0.0));  // its larger texels, and stretching them, blur by this variance
#endif
    result = gaussian_blur(colors, at * 0.5 + 0.5, coarse.a) + vec4(coarse.rgb, 0);
#else
    result = mirrored(pixel);
#endif
    result *= floor_reflection * edge_fade(at) * on_floor(at).w;
    result.rgb = largest(result.rgb) > 1.0 ? compress_highlights(result.rgb, 1.0) : result.rgb;
#endif
}
