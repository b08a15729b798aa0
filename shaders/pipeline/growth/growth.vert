#include "pipeline/growth/cell.glsl"

in mat3 positions;
in mat3 normals;
in mat3 welds;
in vec4 first_uvs;
in vec4 last_uv_and_tag;
#ifdef POSED
in mat3 rests;
#endif
out Given { Cell cell; } given;

void main() {
    given.cell.positions = positions;
    given.cell.normals = normals;
    given.cell.welds = welds;
    given.cell.uvs = mat3x2(first_uvs, last_uv_and_tag.xy);
    given.cell.tag = last_uv_and_tag.zw;
#ifdef POSED
    given.cell.rests = rests;
#endif
}
