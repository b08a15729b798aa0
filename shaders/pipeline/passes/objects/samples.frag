// Lays up to four MSAA samples of a target with one channel side by side, so that they can be read back.
#include "pipeline/passes/objects/scene.glsl"

uniform SceneSampler source;
out vec4 result;

void main() {
    for (int i = 0; i < 4; i++) result[i] = sample_of(source, ivec2(gl_FragCoord.xy), i).r;
}
