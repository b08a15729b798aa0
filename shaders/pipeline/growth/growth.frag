#include "pipeline/late_depth_test.glsl"

#ifndef DEPTH_ONLY
in vec4 f_color;
layout(location = 0) out vec4 out_color;
#ifdef OVERBRIGHT
in vec4 f_overbright;
layout(location = 1) out vec4 out_overbright;
#endif
#endif

void main() {
    ask_for_late_depth_test();
#ifndef DEPTH_ONLY
    out_color = f_color;
#ifdef OVERBRIGHT
    out_overbright = max(f_overbright, 0.0);
#endif
#endif
}
