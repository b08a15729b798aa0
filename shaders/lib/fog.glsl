#include "lib/camera.glsl"

#ifdef FOG
uniform vec3 fog_range;  // start, 1 / (end - start), density
uniform vec4 fog_color;  // transparent where things fade into the background
#endif

// The share of a surface's own light that gets through.
float fog_transmittance(vec3 position) {
#ifdef FOG
    float depth = max(distance(position, camera.position) - fog_range.x, 0.0) * fog_range.y;
    return exp(-3.0 * fog_range.z * depth * sqrt(depth));
#else
    return 1.0;
#endif
}

// Premultiplied.
vec4 fogged(vec4 color, vec3 position) {
#ifdef FOG
    return mix(fog_color * color.a, color, fog_transmittance(position));
#else
    return color;
#endif
}
