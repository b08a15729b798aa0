#include "pipeline/tessellation/detail.glsl"

layout(vertices = 3) out;
in Given { MeshVertex corner; PIECE_ROW } given[];
out Patch { MeshVertex corner; PIECE_ROW } corners[];

void main() {
    TAKE_PIECE(given[0]);
    PASS_PIECE(corners[gl_InvocationID]);
    corners[gl_InvocationID].corner = given[gl_InvocationID].corner;
    if (gl_InvocationID != 0) return;
    vec3 a = given[0].corner.position, b = given[1].corner.position, c = given[2].corner.position;
    vec3 levels = vec3(edge_level(b, c), edge_level(c, a), edge_level(a, b));
    a = in_world(a), b = in_world(b), c = in_world(c);
    vec3 low = min(a, min(b, c)), high = max(a, max(b, c));
    float bulge = 0.5 * detail.smoothing * distance(low, high);
    if (outside_frustum(low - bulge, high + bulge)) levels = vec3(0);
    gl_TessLevelOuter[0] = levels.x;
    gl_TessLevelOuter[1] = levels.y;
    gl_TessLevelOuter[2] = levels.z;
    gl_TessLevelInner[0] = levels.x == levels.y && levels.y == levels.z ? levels.x : (levels.x + levels.y + levels.z) / 3.0;
}
