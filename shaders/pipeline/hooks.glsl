// The glue for one effect on one object. `fx_` becomes a prefix of its own, and `fx_own_` is on the effect's names.
// A program takes the first section, and those others that its stage calls.

// -- always
uniform fx_own_Params fx_params;
uniform Bounds fx_bounds;
uniform vec2 fx_measured;

fx_own_Params fx_begin() {
#ifndef PIECES
    bounds = fx_bounds;
    measured = fx_measured;
#elif defined(fx_MEASURES)
    read_piece_measures(fx_MEASURES);
#if fx_SPACE == 2
    bounds = projected_bounds(bounds);
#endif
#else
    bounds = object.rest;
    measured = vec2(0);
#endif
    fx_own_Params params = fx_params;
    fx_SET_AUTOS
    fx_READ_PIECE_PARAMS
#ifdef fx_HAS_derive
    fx_own_derive(params);
#endif
    return params;
}

#if defined(fx_HAS_deform) && fx_SPACE != 2
void fx_deform(inout Jacobian s, fx_own_Params params) {
    fx_own_deform(s.at, params);
    fx_own_deform(s.x, params);
    fx_own_deform(s.y, params);
    fx_own_deform(s.z, params);
#ifdef fx_DATA
    s.data[fx_DATA] = s.at.data;
#endif
    finish_hook(s);
}
#endif

#ifdef FRAGMENT
Surface fx_seen(Surface surface) {
#ifdef fx_DATA
    surface.data = f_data[fx_DATA];
#endif
    return in_space(surface, fx_SPACE);
}
#endif

// -- deform_vertex: the deformers before any triangle hook
void fx_deform_vertex(inout Jacobian s) {
    if (stop <= fx_STEP) return;
    to_space(s, fx_SPACE);
    fx_deform(s, fx_begin());
}

// -- deform_triangle: a triangle hook, or a deformer after one
void fx_deform_triangle(inout Jacobian a, inout Jacobian b, inout Jacobian c) {
    if (stop <= fx_STEP) return;
    fx_own_Params params = fx_begin();
    to_space(a, fx_SPACE);
    to_space(b, fx_SPACE);
    to_space(c, fx_SPACE);
#ifdef fx_HAS_deform
    fx_deform(a, params);
    fx_deform(b, params);
    fx_deform(c, params);
#endif
#ifdef fx_HAS_triangle
    Triangle face = face_of(a, b, c, fx_STEP);
    mat3 before = frame_of(face);
    fx_own_triangle(face, params);
    mat3 turn = frame_of(face) * transpose(before);
#ifdef fx_DATA
    a.data[fx_DATA] += face.a.data;
    b.data[fx_DATA] += face.b.data;
    c.data[fx_DATA] += face.c.data;
#endif
    follow(a, face.a, turn);
    follow(b, face.b, turn);
    follow(c, face.c, turn);
#endif
}

// -- query: what Python asks about a point, or about the effect as a whole
void fx_query(inout Jacobian s, inout vec4 feedback_answer) {
    if (stop != fx_STEP) return;
    fx_own_Params params = fx_begin();
    to_space(s, fx_SPACE);
#ifdef fx_HAS_measure
    if (question == 0) feedback_answer.x = fx_own_measure(s.at, params);
#endif
#ifdef fx_HAS_cut
    Cuts cuts = Cuts(0.0, 0.0, 0.0, 1);
    fx_own_cut(s.at, cuts, params);
    if (question == 1) feedback_answer = vec4(cuts.value, cuts.first, cuts.spacing, cuts.count);
#endif
#ifdef fx_HAS_reach
    if (question == 2) feedback_answer.x = fx_own_reach(params);
#endif
#ifdef fx_PLAN
    if (question == 3) feedback_answer = fx_PLAN;
#endif
}

// -- project: a clip-space deformer
void fx_project(inout Point point, inout Vertex vertex) {
    point.data = vec4(0);
    point.clip = UNCLIPPED;
    fx_own_deform(point, fx_begin());
    vertex.clip = min(vertex.clip, point.clip);
#ifdef fx_DATA
    vertex.data[fx_DATA] = point.data;
#endif
}

// -- copy
void fx_copy(inout Jacobian s) {
    fx_own_Params params = fx_begin();
    to_space(s, fx_SPACE);
    fx_own_copy(s.at, instance, params);
    fx_own_copy(s.x, instance, params);
    fx_own_copy(s.y, instance, params);
    fx_own_copy(s.z, instance, params);
#ifdef fx_DATA
    s.data[fx_DATA] = s.at.data;
#endif
    finish_hook(s);
}

// -- place: a prop, whose primitive starts out in the effect's space
void fx_place(inout Jacobian s) {
    fx_own_Params params = fx_begin();
    s.space = fx_SPACE;
    fx_own_place(s.at, instance, params);
    fx_own_place(s.x, instance, params);
    fx_own_place(s.y, instance, params);
    fx_own_place(s.z, instance, params);
#ifdef fx_DATA
    s.data[fx_DATA] = s.at.data;
#endif
    finish_hook(s);
}

// -- shade
void fx_shade(inout Surface surface) {
    Surface seen = fx_seen(surface), before = seen;
    fx_own_shade(seen, fx_begin());
    surface = in_world(seen, before, surface, fx_SPACE);
}

// -- shade_copy
void fx_shade_copy(inout Surface surface) {
    Surface seen = fx_seen(surface), before = seen;
    fx_own_shade_copy(seen, instance, fx_begin());
    surface = in_world(seen, before, surface, fx_SPACE);
}

// -- shade_prop
void fx_shade_prop(inout Surface surface) {
    Surface seen = fx_seen(surface), before = seen;
    fx_own_shade_prop(seen, instance, fx_begin());
    surface = in_world(seen, before, surface, fx_SPACE);
}

// -- grow
void fx_grow(Root root, int most_segments) {
    fx_own_Params params = fx_begin();
    fx_SEGMENTS = min(fx_SEGMENTS, most_segments);
    fx_own_grow(root, params);
}

// -- move_grain
void fx_move_grain(inout Grain grain) { fx_own_move_grain(grain, fx_begin()); }

// -- trace_outline
void fx_trace_outline(inout Outline outline) { fx_own_trace_outline(outline, fx_begin()); }

// -- picture: an effect on the picture, which has no object and so goes without the first section
uniform fx_own_Params fx_params;

void fx_picture(vec2 uv, out vec4 color) {
    fx_own_Params params = fx_params;
#ifdef fx_HAS_derive
    fx_own_derive(params);
#endif
    color = fx_own_picture(uv, params);
}
