// The fragment stage of every draw that writes only depth.
#include "pipeline/surface/material.glsl"
#include "lib/dither.glsl"

// In a shadow map a translucent surface covers its share of the texels, which the filter then averages.
// Elsewhere only what is solid counts.
uniform float stipple;

uniform mat4 clip_from_world;

// The share of light that a surface stops. Glass stops more at a slant, where it reflects the light or bends it away.
float stopped_share(Surface surface) {
#ifdef TRANSMISSION
    vec3 along = unit(vec3(clip_from_world[0].z, clip_from_world[1].z, clip_from_world[2].z));
    float slant = square(1.0 - abs(dot(surface.normal, along)));
    float lost = surface.thickness > 0.0 ? mix(0.25, 0.9, slant) : mix(0.1, 0.5, slant);
    lost = mix(lost, 0.7, square(sat(surface.roughness))) * sat(4.0 * surface.ior - 4.0);
    return surface.opacity * (1.0 - largest(transmittance(surface)) * (1.0 - lost));
#else
    return surface.opacity;
#endif
}

void main() {
#ifdef TRANSLUCENT
    vec3 normal;
    float sample_noise = quad_dither(gl_FragCoord.xy) + 0.25 * dither(gl_FragCoord.xy * 0.5);
    if (stopped_share(hooked_surface(normal)) <= mix(NEARLY_SOLID, 0.002 + 0.996 * sample_noise, stipple)) discard;
#endif
}
