// From a finished frame, in sRGB with straight alpha, back to premultiplied linear light.
#include "lib/color.glsl"

uniform sampler2D finished;
out vec4 result;

void main() {
    vec4 color = texelFetch(finished, ivec2(gl_FragCoord.xy), 0);
    result = vec4(linear_from_srgb(color.rgb), 1) * color.a;
}
