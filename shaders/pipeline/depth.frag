#include "pipeline/material.glsl"
#include "lib/dither.glsl"

// In a shadow map a translucent surface covers its share of the texels, which the filter then averages.
// Elsewhere only what is solid counts.
uniform float stipple;

void main() {
#ifdef SEE_THROUGH
    vec3 normal;
    float chance = quad_dither(gl_FragCoord.xy) + 0.25 * dither(gl_FragCoord.xy * 0.5);
    if (painted(normal).opacity <= mix(0.9, 0.002 + 0.996 * chance, stipple)) discard;
#endif
}
