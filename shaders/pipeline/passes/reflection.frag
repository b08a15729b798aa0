// What the floor mirrors. A BLURRED reflection takes three steps before the last one:
//   RESOLVE  the mirrored objects' colours, for a blur pyramid
//   GUIDE    for each block of pixels, how widely what it shows is blurred, for another pyramid
//   WIDTHS   that width carried out past the objects' outlines, to where their blur reaches
#include "pipeline/passes/scene.glsl"
#include "pipeline/passes/floor.glsl"
#include "lib/blur.glsl"
#include "lib/color.glsl"
#include "lib/lens.glsl"

uniform float floor_reflection;
uniform float blur_spread;  // the standard deviation of a reflected ray, as a tangent
uniform float blur_most;    // the greatest standard deviation in the picture, in pixels
uniform sampler2D depth;    // along the whole way, by the floor
uniform sampler2D colors;
uniform sampler2D guide;
uniform sampler2D widths;
in vec2 at;
out vec4 result;

const int GUIDE_BLOCK = 4;

vec4 mirrored(ivec2 pixel) { return in_scene_rect(pixel) ? resolve(scene_color, pixel) : vec4(0); }

// The standard deviation in pixels: rays spread on their way from the floor, and the lens adds its own blur.
float width_at(ivec2 pixel) {
    vec3 spot = on_floor((vec2(pixel) + 0.5) / camera.resolution * 2.0 - 1.0).xyz;
    float to_floor = dot(camera.position - spot, camera.back), whole = texelFetch(depth, pixel, 0).r;
    float pixels_to_a_unit = 0.5 * camera.resolution.y / (camera.half_view.y * (camera.perspective ? whole : 1.0));
    float rough = min(blur_spread * max(whole - to_floor, 0.0) * pixels_to_a_unit, blur_most);
    return min(length(vec2(rough, 0.5 * circle_of_confusion(whole))), blur_most);
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
#if defined(RESOLVE)
    result = mirrored(pixel);
    result.rgb += lost_light(pixel, result.a);
#elif defined(GUIDE)
    vec2 sum = vec2(0);
    for (int i = 0; i < GUIDE_BLOCK; i++) {  // one in each row and column
        ivec2 one = pixel * GUIDE_BLOCK + ivec2(i, (0x8D >> 2 * i) & 3);
        if (in_scene_rect(one) && texelFetch(depth, one, 0).r < 1e29) sum += vec2(width_at(one), 1);
    }
    result = vec4(sum / float(GUIDE_BLOCK), 0, 0);
#elif defined(WIDTHS)
    // Each round averages the widths of what lies within the width that the round before found.
    float width = blur_most;
    for (int i = 0; i < 3; i++) {
        vec2 near = gaussian_blur(guide, at * 0.5 + 0.5, max(width / float(GUIDE_BLOCK), 0.6)).xy;
        width = (near.x + 1e-4 * width) / (near.y + 1e-4);
    }
    result = vec4(width);
#else
#ifdef BLURRED
    vec2 block = gl_FragCoord.xy / float(GUIDE_BLOCK) / vec2(textureSize(widths, 0));
    result = gaussian_blur(colors, at * 0.5 + 0.5, textureLod(widths, block, 0.0).r);
#else
    result = mirrored(pixel);
#endif
    result *= floor_reflection * edge_fade(at) * on_floor(at).w;
    result.rgb = largest(result.rgb) > 1.0 ? compress_highlights(result.rgb, 1.0) : result.rgb;
#endif
}
