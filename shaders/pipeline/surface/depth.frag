// The fragment stage of every draw that writes only depth.
#include "pipeline/late_depth_test.glsl"
#include "pipeline/surface/material.glsl"
#include "lib/dither.glsl"

// In a shadow map a translucent surface covers its share of the texels, which the filter then averages.
// Elsewhere only what is solid counts.
uniform float stipple;
uniform bool glass_apart;  // whether glass has a map of its own, so that again only what is solid counts
uniform mat4 clip_from_world;

void main() {
    ask_for_late_depth_test();
#ifdef TRANSLUCENT
    vec3 normal;
    Surface surface = hooked_surface(normal);
    float stopped = surface.opacity, stippled = stipple;
#ifdef TRANSMISSION
    stippled = glass_apart ? 0.0 : stipple;
    float passed = largest(transmittance(surface)) * square(1.0 - diverted_share(surface, clip_from_world));
    stopped *= 1.0 - mix(sat(surface.transmission) * (1.0 - sat(surface.metallic)), passed, stippled);
#endif
    float sample_noise = quad_dither(gl_FragCoord.xy) + 0.25 * dither(gl_FragCoord.xy * 0.5);
    if (stopped <= mix(NEARLY_SOLID, 0.002 + 0.996 * sample_noise, stippled)) discard;
#endif
}
