// A bilateral blur. Weights of 1 2 1 each way cancel the 2 by 2 pattern of samples. Texels of another surface are left out.
#include "pipeline/ssao_texel.glsl"

uniform sampler2D source;
uniform vec4 window;
uniform vec2 texel_size;
out uvec2 shade;

void main() {
    vec2 uv = gl_FragCoord.xy * texel_size;
    vec4 near[9];
    for (int i = 0; i < 9; i++) {
        near[i] = textureLod(source, clamp(uv + vec2(i % 3 - 1, i / 3 - 1) * texel_size, window.xy, window.zw), 0.0);
        near[i].w = near[i].w > 0.0 ? near[i].w : -100.0;
    }
    float depth = near[4].w;
    float slope = min(abs(near[3].w - depth), abs(near[5].w - depth)) + min(abs(near[1].w - depth), abs(near[7].w - depth));
    float strictness = 1.0 / (min(slope, 0.1 * abs(depth) + 0.02) * 2.0 + 0.004 + 0.002 * abs(depth));
    vec4 sum = vec4(0);
    for (int i = 0; i < 9; i++) {
        float weight = (i % 3 == 1 ? 2.0 : 1.0) * (i / 3 == 1 ? 2.0 : 1.0);
        sum += vec4(near[i].xyz, 1) * weight * clamp(2.0 - abs(near[i].w - depth) * strictness, 0.0, 1.0);
    }
    shade = depth > 0.0 ? packed_ssao(sum.xyz / sum.w, depth) : uvec2(0);
}
