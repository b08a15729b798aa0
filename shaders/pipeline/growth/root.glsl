#include "pipeline/growth/cell.glsl"

uniform int instance;

#pragma effects

// The point of a cell with the weights `w`, after the deformers, in world space.
Jacobian deformed_at(Cell cell, vec3 w) {
    mat3 rests = rest_corners(cell);
    vec3 first = rests[1] - rests[0], second = rests[2] - rests[0];
    vec3 normal = cross(first, second) / object.rest.size;
    mat2x3 gradients = mat2x3(cross(second, normal), cross(normal, first)) / max(dot(normal, normal) * object.rest.size, 1e-30);
    mat2 steps = mat2(cell.uvs[1] - cell.uvs[0], cell.uvs[2] - cell.uvs[0]);
    mat2x3 duv = gradients * transpose(steps);
    vec2 uv = cell.uvs * w;
    MeshVertex corner = MeshVertex(
        cell.positions * w, cell.normals * w, cell.welds * w, uv, uv, uv, vec4(1), object.rest.center, duv[0], duv[1], vec4(0)
        AND_TANGENT(vec4(0)) AND_REST(rests * w, rest_from_posed(cell))
    );
    Jacobian s = jacobian_at(corner, true);
    #pragma each deform_vertex(s)
    to_space(s, WORLD);
    return s;
}
