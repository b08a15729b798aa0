// The average colour of each block of pixels, and the circle of confusion of its nearest one.
#include "pipeline/passes/objects/scene.glsl"
#include "pipeline/passes/defocus/grid.glsl"

uniform sampler2D pixel_colors;
uniform sampler2D pixel_cocs;
layout(location = 0) out vec4 color;
layout(location = 1) out vec4 coc;

void main() {
    vec4 sum = vec4(0);
    float nearest = NOTHING;
    for (int y = 0; y < block; y++) {
        for (int x = 0; x < block; x++) {
            ivec2 pixel = clamp(ivec2(gl_FragCoord.xy) * block + ivec2(x, y), pixel_rect.xy, pixel_rect.zw - 1);
            vec4 own = texelFetch(pixel_colors, pixel, 0);
            float own_coc = texelFetch(pixel_cocs, pixel, 0).r;
            sum += own + vec4(lost_light(pixel, own.a) * coarse_share(own_coc), 0);
            nearest = min(nearest, own_coc);
        }
    }
    color = sum / float(block * block);
    coc = vec4(nearest);
}
