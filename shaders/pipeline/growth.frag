#ifndef DEPTH_ONLY
in vec4 f_color;
layout(location = 0) out vec4 out_color;
#ifdef BLOOM
in vec4 f_glow;
layout(location = 1) out vec4 out_glow;
#endif
#endif

void main() {
#ifndef DEPTH_ONLY
    out_color = f_color;
#ifdef BLOOM
    out_glow = max(f_glow, 0.0);
#endif
#endif
}
