// The average of a frame's passes.
#include "pipeline/encode.glsl"

uniform sampler2D sum;
out vec4 result;

void main() {
    result = encoded(texelFetch(sum, ivec2(gl_FragCoord.xy), 0));
}
