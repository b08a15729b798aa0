// Makes each root a strip, in a buffer of vertices.
#include "pipeline/growth/compute.glsl"
#include "pipeline/growth/grow.glsl"

layout(local_size_x = GROW_GROUP) in;
layout(std430, binding = 0) readonly buffer RootBuffer { vec4 root_columns[]; };

uniform int first_root;

int strip_length = 0;

void add_to_strip(StripVertex vertex) {
    if (strip_length >= STRIP_VERTICES) return;
    int at = VERTEX_COLUMNS * (int(gl_GlobalInvocationID.x) * STRIP_VERTICES + strip_length++);
    uvec2 color = uvec2(packUnorm2x16(vertex.color.rg), packUnorm2x16(vertex.color.ba));
    vertex_columns[at] = floatBitsToUint(vertex.position);
    vertex_columns[at + 1] = uvec4(color, floatBitsToUint(vertex.clip_distances));
#ifdef OVERBRIGHT
    vertex_columns[at + 2] = floatBitsToUint(vertex.overbright);
#endif
}

void main() {
    int strip = int(gl_GlobalInvocationID.x), at = 5 * (first_root + strip);
    if (strip >= strip_count) return;
    grow_strip(root_of(root_columns[at], root_columns[at + 1], root_columns[at + 2], root_columns[at + 3], root_columns[at + 4]));
    strip_lengths[strip] = strip_length;
}
