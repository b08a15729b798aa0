#include "lib/math.glsl"

// For 0 to 1. The curve is fitted to within 0.01 of an 8-bit code, since two roots are much quicker than pow.
vec3 srgb_from_linear(vec3 c) {
    vec3 root = sqrt(max(c, 0.0)), fourth = sqrt(root);
    vec3 curve = root * (1.1226998 - 0.3355243 * fourth) + 0.1961296 * fourth + 0.0813401 * c - 0.0646108;
    return mix(c * 12.92, curve, greaterThan(c, vec3(0.0031308)));
}

vec3 linear_from_srgb(vec3 c) { return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), step(0.04045, c)); }

// For 0 to 1. The curve is fitted to within 0.06 of an 8-bit code.
vec3 fitted_linear_from_srgb(vec3 c) {
    vec3 curve = (((0.5158099 - 0.1098865 * c) * c + 0.5653696) * c + 0.027628) * c + 0.001079;
    return mix(curve, c * (1.0 / 12.92), lessThan(c, vec3(0.04045)));
}

// Leaves colours alone up to `knee`, then scales all three channels together, which keeps the hue.
// Only what is far brighter than white pales.
vec3 compress_highlights(vec3 color, float knee) {
    float peak = max(largest(color), 1e-6), room = 1.0 - knee;
    float fitted = peak <= knee ? peak : 1.0 - room * room / (peak - knee + room);
    return mix(vec3(fitted), color * (fitted / peak), 1.0 / (1.0 + 0.18 * (peak - fitted)));
}

// The tone curve follows Khronos PBR Neutral, with constants of our own.
// The toe takes off the grey veil that any surface reflects, so that a lit colour stays as rich as it was written.
vec3 tone_map(vec3 color) {
    float least = min(min(color.r, min(color.g, color.b)), 0.05);
    return compress_highlights(color - least * (1.0 - 10.0 * least), 0.72);
}
