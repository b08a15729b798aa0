// Roots on a surface that a `triangle` hook takes apart. Each goes along with the face that it stands on.
#include "pipeline/growth/cell.glsl"

// The same hooks move the face's corners here as in deform/face.geom. A root turns with the face, and shrinks with it.
// `w` is its place in the cell with this `number`.
void follow_shard(int number, vec3 w, inout vec3 position, inout vec3 normal, inout vec3 tangent, inout float scale) {
    ivec2 first = first_texel(number) + ivec2(CELL_TEXELS, 0);
    Cell face = cell_from(first);
    mat3x4 within;
    for (int i = 0; i < 3; i++) within[i] = texelFetch(cell_table, first + ivec2(CELL_TEXELS + i, 0), 0);
    vec3 weights = (within * w).xyz, part = vec3(within[0].w, within[1].w, within[2].w);

    Jacobian a = deformed_at(face, vec3(1, 0, 0), part, false);
    Jacobian b = deformed_at(face, vec3(0, 1, 0), part, false);
    Jacobian c = deformed_at(face, vec3(0, 0, 1), part, false);
    mat3 before = mat3(a.at.position, b.at.position, c.at.position), frame = frame_of(face_of(a, b, c, 0));
    #pragma each deform_triangle(a, b, c)
    to_space(a, WORLD);
    to_space(b, WORLD);
    to_space(c, WORLD);
    mat3 after = mat3(a.at.position, b.at.position, c.at.position), turn = frame_of(face_of(a, b, c, 0)) * transpose(frame);

    float area_before = length(cross(before[1] - before[0], before[2] - before[0]));
    float size = sat(sqrt(length(cross(after[1] - after[0], after[2] - after[0])) / max(area_before, 1e-30)));
    position = after * weights + size * (turn * (position - before * weights));
    normal = turn * normal;
    tangent = turn * tangent;
    scale *= dot(vec3(a.clip, b.clip, c.clip), weights) >= 0.0 && size > 1e-3 ? size : 0.0;
}
