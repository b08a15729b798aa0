// Reading what the passes that draw objects have left. Their targets may be multisampled (MSAA), and hold this
// frame's pixels only inside `scene_rect`.
#include "lib/color.glsl"

#ifdef MSAA_SAMPLES
#define SceneSampler sampler2DMS
const int SAMPLES = MSAA_SAMPLES;
#else
#define SceneSampler sampler2D
const int SAMPLES = 1;
#endif
uniform ivec4 scene_rect;
uniform SceneSampler scene_color;  // for `SceneColor`: premultiplied and tone-mapped
uniform SceneSampler overbright;   // for `Overbright`: the light above white

bool in_scene_rect(ivec2 pixel) {
    return all(greaterThanEqual(pixel, scene_rect.xy)) && all(lessThan(pixel, scene_rect.zw));
}

// One MSAA sample, or the only one.
vec4 sample_of(SceneSampler image, ivec2 pixel, int number) {
#ifdef MSAA_SAMPLES
    return texelFetch(image, pixel, number);
#else
    return texelFetch(image, pixel, 0);
#endif
}

// With SCENE_ENCODED the target does not decode its sRGB itself.
vec4 scene_sample(ivec2 pixel, int number) {
    vec4 color = sample_of(scene_color, pixel, number);
#ifdef SCENE_ENCODED
    color.rgb = fitted_linear_from_srgb(color.rgb);
#endif
    return color;
}

// A CPU waits for memory at every other row of pixels. With PREFETCHES, the first four by two pixels of each square of 16
// read all its rows at once, so that the others find them in the cache. A pass calls this first, and must use the 0 that
// it gives, or the compiler would drop the reads.
float prefetch_scene() {
#if defined(PREFETCHES) && defined(MSAA_SAMPLES)
    ivec2 pixel = ivec2(gl_FragCoord.xy), within = pixel & 15;
    bool is_first = within.x < 4 && within.y < 2;
    int reads = is_first ? 2 * SAMPLES : 1, row = is_first ? within.x + 3 * within.y : 0, i = 0;
    float least = 0.0;
    do {
        ivec2 ahead = ivec2(pixel.x, min(pixel.y + row + 8 * (i & 1), textureSize(scene_color).y - 1));
        least = min(least, texelFetch(scene_color, ahead, i >> 1).a);
    } while (++i < reads);
    return least;
#else
    return 0.0;
#endif
}

// The MSAA resolve: the average of a pixel's samples.
vec4 resolved_scene(ivec2 pixel) {
    vec4 sum = vec4(0);
    for (int i = 0; i < SAMPLES; i++) sum += scene_sample(pixel, i);
    return sum / float(SAMPLES);
}

vec4 resolved_overbright(ivec2 pixel) {
    vec4 sum = vec4(0);
    for (int i = 0; i < SAMPLES; i++) sum += sample_of(overbright, pixel, i);
    return sum / float(SAMPLES);
}

// The light that tone mapping took from a pixel whose alpha is `cover`. Given back, it keeps a blurred highlight bright.
vec3 lost_light(ivec2 pixel, float cover) {
    vec3 light = in_scene_rect(pixel) ? resolved_overbright(pixel).rgb : vec3(0);
    return light * max(1.0 - cover / max(max(light.r, light.g), max(light.b, 1e-6)), 0.0);
}
