// Lays a canvas over a finished frame.
#include "pipeline/passes/compose/canvas.glsl"

uniform sampler2D finished;
out vec4 result;

void main() {
    result = laid_over(canvas_here(), texelFetch(finished, ivec2(gl_FragCoord.xy), 0));
}
