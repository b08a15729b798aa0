// Lists the triangles that may show in one tier of every strip. Each work group writes an indirect draw of its own.
#include "pipeline/growth/compute.glsl"
#include "pipeline/growth/occlusion.glsl"

layout(local_size_x = CULL_GROUP) in;
layout(std430, binding = 3) writeonly buffer IndexBuffer { int indices[]; };
layout(std430, binding = 4) writeonly buffer DrawBuffer { int draws[]; };

uniform ivec2 tier;  // its two ends, in fifths of a strip's triangles from the tip
uniform int group_indices;  // the room that each group has

// A prefix sum places the triangles. An atomic counter would order them by chance, and so change which wins a tie in depth.
shared int sums[CULL_GROUP];

vec4 position_of(int vertex) { return uintBitsToFloat(vertex_columns[VERTEX_COLUMNS * vertex]); }

bool triangle_may_show(int first) {
    uvec4 packed_color = vertex_columns[VERTEX_COLUMNS * first + 1];
    vec3 color = vec3(unpackUnorm2x16(packed_color.x), unpackUnorm2x16(packed_color.y).x);
    return may_show(position_of(first), position_of(first + 1), position_of(first + 2), color);
}

void main() {
    int strip = int(gl_GlobalInvocationID.x), own = int(gl_LocalInvocationID.x), group = int(gl_WorkGroupID.x);
    int triangles = strip < strip_count ? max(strip_lengths[strip] - 2, 0) : 0;
    ivec2 ends = strip * STRIP_VERTICES + triangles - (tier * triangles + 4) / 5;
    int first = ends.y, end = ends.x;
    while (first < end && !triangle_may_show(first)) first++;

    int sum = end - first;
    for (int stride = 1; stride < CULL_GROUP; stride *= 2) {
        sums[own] = sum;
        barrier();
        if (own >= stride) sum += sums[own - stride];
        barrier();
    }
    for (int i = first; i < end; i++) {
        int at = group * group_indices + 3 * (sum - end + i);
        for (int corner = 0; corner < 3; corner++) indices[at + corner] = i + corner;
    }
    if (own == CULL_GROUP - 1) {
        draws[5 * group] = 3 * sum;
        draws[5 * group + 1] = 1;
        draws[5 * group + 2] = group * group_indices;
        draws[5 * group + 3] = 0;
        draws[5 * group + 4] = 0;
    }
}
