// From a corner of the mesh to a vertex in the world, for whichever stage comes before the geometry stage.
#include "pipeline/vertex.glsl"

#ifdef GEOMETRY
out Deformed { Vertex vertex; } deformed;
#else
#define EMITS
#endif
#include "pipeline/emit.glsl"

void deform(Corner corner) {
    Stencil s = stencil_at(corner, false);
    #pragma each arrange(s)
    #pragma each advance(s)
#ifndef SHARDS
    #pragma each duplicate(s)
#endif
    Vertex vertex = vertex_of(s, corner.uv + (s.at.uv - corner.shared_uv), corner.uv2, corner.color);
#ifdef GEOMETRY
    deformed.vertex = vertex;
#elif defined(PROBE)
    emit(s);
#else
    emit(vertex);
#endif
}
