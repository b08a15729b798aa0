// A coarse copy of the scene's colour before any strips are drawn, for pipeline/growth/occlusion.glsl.
#include "lib/color.glsl"
#include "pipeline/passes/scene.glsl"

in vec2 at;
out vec4 result;

uniform vec2 scene_size;

void main() {
    vec4 color = sample_of(scene_color, ivec2((at * 0.5 + 0.5) * scene_size), 0);
    result = vec4(srgb_from_linear(color.rgb), color.a);
}
