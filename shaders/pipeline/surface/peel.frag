// Finds the depth of the next translucent layer.
#include "pipeline/late_depth_test.glsl"
#include "pipeline/surface/material.glsl"
#include "pipeline/surface/peel.glsl"

uniform vec2 opacity_range;  // as in surface.frag

void main() {
    ask_for_late_depth_test();
    bool kept = peel();
#ifdef TRANSLUCENT
    vec3 normal;
    float opacity = hooked_surface(normal).opacity;
    kept = kept && opacity >= opacity_range.x && opacity < opacity_range.y;
#endif
    if (!kept) discard;
}
