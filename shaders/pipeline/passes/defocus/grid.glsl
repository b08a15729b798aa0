// What the steps of depth of field share. Each point spreads over its circle of confusion (CoC). Small circles are
// gathered from the pixels, and large ones from blocks of pixels; a circle of a middling size is shared between the two.
// After Jimenez 2014, "Next Generation Post Processing in Call of Duty: Advanced Warfare".
#include "lib/math.glsl"

uniform int block;        // its side in pixels
uniform ivec4 pixel_rect; // the pixels that are worked on; reads are clamped to them
uniform ivec4 block_rect; // and likewise the blocks
uniform vec4 taps[TAPS];  // a quarter of a disc from the middle outward: the offset, its length, and the area it stands for

const float NOTHING = 1e4;  // in place of the CoC, where there is no object
const int TILE = 8;         // its side in blocks

// The share of a circle that the blocks take care of.
float coarse_share(float coc) { return smoothstep(0.8, 1.6, abs(coc) / float(block)); }

// 1 if a point is clearly in front of another, given their CoCs in texels.
float in_front(float coc, float other) { return sat(other - coc - 0.5); }

// Gathers the light that falls on one texel as two layers: `front` has what nearer things spread over it, and `own`
// its own surface with what shows through that surface's blurred edge. `texel_size` is in pixels, and `reach` in texels.
void gather(sampler2D colors, sampler2D cocs, ivec2 texel, ivec4 rect, float texel_size, float reach, out vec4 front, out vec4 own) {
    float coc = texelFetch(cocs, texel, 0).r / texel_size, radius = clamp(abs(coc), 0.5, max(reach, 0.5));
    float front_weight = 0.0, own_weight = 1.0;
    front = vec4(0);
    own = texelFetch(colors, texel, 0);
    // The test comes last because llvmpipe runs a loop's body once more after a test at its top has failed.
    int i = 0;
    do {
        vec4 tap = taps[i];
        tap.w *= float(tap.z < reach + 0.5);
        ivec2 offset = ivec2(tap.xy);
        for (int turn = 0; turn < 4; turn++) {
            ivec2 at = clamp(texel + offset, rect.xy, rect.zw - 1);
            vec4 color = texelFetch(colors, at, 0);
            float other = texelFetch(cocs, at, 0).r, share = texel_size > 1.0 ? coarse_share(other) : 1.0 - coarse_share(other);
            other /= texel_size;
            float nearer = in_front(other, coc), spread = max(abs(other), 0.5);
            float weight = nearer * share * tap.w * sat(spread - tap.z + 0.5) / (PI * (spread * spread + 1.0 / 12.0));
            front += weight * color;
            front_weight += weight;
            weight = (1.0 - nearer) * tap.w * sat(radius - tap.z + 0.5);
            own += weight * color;
            own_weight += weight;
            offset = ivec2(-offset.y, offset.x);
        }
    } while (++i < TAPS && taps[min(i, TAPS - 1)].z < reach + 0.5);
    front /= max(front_weight, 1.0);
    own /= own_weight;
}
