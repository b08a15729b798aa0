// Finishes the frame from its picture in linear light.
#include "pipeline/passes/picture/encode.glsl"

uniform sampler2D picture;
out vec4 result;

void main() {
    result = encoded(texelFetch(picture, ivec2(gl_FragCoord.xy), 0));
}
