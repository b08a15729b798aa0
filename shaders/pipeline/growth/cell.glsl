// A triangle of the undeformed mesh on which things grow, and how they thin out with distance.
#include "pipeline/deform/vertex.glsl"

struct Cell {
    mat3 positions;
    mat3 normals;
    mat3 welds;
    mat3x2 uvs;
    vec2 tag;  // a number that is this cell's own, and the most roots that it may have
#ifdef POSED
    mat3 rests;  // the positions before posing
#endif
};

// The corners before posing. A pose changes neither how many roots a cell has nor where in it they are.
mat3 rest_corners(Cell cell) {
#ifdef POSED
    return cell.rests;
#else
    return cell.positions;
#endif
}

// Two edges and the normal, all about as long.
mat3 cell_axes(mat3 corners) {
    vec3 first = corners[1] - corners[0], second = corners[2] - corners[0];
    return mat3(first, second, unit(cross(unit(first), unit(second))) * length(first));
}

// How the rest position changes along x, y and z.
mat3 rest_from_posed(Cell cell) {
    mat3 posed = cell_axes(cell.positions) / object.rest.size;
    return abs(determinant(posed)) > 1e-24 ? cell_axes(rest_corners(cell)) * inverse(posed) / object.rest.size : mat3(1);
}

struct Growth {
    float density;
    float height;
    float near;
    float far;
    float thinning;  // the share of the roots that this pass draws
};
uniform Growth growth;

// These two are constants of geometry/cells.py, where the same falloff counts the roots.
uniform float FALLOFF_STEEPNESS;
uniform float FADE;

// A root is drawn while its rank, from 0 to 1, is below FADE times this, and at full size while it is below this.
float density_falloff(float away) {
    float x = sat((away - growth.near) / max(growth.far - growth.near, 1e-20));
    return growth.thinning * square(1.0 - x) / (1.0 + FALLOFF_STEEPNESS * x);
}
