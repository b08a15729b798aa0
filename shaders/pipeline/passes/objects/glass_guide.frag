// Begins the guide of pipeline/surface/guide.glsl with the distances of the opaque surfaces.
#include "pipeline/surface/guide.glsl"
#include "pipeline/passes/objects/scene.glsl"

uniform SceneSampler depth_buffer;
uniform vec3 view_depth;  // distance = (x + y * depth) / (1 + z * depth)
out vec4 guide;

void main() {
    float depth = sample_of(depth_buffer, ivec2(gl_FragCoord.xy), 0).r;
    guide = EMPTY_GUIDE;
    if (depth < 1.0) guide.w = (view_depth.x + view_depth.y * depth) / (1.0 + view_depth.z * depth);
}
