// A gradient from top to bottom, or with STUDIO a pool of light on a wall. It mixes sRGB codes, as CSS does.
#include "lib/color.glsl"

uniform vec3 gradient_codes[2];

// `at` runs from -1 to 1 over the picture.
vec3 gradient_at(vec2 at) {
#ifdef STUDIO
    vec2 off = (at - vec2(-0.1, -0.1)) * vec2(0.62, at.y > -0.1 ? 0.66 : 0.45);
    float share = exp(-1.25 * dot(off, off));
#else
    float share = 0.5 - 0.5 * at.y;
#endif
    return fitted_linear_from_srgb(mix(gradient_codes[0], gradient_codes[1], share));
}
