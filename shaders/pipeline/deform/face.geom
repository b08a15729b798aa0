// Whole triangles: for the `triangle` hook with the deformers after it, and for wireframes.
#define EMITS
#include "pipeline/deform/face.glsl"
#include "pipeline/deform/emit.glsl"

layout(triangles) in;
in Deformed { Vertex vertex; PIECE_ROW } deformed[];
#ifdef FEEDBACK
layout(points, max_vertices = 3) out;
#else
layout(triangle_strip, max_vertices = 3) out;
out vec3 f_corner;
#endif
#ifdef DERIVED
in Traced { vec4 paint; vec2 glow_and_cutoff; } traced[];  // see outline.vert
out vec4 f_paint;
out vec2 f_glow_and_cutoff;
#endif

void finish(Jacobian s, Vertex vertex, vec3 corner) {
#ifdef FEEDBACK
    emit(s);
#else
#ifdef TRIANGLE_HOOK
    #pragma each copy(s)
    vertex = vertex_of(s, s.at.uv, vertex.uv2, vertex.color);
#endif
    emit(vertex);
    f_corner = corner;
#endif
#ifdef DERIVED
    f_paint = corner.x * traced[0].paint + corner.y * traced[1].paint + corner.z * traced[2].paint;
    f_glow_and_cutoff = mat3x2(traced[0].glow_and_cutoff, traced[1].glow_and_cutoff, traced[2].glow_and_cutoff) * corner;
#endif
    EmitVertex();
}

void main() {
    TAKE_PIECE(deformed[0]);
    Jacobian a = jacobian_at(deformed[0].vertex), b = jacobian_at(deformed[1].vertex), c = jacobian_at(deformed[2].vertex);
    #pragma each deform_triangle(a, b, c)
    finish(a, deformed[0].vertex, vec3(1, 0, 0));
    finish(b, deformed[1].vertex, vec3(0, 1, 0));
    finish(c, deformed[2].vertex, vec3(0, 0, 1));
}
