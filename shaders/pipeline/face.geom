// Whole triangles: for the `triangle` hook with the deformers after it, and for wireframes.
#define EMITS
#include "pipeline/face.glsl"
#include "pipeline/emit.glsl"

layout(triangles) in;
in Deformed { Vertex vertex; } deformed[];
#ifdef PROBE
layout(points, max_vertices = 3) out;
#else
layout(triangle_strip, max_vertices = 3) out;
out vec3 f_corner;
#endif

void finish(Stencil s, Vertex vertex, vec3 corner) {
#ifdef PROBE
    emit(s);
#else
#ifdef SHARDS
    #pragma each duplicate(s)
    vertex = vertex_of(s, s.at.uv, vertex.uv2, vertex.color);
#endif
    emit(vertex);
    f_corner = corner;
#endif
    EmitVertex();
}

void main() {
    Stencil a = stencil_at(deformed[0].vertex), b = stencil_at(deformed[1].vertex), c = stencil_at(deformed[2].vertex);
    #pragma each shatter(a, b, c)
    finish(a, deformed[0].vertex, vec3(1, 0, 0));
    finish(b, deformed[1].vertex, vec3(0, 1, 0));
    finish(c, deformed[2].vertex, vec3(0, 0, 1));
}
