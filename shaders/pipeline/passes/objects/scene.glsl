// Reading what the passes that draw objects have left. Their targets may be multisampled (MSAA), and hold this
// frame's pixels only inside `scene_rect`.
#ifdef MSAA_SAMPLES
#define SceneSampler sampler2DMS
#else
#define SceneSampler sampler2D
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

// The MSAA resolve: the average of a pixel's samples.
vec4 resolve(SceneSampler image, ivec2 pixel) {
#ifdef MSAA_SAMPLES
    vec4 sum = vec4(0);
    for (int i = 0; i < MSAA_SAMPLES; i++) sum += texelFetch(image, pixel, i);
    return sum / float(MSAA_SAMPLES);
#else
    return texelFetch(image, pixel, 0);
#endif
}

// The light that tone mapping took from a pixel whose alpha is `cover`. Given back, it keeps a blurred highlight bright.
vec3 lost_light(ivec2 pixel, float cover) {
    vec3 light = in_scene_rect(pixel) ? resolve(overbright, pixel).rgb : vec3(0);
    return light * max(1.0 - cover / max(max(light.r, light.g), max(light.b, 1e-6)), 0.0);
}
