// A triangle of the undeformed mesh on which things grow, and where the deformers take its points.
#include "pipeline/deform/face.glsl"

uniform int instance;

#pragma effects

struct Cell {
    mat3 positions;
    mat3 normals;
    mat3 welds;
    mat3x2 uvs;
    int tag;     // a number that is this cell's own
    mat3 rests;  // the positions before posing. A pose changes neither how many roots a cell has nor where in it they are.
};

uniform sampler2D cell_table;  // see `_table` in gpu/growth/cells.py

ivec2 first_texel(int number) {
#ifdef SHARDS
    const int TEXELS = 2 * CELL_TEXELS + 3;
#else
    const int TEXELS = CELL_TEXELS;
#endif
    return ivec2(number % CELLS_IN_A_ROW * TEXELS, number / CELLS_IN_A_ROW);
}

Cell cell_from(ivec2 first) {
    vec4 t[CELL_TEXELS];
    for (int i = 0; i < CELL_TEXELS; i++) t[i] = texelFetch(cell_table, first + ivec2(i, 0), 0);
    Cell cell;
    cell.positions = mat3(t[0].xyz, t[1].xyz, t[2].xyz);
    cell.normals = mat3(t[3].xyz, t[4].xyz, t[5].xyz);
    cell.welds = mat3(t[6].xyz, t[7].xyz, t[8].xyz);
    cell.uvs = mat3x2(t[0].w, t[1].w, t[2].w, t[3].w, t[4].w, t[5].w);
    cell.tag = int(t[6].w);
#ifdef POSED
    cell.rests = mat3(t[9].xyz, t[10].xyz, t[11].xyz);
#else
    cell.rests = cell.positions;
#endif
    return cell;
}

Cell cell_at(int number) { return cell_from(first_texel(number)); }

// Two edges and the normal, all about as long.
mat3 cell_axes(mat3 corners) {
    vec3 first = corners[1] - corners[0], second = corners[2] - corners[0];
    return mat3(first, second, unit(cross(unit(first), unit(second))) * length(first));
}

// How the rest position changes along x, y and z.
mat3 rest_from_posed(Cell cell) {
    mat3 posed = cell_axes(cell.positions) / object.rest.size;
    return abs(determinant(posed)) > 1e-24 ? cell_axes(cell.rests) * inverse(posed) / object.rest.size : mat3(1);
}

// The point of a cell with the weights `w`, after the deformers, in world space.
Jacobian deformed_at(Cell cell, vec3 w, vec3 part, bool root) {
    vec3 first = cell.rests[1] - cell.rests[0], second = cell.rests[2] - cell.rests[0];
    vec3 normal = cross(first, second) / object.rest.size;
    mat2x3 gradients = mat2x3(cross(second, normal), cross(normal, first)) / max(dot(normal, normal) * object.rest.size, 1e-30);
    mat2 steps = mat2(cell.uvs[1] - cell.uvs[0], cell.uvs[2] - cell.uvs[0]);
    mat2x3 duv = gradients * transpose(steps);
    vec2 uv = cell.uvs * w;
    MeshVertex corner = MeshVertex(
        cell.positions * w, cell.normals * w, cell.welds * w, uv, uv, uv, vec4(1), part, duv[0], duv[1], vec4(0)
        AND_TANGENT(vec4(0)) AND_REST(cell.rests * w, rest_from_posed(cell))
    );
    Jacobian s = jacobian_at(corner, root);
    #pragma each deform_vertex(s)
    to_space(s, WORLD);
    return s;
}

Jacobian deformed_at(Cell cell, vec3 w) { return deformed_at(cell, w, object.rest.center, true); }
