// The last step of depth of field: the small circles of confusion, gathered from pixels and joined with the large ones.
#include "pipeline/passes/defocus/grid.glsl"
#include "pipeline/passes/objects/scene.glsl"
#include "lib/color.glsl"

uniform sampler2D pixel_colors;
uniform sampler2D pixel_cocs;
uniform sampler2D block_cocs;
uniform sampler2D block_fronts;
uniform sampler2D block_wholes;
uniform sampler2D tile_reaches;
layout(location = 0) out vec4 result;
#ifdef GLOWS
layout(location = 1) out vec4 glow;  // the light above white, as the lens has spread it
#endif

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float coc = texelFetch(pixel_cocs, pixel, 0).r, coarse = coarse_share(coc), side = float(block);
    float reach = max(texelFetch(tile_reaches, pixel / (block * TILE), 0).y, coarse < 1.0 ? abs(coc) : 0.0);
    vec4 front, own;
    gather(pixel_colors, pixel_cocs, pixel, pixel_rect, 1.0, reach, front, own);

    // A bilateral upsample, so that a sharp thing neither leaks into the blur round it nor is covered from behind.
    // Its weights are a quadratic B-spline, since bilinear ones leave steps round a bright disc.
    vec2 at = gl_FragCoord.xy / side - 0.5, middle = floor(at + 0.5);
    vec4 veil = vec4(0), blurred = vec4(0);
    vec2 weights = vec2(0);
    for (int i = 0; i < 9; i++) {
        vec2 corner = middle + vec2(i % 3 - 1, i / 3 - 1), away = abs(corner - at);
        vec2 near = mix(0.75 - away * away, 0.5 * (1.5 - away) * (1.5 - away), step(0.5, away));
        ivec2 texel = clamp(ivec2(corner), block_rect.xy, block_rect.zw - 1);
        float other = texelFetch(block_cocs, texel, 0).r, share = coarse_share(other);
        vec2 weight = near.x * near.y * vec2(1.0 - in_front(coc / side, other / side), share);
        vec4 whole = texelFetch(block_wholes, texel, 0);
        veil += weight.x * mix(texelFetch(block_fronts, texel, 0), whole, share * in_front(other / side, coc / side));
        blurred += weight.y * whole;
        weights += weight;
    }
    veil /= max(weights.x, 1e-6);
    vec4 sharp = veil + (front + own * (1.0 - front.a)) * (1.0 - veil.a);
    blurred = (blurred + 1e-3 * sharp) / (weights.y + 1e-3);
    result = mix(sharp, front + blurred * (1.0 - front.a), coarse);
#ifdef GLOWS
    glow = vec4(result.rgb * sat(1.0 - 1.0 / max(largest(result.rgb), 1e-6)), 0);
    if (in_scene_rect(pixel)) glow += resolved_overbright(pixel) * (1.0 - coarse);
#endif
    result.rgb = largest(result.rgb) > 1.0 ? compress_highlights(result.rgb, 1.0) : result.rgb;
}
