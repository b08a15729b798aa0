// The light, tinted shadows of glass. They come from an atlas in the layout of the shadow maps, which holds the share
// of each colour that the glass takes, and how near to the light the first glass is. Both can be blurred beforehand,
// so the penumbra has no noise. After Dachsbacher and Stamminger 2003, "Translucent Shadow Maps".
#include "lib/pcss.glsl"
#include "lib/blur.glsl"

#if defined(SHADOW_MAPS) && defined(GLASS_SHADOWS)
uniform sampler2D shadow_glass;  // a blur pyramid

// How far in front of `distance_` the glass of a blurred texel is, as a share of the map's range of distances.
float gap_to_glass(vec4 texel, float distance_, vec2 range) {
    return (distance_ - range.y) / (range.y - range.x) + texel.a / max(dot(texel.rgb, vec3(1.0 / 3.0)), 1e-4);
}

// The share of each colour of a light that gets through the glass. The arguments are as those of `pcss`.
vec3 through_glass(int first, int count, vec3 position, vec3 toward, float spread) {
    float edge;
    ShadowMap map = shadow_map_at(first, count, position, toward, edge);
    vec4 at = to_shadow_map(map.from_world, vec4(position, 1));
    vec2 range = vec2(map.depth.x, (map.depth.x + map.depth.y) / (1.0 + map.depth.z));
    vec2 place = at.xy / max(at.w, 1e-20), uv = map.tile.xy + clamp(place, -0.99, 0.99) * map.tile.z;
    // A texel of this atlas is two of the shadow map's. The widest blur stays clear of most of the next tile.
    float half_side = float(textureSize(shadow_glass, 0).x) * map.tile.z;
    float blur_of_gap = 0.5 * spread / max(2.0 * map.tile.w * at.w, 1e-20), widest = min(blur_of_gap * shadow_reach, 0.15 * half_side);
    float gap = gap_to_glass(textureLod(shadow_glass, uv, floor(log2(max(widest, 1.0)) + 0.5)), at.z, range);
    float sigma = max(min(blur_of_gap * gap * (range.y - range.x), widest), 0.7);
    vec4 taken = wide_gaussian_blur(shadow_glass, uv, sigma);
    float beyond = max(max(abs(place.x), abs(place.y)) - 1.0, 0.0) * half_side / sigma;
    float behind = smoothstep(-0.01, 0.0, gap_to_glass(taken, at.z, range));
    return 1.0 - sat(taken.rgb) * (edge < 1e29 ? behind * exp(-beyond * (1.0 + 0.5 * beyond)) : 0.0);
}
#endif
