// Writes the back faces of glass into the guide of guide.glsl, where they lie behind the layer that is being drawn.
#include "lib/math.glsl"
#include "pipeline/surface/guide.glsl"
#include "pipeline/passes/objects/scene.glsl"

uniform SceneSampler peel_depth;
in vec3 f_position;
in vec3 f_normal;
out vec4 guide;

void main() {
    guide = vec4(guide_from_normal(unit(f_normal)), view_distance(f_position), 0);
    float layer = sample_of(peel_depth, ivec2(gl_FragCoord.xy), 0).r, slope = fwidth(gl_FragCoord.z);
    if (layer < 1.0 && gl_FragCoord.z + slope < layer) discard;
}
