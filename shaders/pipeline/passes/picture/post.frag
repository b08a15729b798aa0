// Runs one effect on the picture.
#include "lib/picture.glsl"

#pragma effects

out vec4 out_color;

void main() {
    vec4 color = vec4(0);
    #pragma each picture(gl_FragCoord.xy / camera.resolution, color)
    // What is not a number would spread through a later blur.
    color = clamp(mix(color, vec4(0), isnan(color)), vec4(0), vec4(6e4, 6e4, 6e4, 1));
#ifdef OPAQUE
    color.a = 1.0;
#endif
    out_color = color;
}
