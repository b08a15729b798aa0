// Makes each grain a flake that faces the camera. Its face is one vertex three times.
#define EMITS
#include "pipeline/deform/vertex.glsl"
#include "pipeline/deform/emit.glsl"

layout(triangles) in;
layout(triangle_strip, max_vertices = 4) out;
in Deformed { Vertex vertex; PIECE_ROW } deformed[];
in Moved { vec4 paint; vec4 look; } moved[];

out vec4 f_paint;
out vec2 f_glow_and_cutoff;

void emit_corner(vec3 offset) {
    Vertex vertex = deformed[0].vertex;
    vertex.position += offset;
    emit(vertex);
    f_paint = moved[0].paint;
    // Grains are opaque, so a translucent surface leaves that share of them.
    f_glow_and_cutoff = vec2(moved[0].look.y, mix(0.02, 0.98, moved[0].look.z));
    EmitVertex();
}

void main() {
    float size = moved[0].look.x, angle = TAU * moved[0].look.w;
    if (!(size > 0.0)) return;
    TAKE_PIECE(deformed[0]);
    vec2 turn = 0.7071 * size * vec2(cos(angle), sin(angle));
    // A mirrored object's front faces wind the other way.
    vec3 first = turn.x * camera.right + turn.y * camera.up, second = handedness * (turn.x * camera.up - turn.y * camera.right);
    // One triangle of the same area does for a grain that is too small to have a shape.
    bool is_speck = size < 2.5 * pixel_size(deformed[0].vertex.position);
    emit_corner(is_speck ? 1.24 * first : first);
    emit_corner(is_speck ? 1.074 * second - 0.62 * first : second);
    emit_corner(is_speck ? -1.074 * second - 0.62 * first : -second);
    if (!is_speck) emit_corner(-first);
}
