// The fragment stage of every draw that writes only depth.
#include "pipeline/surface/material.glsl"
#include "lib/dither.glsl"

// In a shadow map a translucent surface covers its share of the texels, which the filter then averages.
// Elsewhere only what is solid counts.
uniform float stipple;

void main() {
#ifdef TRANSLUCENT
    vec3 normal;
    float sample_noise = quad_dither(gl_FragCoord.xy) + 0.25 * dither(gl_FragCoord.xy * 0.5);
    if (hooked_surface(normal).opacity <= mix(0.9, 0.002 + 0.996 * sample_noise, stipple)) discard;
#endif
}
