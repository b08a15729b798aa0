// One sample's share of a frame's objects.
#include "pipeline/passes/objects/scene.glsl"

uniform float weight;
out vec4 share;

void main() {
    float zero = prefetch_scene();
    share = weight * resolved_scene(ivec2(gl_FragCoord.xy)) + zero;
}
