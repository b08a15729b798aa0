#include "pipeline/growth/cell.glsl"

in mat3 positions;
in mat3 normals;
in mat3 welds;
in vec4 first_uvs;
in vec4 last_uv_and_tag;
out Given { Cell cell; } given;

void main() {
    given.cell = Cell(positions, normals, welds, mat3x2(first_uvs, last_uv_and_tag.xy), last_uv_and_tag.zw);
}
