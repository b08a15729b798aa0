// How far the pixels of a tile must look for circles of confusion that reach them, in pixels: x among the blocks, and
// y among the pixels. It runs twice: for the tile's own circles, and then with SPREAD for its neighbours' too.
#include "pipeline/passes/defocus/grid.glsl"

uniform sampler2D source;
out vec4 result;

void main() {
    ivec2 tile = ivec2(gl_FragCoord.xy);
    vec2 reach = vec2(0);
#ifdef SPREAD
    for (int i = 0; i < 49; i++) {
        ivec2 offset = ivec2(i % 7, i / 7) - 3;
        vec2 other = texelFetch(source, clamp(tile + offset, block_rect.xy / TILE, (block_rect.zw - 1) / TILE), 0).xy;
        float gap = length(vec2(max(abs(offset) - 1, 0))) * float(TILE * block);
        reach = max(reach, other * step(gap, other));
    }
#else
    for (int i = 0; i < TILE * TILE; i++) {
        float coc = texelFetch(source, clamp(tile * TILE + ivec2(i % TILE, i / TILE), block_rect.xy, block_rect.zw - 1), 0).r;
        float share = coarse_share(coc);
        reach = max(reach, coc < 0.5 * NOTHING ? abs(coc) * vec2(share > 0.0, share < 1.0) : vec2(0));
    }
#endif
    result = vec4(reach, 0, 0);
}
