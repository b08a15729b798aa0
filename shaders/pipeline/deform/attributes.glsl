// The mesh's attributes. One that no define asks for is never worked out or uploaded.
#include "pipeline/deform/vertex.glsl"
#include "pipeline/deform/piece_attributes.glsl"

in vec3 position;
in vec3 normal;
in vec4 tangent;
in vec2 uv;
in vec3 weld;
in vec2 uv2;
in vec4 color;
in vec3 part;
in vec2 shared_uv;
in vec3 du;
in vec3 dv;
in vec4 edge_uvs;
#ifdef POSED
in vec3 rest;
in mat3 rest_gradients;
#endif

MeshVertex read_attributes() {
    begin_piece(row_of_vertex());
    MeshVertex corner = MeshVertex(
        position, normal, normal, uv, uv, uv, vec4(1), vec3(0), vec3(0), vec3(0), vec4(0) AND_TANGENT(tangent) AND_REST(rest, mat3(1))
    );
#ifdef REST_GRADIENTS
    corner.rest_gradients = rest_gradients;
#endif
#ifdef WELDS
    corner.weld = weld;
#endif
#ifdef SECOND_UVS
    corner.uv2 = uv2;
#endif
#ifdef COLORS
    corner.color = color;
#endif
#ifdef PARTS
    corner.part = part;
#endif
#ifdef SHARED_UVS
    corner.shared_uv = shared_uv;
    corner.du = du;
    corner.dv = dv;
#ifdef TESSELLATED
    corner.edge_uvs = edge_uvs;
#endif
#endif
#ifdef SPLIT
    corner.position -= piece_origin;
#ifdef PARTS
    corner.part -= piece_origin;
#endif
#ifdef POSED
    corner.rest -= piece_origin;
#endif
#endif
    return corner;
}
