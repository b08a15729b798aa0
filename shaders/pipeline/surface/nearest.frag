// Finds the surface that a fading solid would show if it were opaque, and whose it is.
#include "pipeline/late_depth_test.glsl"
#include "pipeline/surface/material.glsl"
#include "pipeline/surface/peel.glsl"

uniform vec2 opacity_range;  // its least visible opacity, and the share of the fade's own at which it has no hole
out vec4 out_owner;

void main() {
    ask_for_late_depth_test();
    out_owner = vec4(solid_number());
#ifdef TRANSLUCENT
    vec3 normal;
    float opacity = hooked_surface(normal).opacity, fade = material_color.a;
#ifdef PIECE_TINT
    fade *= f_tint.a;
#endif
    if (opacity < max(opacity_range.x, opacity_range.y * fade)) discard;
#endif
}
