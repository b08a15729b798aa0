// Takes one point of the surface through the deformers and the `move_grain` hook.
#include "pipeline/deform/face.glsl"
#include "pipeline/deform/derived.glsl"

#ifndef FEEDBACK
out Moved { vec4 paint; vec4 look; } moved;  // `look` is the size, the glow and two random numbers
#endif

void main() {
    MeshVertex corner = read_attributes();
    Jacobian s = jacobian_at(corner, false);
    #pragma each deform_vertex(s)
    Vertex vertex = vertex_of(s, corner.uv, corner.uv2, corner.color AND_TANGENT(corner.tangent));
#ifdef SHATTERS
    // To a `triangle` hook a grain is a tiny face of its own.
    Jacobian a = jacobian_at(vertex), b = a, c = a;
    vec3 side = across(vertex.normal) * jacobian_step.y;
    b.at.position += side;
    c.at.position += cross(vertex.normal, side) * handedness;
    place_neighbours(b, vertex.normal);
    place_neighbours(c, vertex.normal);
    #pragma each deform_triangle(a, b, c)
    vertex = vertex_of(a, corner.uv, corner.uv2, corner.color);
#endif

    vec4 own = random(ivec3(gl_VertexID, piece.index, 3));
    Grain grain = Grain(vertex.position, vertex.normal, vertex.rest, vertex.uv, own, hook_inputs.x * world_from_object_scale(), vec4(0), 0.0);
    #pragma each move_grain(grain)
    vertex.position = grain.position;
    vertex.normal = grain.normal;
    float size = vertex.clip >= 0.0 ? grain.size : 0.0;
#ifdef FEEDBACK
    report(vertex, size);
#else
    deformed.vertex = vertex;
    PASS_PIECE(deformed);
    moved.paint = grain.paint;
    moved.look = vec4(size, grain.glow, fract(own.xy * 977.0));
#endif
}
