// Makes each root a strip. With CULLS it begins at the first triangle that is likely to show.
#include "pipeline/growth/grow.glsl"

layout(points) in;
layout(triangle_strip, max_vertices = STRIP_VERTICES) out;
in Rooted { Root root; } rooted[];

#ifndef DEPTH_ONLY
out vec4 f_color;
#ifdef OVERBRIGHT
out vec4 f_overbright;
#endif
#endif

void emit_vertex(StripVertex vertex) {
    gl_Position = vertex.position;
#ifdef CLIPS
    gl_ClipDistance[0] = vertex.clip_distances.x;
    gl_ClipDistance[1] = vertex.clip_distances.y;
#endif
#ifndef DEPTH_ONLY
    f_color = vertex.color;
#ifdef OVERBRIGHT
    f_overbright = vertex.overbright;
#endif
#endif
    EmitVertex();
}

int strip_length = 0;

#ifndef CULLS
void add_to_strip(StripVertex vertex) {
    if (strip_length++ < STRIP_VERTICES) emit_vertex(vertex);
}

void end_strip() {}
#else
#include "pipeline/growth/occlusion.glsl"

// The last two vertices wait here, because it takes a third to tell whether they are needed.
StripVertex older = StripVertex(vec4(0), vec2(0), vec4(0), vec4(0)), newer = StripVertex(vec4(0), vec2(0), vec4(0), vec4(0));
bool has_begun = false;

void add_to_strip(StripVertex vertex) {
    if (strip_length++ >= STRIP_VERTICES) return;
    has_begun = has_begun || (strip_length > 2 && may_show(older.position, newer.position, vertex.position, older.color.rgb));
    if (has_begun) emit_vertex(older);
    older = newer;
    newer = vertex;
}

void end_strip() {
    if (!has_begun) return;
    emit_vertex(older);
    emit_vertex(newer);
}
#endif

void main() {
    grow_strip(rooted[0].root);
    end_strip();
}
