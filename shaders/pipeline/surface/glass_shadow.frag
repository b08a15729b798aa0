// What a face of glass takes from a light, and how near to the light it is. See lib/glass_shadow.glsl.
#include "pipeline/surface/material.glsl"

uniform mat4 clip_from_world;
uniform vec3 light_depth;  // as `shadow_depth` in lib/pcss.glsl
out vec4 taken;

void main() {
    vec3 normal;
    Surface surface = hooked_surface(normal);
    vec3 passed = transmittance(surface) * (1.0 - diverted_share(surface, clip_from_world));
    // Linear, so that half floats are enough, from 1 at the near plane to 0 at the far one.
    vec3 depths = vec3(0, gl_FragCoord.z, 1), distances = (light_depth.x + light_depth.y * depths) / (1.0 + light_depth.z * depths);
    float nearness = (distances.z - distances.y) / (distances.z - distances.x);
    taken = vec4((1.0 - passed) * surface.opacity, surface.opacity > 0.002 ? nearness : 0.0);
}
