// The first step of depth of field: the objects' colours after the MSAA resolve, and each pixel's circle of confusion.
#include "pipeline/passes/objects/scene.glsl"
#include "pipeline/passes/defocus/grid.glsl"
#include "lib/lens.glsl"

uniform sampler2D depth;
layout(location = 0) out vec4 color;
layout(location = 1) out vec4 coc;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    color = in_scene_rect(pixel) ? resolved_scene(pixel) : vec4(0);
    float away = texelFetch(depth, pixel, 0).r;
    // What is too faint to have a depth, such as the rim of a glow, is left sharp.
    coc = vec4(color == vec4(0) ? NOTHING : away < 1e29 ? circle_of_confusion(away) : 0.0);
}
