// The effects' code, and what the last stage before the rasteriser hands on: to the fragment stage, or to Python.
uniform int instance;  // which copy or prop this is

#pragma effects
#if defined(EMITS) && (defined(PROJECTS) || !defined(FEEDBACK))
#include "pipeline/deform/project.glsl"
#endif

#if defined(EMITS) && defined(FEEDBACK)
out vec4 feedback_position;
out vec4 feedback_answer;
#ifdef INSPECTED
out vec4 feedback_normal;  // with INSPECTED; w is negative where the object is turned inside out
out vec4 feedback_data;  // with INSPECTED
#endif

void emit(Jacobian s) {
    vec4 found = vec4(0);
    if (stop == 1000) to_space(s, WORLD);
    #pragma each query(s, found)
#ifdef PROJECTS
    Vertex vertex = vertex_of(s, s.at.uv, s.at.uv, vec4(1) AND_TANGENT(vec4(0)));
    found = clip_position(vertex);
#endif
    feedback_position = vec4(s.at.position, s.clip);
    feedback_answer = found;
#ifdef INSPECTED
    feedback_normal = vec4(transform_normal(s, s.normal), determinant(jacobian_matrix(s)) * s.handedness);
    feedback_data = s.data[0];
#endif
}
#elif defined(EMITS)
uniform float view_near;

out vec3 f_position;
out vec4 f_view;  // toward the camera, and the distance as ssao.frag has it
out vec3 f_normal;
out vec3 f_rest;
out vec2 f_uv;
out vec2 f_uv2;
out vec4 f_color;
out vec4 f_data[DATA];
#ifdef TANGENTS
out vec4 f_tangent;
#endif
#ifdef PEELS
out vec2 f_depth;  // z and w in clip space
#endif
#ifdef PIECES
uniform int piece_side;  // 1 or -1 draws only the pieces of that handedness, and 0 all
flat out ivec2 f_piece;  // its row and its handedness
#endif
#ifdef PIECE_TINT
flat out vec4 f_tint;
#endif

void pass_uniforms() {}  // gpu/gl/quick_uniforms.py may fill it

void emit(Vertex vertex) {
    pass_uniforms();
    project(vertex);
#ifdef PIECES
    if (float(piece_side) * handedness < 0.0) gl_Position = vec4(2, 2, 2, 1);
    f_piece = ivec2(piece_row, handedness);
#endif
#ifdef PIECE_TINT
    f_tint = piece_column(PIECE_TINT);
#endif
    f_position = vertex.position;
    vec3 to_camera = (camera.position - vertex.position) / camera.focus;
    f_view = vec4(camera.perspective ? to_camera : camera.back, dot(to_camera, camera.back) - view_near / camera.focus);
    f_normal = vertex.normal;
    f_rest = vertex.rest;
    f_uv = vertex.uv;
    f_uv2 = vertex.uv2;
    f_color = vertex.color;
#ifdef TANGENTS
    f_tangent = vertex.tangent;
#endif
#ifdef PEELS
    f_depth = gl_Position.zw;
#endif
    for (int i = 0; i < DATA; i++) f_data[i] = vertex.data[i];
}
#endif
