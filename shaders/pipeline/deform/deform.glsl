// From a corner of the mesh to a vertex in the world, for whichever stage comes before the geometry stage.
#include "pipeline/deform/vertex.glsl"

#ifdef GEOMETRY_STAGE
out Deformed { Vertex vertex; PIECE_ROW } deformed;
#else
#define EMITS
#endif
#include "pipeline/deform/emit.glsl"

void deform(MeshVertex corner) {
    Jacobian s = jacobian_at(corner, false);
    #pragma each place(s)
    #pragma each deform_vertex(s)
#ifndef TRIANGLE_HOOK
    #pragma each copy(s)
#endif
    Vertex vertex = vertex_of(s, corner.uv + (s.at.uv - corner.shared_uv), corner.uv2, corner.color AND_TANGENT(corner.tangent));
#ifdef GEOMETRY_STAGE
    deformed.vertex = vertex;
    PASS_PIECE(deformed);
#elif defined(FEEDBACK)
    emit(s);
#else
    emit(vertex);
#endif
}
