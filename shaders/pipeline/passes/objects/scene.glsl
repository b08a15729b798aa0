// Reading what the passes that draw objects have left. Their targets may be multisampled (MSAA), and hold this
// frame's pixels only inside `scene_rect`.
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

// With SCENE_ENCODED the target does not decode its sRGB itself. The curve is fitted to within 0.06 of an 8-bit code.
vec4 scene_sample(ivec2 pixel, int number) {
    vec4 color = sample_of(scene_color, pixel, number);
#ifdef SCENE_ENCODED
    vec3 c = color.rgb, curve = (((0.5158099 - 0.1098865 * c) * c + 0.5653696) * c + 0.027628) * c + 0.001079;
    color.rgb = mix(curve, c * (1.0 / 12.92), lessThan(c, vec3(0.04045)));
#endif
    return color;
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
