// A coarse copy of the scene's colour before any strips are drawn, for pipeline/growth/occlusion.glsl.
#include "lib/color.glsl"
#include "pipeline/passes/objects/scene.glsl"

in vec2 at;
out vec4 result;

uniform vec2 scene_size;

void main() {
    ivec2 pixel = ivec2((at * 0.5 + 0.5) * scene_size);
    vec4 color = in_scene_rect(pixel) ? scene_sample(pixel, 0) : vec4(0);
    result = vec4(srgb_from_linear(color.rgb), color.a);
}
