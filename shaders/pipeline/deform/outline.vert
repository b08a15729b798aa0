// Widens one point of an outline as the `trace_outline` hook asks, and takes it through the deformers.
#include "pipeline/deform/derived.glsl"

#ifdef GEOMETRY_STAGE
out Traced { vec4 paint; vec2 glow_and_cutoff; } traced;
#elif !defined(FEEDBACK)
out vec4 f_paint;
out vec2 f_glow_and_cutoff;
#endif

void main() {
    MeshVertex corner = read_attributes();
    Outline outline = Outline(corner.position, hook_inputs.x, hook_inputs.y, hook_inputs.z, abs(hook_inputs.w), vec4(0), 0.0);
    #pragma each trace_outline(outline)
    float width = max(outline.width, 0.0);
    corner.position += corner.normal * (0.5 * width * sign(hook_inputs.w));
    Jacobian s = jacobian_at(corner, false);
    #pragma each deform_vertex(s)
    Vertex vertex = vertex_of(s, corner.uv, corner.uv2, corner.color AND_TANGENT(corner.tangent));
    width *= world_from_object_scale();
#ifdef FEEDBACK
    report(vertex, 2.0 * width);
#else
    // It is lifted along the line of sight, so that it lies on top of the surface and stays in its place in the picture.
    // Each outline has a lift of its own, or two shapes would z-fight along the border that they share.
    vertex.position += (2.0 + fract(97.0 * hook_inputs.y / object.rest.size)) * width * toward_camera(vertex.position);
    vertex.normal = camera.back;
#ifdef GEOMETRY_STAGE
    deformed.vertex = vertex;
    PASS_PIECE(deformed);
    traced.paint = outline.paint;
    traced.glow_and_cutoff = vec2(outline.glow, 0.02);
#else
    emit(vertex);
    f_paint = outline.paint;
    f_glow_and_cutoff = vec2(outline.glow, 0.02);
#endif
#endif
}
