// The average of a frame's passes.
#include "pipeline/encode.glsl"

uniform sampler2D sum;
out vec4 result;

void main() {
    vec4 color = texelFetch(sum, ivec2(gl_FragCoord.xy), 0);
    result = encoded(color, 0.7 * step(0.999, color.a));
}
