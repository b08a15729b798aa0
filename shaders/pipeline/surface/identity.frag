// Writes which object a pixel shows, and how far away that is.
#include "pipeline/surface/material.glsl"

uniform float object_number;
uniform float least_opacity;
out vec2 identity;

void main() {
    identity = vec2(object_number, gl_FragCoord.z);
#ifdef TRANSLUCENT
    vec3 normal;
    if (hooked_surface(normal).opacity < least_opacity) discard;
#endif
}
