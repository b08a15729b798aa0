// Hands on a vertex that growth.comp has made.
in vec4 position;
in uvec2 color;
out vec4 f_color;
#ifdef CLIPS
in vec2 clip_distances;
#endif
#ifdef OVERBRIGHT
in vec4 overbright;
out vec4 f_overbright;
#endif

void main() {
    gl_Position = position;
    f_color = vec4(unpackUnorm2x16(color.x), unpackUnorm2x16(color.y));
#ifdef CLIPS
    gl_ClipDistance[0] = clip_distances.x;
    gl_ClipDistance[1] = clip_distances.y;
#endif
#ifdef OVERBRIGHT
    f_overbright = overbright;
#endif
}
