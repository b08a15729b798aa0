#include "pipeline/tessellation/detail.glsl"
#include "pipeline/tessellation/tube.glsl"

layout(vertices = 2) out;
in Given { End end; PIECE_ROW } given[];
out Patch { End end; PIECE_ROW } ends[];

void main() {
    TAKE_PIECE(given[0]);
    PASS_PIECE(ends[gl_InvocationID]);
    ends[gl_InvocationID].end = given[gl_InvocationID].end;
    if (gl_InvocationID != 0) return;
    End a = given[0].end, b = given[1].end;
    float along = a.velocity.w != 0.0 ? CAP_LEVEL : edge_level(a.point.xyz, b.point.xyz);
    mat3 m = mat3(object.world_from_object);
    vec3 margin = (abs(m[0]) + abs(m[1]) + abs(m[2])) * (2.0 * a.side.w + 0.34 * distance(a.point.xyz, b.point.xyz));
    vec3 from = in_world(a.point.xyz), to = in_world(b.point.xyz);
    if (outside_frustum(min(from, to) - margin, max(from, to) + margin)) along = 0.0;
    gl_TessLevelOuter[0] = gl_TessLevelOuter[2] = gl_TessLevelInner[1] = along;
    gl_TessLevelOuter[1] = gl_TessLevelOuter[3] = gl_TessLevelInner[0] = SIDES;
}
