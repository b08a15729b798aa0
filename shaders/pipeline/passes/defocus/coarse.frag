// The large circles of confusion, gathered from blocks of pixels.
#include "pipeline/passes/defocus/grid.glsl"

uniform sampler2D block_colors;
uniform sampler2D block_cocs;
uniform sampler2D tile_reaches;
layout(location = 0) out vec4 front;  // what nearer things spread over the block
layout(location = 1) out vec4 whole;  // that, over its own surface

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    float reach = texelFetch(tile_reaches, texel / TILE, 0).x / float(block);
    vec4 nearer, own;
    gather(block_colors, block_cocs, texel, block_rect, float(block), reach, nearer, own);
    front = nearer;
    whole = nearer + own * (1.0 - nearer.a);
}
