// From premultiplied linear light to the finished pixel: captions, sRGB and straight alpha.
#include "lib/color.glsl"

#ifdef CAPTIONS
uniform sampler2D captions;  // premultiplied sRGB
uniform ivec4 caption_rect;
#endif

vec4 encoded(vec4 color) {
#ifdef OPAQUE_PICTURE
    color.a = 1.0;
#else
    // Added light has no coverage of its own, which straight alpha cannot express.
    color.a = sat(max(color.a, largest(color.rgb)));
#endif
    color.rgb = srgb_from_linear(sat(color.rgb * (1.0 / max(color.a, 1e-6))));
#ifdef CAPTIONS
    ivec2 texel = ivec2(gl_FragCoord.xy);
    if (all(greaterThanEqual(texel, caption_rect.xy)) && all(lessThan(texel, caption_rect.zw))) {
        vec4 label = texelFetch(captions, texel, 0);
        color = label + vec4(color.rgb, 1) * color.a * (1.0 - label.a);
        color.rgb /= max(color.a, 1e-6);
    }
#endif
    return color.a < 0.5 / 255.0 ? vec4(0) : color;
}
