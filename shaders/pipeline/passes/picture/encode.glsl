// From premultiplied linear light to the finished pixel: sRGB with straight alpha.
#include "lib/color.glsl"

vec4 encoded(vec4 color) {
#ifdef OPAQUE_PICTURE
    color.a = 1.0;
#else
    // Added light has no coverage of its own, which straight alpha cannot express.
    color.a = sat(max(color.a, largest(color.rgb)));
#endif
    color.rgb = srgb_from_linear(sat(color.rgb * (1.0 / max(color.a, 1e-6))));
    return color.a < 0.5 / 255.0 ? vec4(0) : color;
}
