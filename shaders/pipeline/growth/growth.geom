// Makes each root a strip. With OCCLUSION_PROBES it begins at the first triangle that is likely to show.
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

#ifndef OCCLUSION_PROBES
void add_to_strip(StripVertex vertex) {
    if (strip_length++ < STRIP_VERTICES) emit_vertex(vertex);
}

void end_strip() {}
#else
#ifdef MSAA_SAMPLES
uniform sampler2DMS drawn_depth;
#else
uniform sampler2D drawn_depth;
#endif

const float LARGEST_CULLED = 200.0;  // in square pixels

// The last two vertices wait here, because it takes a third to tell whether they are needed.
StripVertex older = StripVertex(vec4(0), vec2(0), vec4(0), vec4(0)), newer = StripVertex(vec4(0), vec2(0), vec4(0), vec4(0));
bool has_begun = false;

// Tests a few points of a triangle against the depth of what has been drawn.
bool may_show(vec4 a, vec4 b, vec4 c) {
    vec3 size = vec3(camera.resolution, 1);
    vec3 first = (a.xyz / a.w * 0.5 + 0.5) * size, second = (b.xyz / b.w * 0.5 + 0.5) * size, last = (c.xyz / c.w * 0.5 + 0.5) * size;
    first -= last;
    second -= last;
    float area = 0.5 * abs(first.x * second.y - first.y * second.x);
    int open = 0;
    for (int i = 0; i < OCCLUSION_PROBES; i++) {
        float down = (float(i) + 0.5) / float(OCCLUSION_PROBES), aside = fract(0.5 + 0.618 * float(i));
        vec3 at = last + mix(first, second, aside) * down;
        ivec2 pixel = ivec2(clamp(at.xy, vec2(0), size.xy - 1.0));
#ifdef MSAA_SAMPLES
        open += int(texelFetch(drawn_depth, pixel, 0).r >= at.z);
#else
        open += int(texelFetch(drawn_depth, pixel, 0).r >= at.z);
#endif
    }
    return open > 0 || area > LARGEST_CULLED || min(a.w, min(b.w, c.w)) <= 0.0;
}

void add_to_strip(StripVertex vertex) {
    if (strip_length++ >= STRIP_VERTICES) return;
    has_begun = has_begun || (strip_length > 2 && may_show(older.position, newer.position, vertex.position));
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
