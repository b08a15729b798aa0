// Finds the depth of the next translucent layer.
#ifdef FLAGS_FACES
#extension GL_ARB_shader_storage_buffer_object : require
#endif
#include "pipeline/late_depth_test.glsl"
#include "pipeline/surface/material.glsl"
#include "pipeline/surface/peel.glsl"

uniform vec2 opacity_range;  // as in surface.frag
#ifdef FLAGS_FACES
// See `FaceFlags`. A face has a flag for each mix of the two sides, so a fragment writes once and no two writes conflict.
layout(std430) buffer FlagBuffer { uint face_flags[]; };
uniform int first_face;
#endif

void main() {
    ask_for_late_depth_test();
    bool kept = peel(), shows = true;
#ifdef TRANSLUCENT
    vec3 normal;
    float opacity = hooked_surface(normal).opacity;
    shows = opacity >= opacity_range.x && opacity < opacity_range.y;
#endif
#ifdef FLAGS_FACES
    ivec2 covered = ivec2(samples_on, samples_kept) & gl_SampleMaskIn[0];
    int sides = int(covered.x != 0) + 2 * int(covered.y != 0);
    if (shows && sides != 0) face_flags[4 * (first_face + gl_PrimitiveID) + sides] = 1u;
#endif
    if (!(kept && shows)) discard;
}
