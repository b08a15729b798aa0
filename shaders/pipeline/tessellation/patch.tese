#include "pipeline/tessellation/detail.glsl"
#include "pipeline/deform/deform.glsl"

#ifdef FRACTIONAL_SPACING
layout(triangles, fractional_odd_spacing, ccw) in;
#else
layout(triangles, equal_spacing, ccw) in;
#endif
in Patch { MeshVertex corner; PIECE_ROW } corners[];

#define BLEND(member) (w.x * a.member + w.y * b.member + w.z * c.member)

// From `position` to the tangent plane of a corner. Boubekeur and Alexa 2008, "Phong Tessellation".
vec3 lift(vec3 position, MeshVertex corner) {
    vec3 normal = unit(corner.weld);
    return normal * dot(corner.position - position, normal);
}

void main() {
    TAKE_PIECE(corners[0]);
    MeshVertex a = corners[0].corner, b = corners[1].corner, c = corners[2].corner;
    vec3 w = gl_TessCoord;
    // Both patches along an edge must round alike, or the surface cracks.
    precise vec3 position = BLEND(position);
    precise vec3 weld = BLEND(weld);
    precise vec3 bulge = w.x * lift(position, a) + w.y * lift(position, b) + w.z * lift(position, c);
    vec2 shared_uv = BLEND(uv);
#ifdef SHARED_UVS
    if (w.x == 0.0) shared_uv = w.y * a.edge_uvs.xy + w.z * a.edge_uvs.zw;
    if (w.y == 0.0) shared_uv = w.z * b.edge_uvs.xy + w.x * b.edge_uvs.zw;
    if (w.z == 0.0) shared_uv = w.x * c.edge_uvs.xy + w.y * c.edge_uvs.zw;
    if (largest(w) == 1.0) shared_uv = BLEND(shared_uv);
#endif
    vec3 normal = mix(BLEND(normal), weld, detail.smoothing);
    position += 0.75 * detail.smoothing * bulge;
#ifdef POSED
    precise vec3 rest = BLEND(rest) + BLEND(rest_gradients) * (0.75 * detail.smoothing * bulge);
#endif
    deform(MeshVertex(
        position, normal, weld, shared_uv, BLEND(uv), BLEND(uv2), BLEND(color), a.part, BLEND(du), BLEND(dv), vec4(0)
        AND_TANGENT(BLEND(tangent)) AND_REST(rest, BLEND(rest_gradients))
    ));
}
