// Finds the depth of the next translucent layer.
#include "pipeline/late_depth_test.glsl"
#include "pipeline/surface/material.glsl"
#include "pipeline/surface/peel.glsl"

uniform vec2 opacity_range;  // as in surface.frag
#ifdef NUMBERS
uniform int first_face;  // see `FaceNumbers`
out vec4 out_number;
#endif

void main() {
    ask_for_late_depth_test();
#ifdef NUMBERS
    out_number = vec4(first_face + gl_PrimitiveID + 1);
#endif
    bool kept = peel();
#ifdef TRANSLUCENT
    vec3 normal;
    float opacity = hooked_surface(normal).opacity;
    kept = kept && opacity >= opacity_range.x && opacity < opacity_range.y;
#endif
    if (!kept) discard;
}
