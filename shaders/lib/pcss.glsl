// Percentage-closer soft shadows (PCSS) from an atlas of shadow maps: a search for blockers sets the width of the
// filter. Fernando 2005, "Percentage-Closer Soft Shadows". Samples lie on a spiral that turns by the golden angle.
// A light has several maps as cascades, or as the faces of a cube.
#include "lib/math.glsl"

const mat2 GOLDEN_ANGLE = mat2(-0.737369, 0.675490, -0.675490, -0.737369);

#ifdef SHADOW_MAPS
uniform sampler2D shadow_atlas;
uniform mat4 shadow_from_world[SHADOW_MAPS];  // xy / w runs from -1 to 1 over the map; z is the distance along its axis
uniform vec4 shadow_tile[SHADOW_MAPS];        // centre and half size in the atlas; a texel's width in the world at w = 1
uniform vec3 shadow_depth[SHADOW_MAPS];       // distance = (x + y * depth) / (1 + z * depth)
uniform float shadow_reach;                   // the gap from a caster at which a shadow is at its softest

struct ShadowMap {
    mat4 from_world;
    vec4 tile;
    vec3 depth;
};

vec4 to_shadow_map(mat4 from_world, vec4 place) {
#ifdef LIGHT_TYPES
    return from_world * place;
#else
    return vec4((from_world * place).xyz, place.w);  // suns have no perspective, and saying so spares the divisions
#endif
}

// How far in front of `at` the nearest caster is, in each of four texels; negative where there is none.
vec4 blocker_gaps(ShadowMap map, vec4 at) {
#ifdef LIGHT_TYPES
    vec2 uv = map.tile.xy + clamp(at.xy / at.w, -0.994, 0.994) * map.tile.z;
#else
    vec2 uv = map.tile.xy + clamp(at.xy, -0.994, 0.994) * map.tile.z;
#endif
#ifdef STIPPLED
    vec4 depths = textureGather(shadow_atlas, uv);  // any 2 by 2 block has a translucent caster's share; see depth.frag
#else
    vec4 depths = textureLod(shadow_atlas, uv, 0.0).rrrr;
#endif
    vec4 distances = map.depth.x + map.depth.y * depths;
#ifdef LIGHT_TYPES
    distances /= 1.0 + map.depth.z * depths;
#endif
    return mix(at.z - distances, vec4(-1e9 * map.tile.w), equal(depths, vec4(1)));
}

// The finest of a light's maps that holds `position`. `edge` is 1 at that map's border, and 1e30 behind a lamp.
// `toward` points at the light, which picks the face of a cube.
ShadowMap shadow_map_at(int first, int count, vec3 position, vec3 toward, out float edge) {
    if (count == 6) {
        vec3 size = abs(toward);
        int axis = size.x >= max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
        first += axis + (toward[axis] < 0.0 ? 3 : 0);
        count = 1;
    }
    ShadowMap map = ShadowMap(shadow_from_world[first], shadow_tile[first], shadow_depth[first]);
    edge = 1e30;
    for (int i = count - 1; i >= 0; i--) {
        vec4 at = to_shadow_map(shadow_from_world[first + i], vec4(position, 1));
        float off = at.w > 0.0 ? max(abs(at.x), abs(at.y)) / at.w : 1e30;
        if (off < 0.9 || off < edge) {
            map = ShadowMap(shadow_from_world[first + i], shadow_tile[first + i], shadow_depth[first + i]);
            edge = off;
        }
    }
    return map;
}

// x is the share of the light that arrives, y the width of the penumbra.
// `spread` is the tangent of the source's half width, and `sample_noise`, from 0 to 1, picks the pattern of samples.
// Casters nearer than `shadow_bias` do not count.
vec2 pcss(int first, int count, vec3 position, vec3 normal, vec3 toward, float spread, float sample_noise, float shadow_bias) {
    float edge;
    ShadowMap map = shadow_map_at(first, count, position, toward, edge);
    float facing = dot(normal, toward);
    float texel = map.tile.w * abs(to_shadow_map(map.from_world, vec4(position, 1)).w);
    vec4 at = to_shadow_map(map.from_world, vec4(position + normal * texel * 1.5, 1));
    at.z -= shadow_bias + texel * (1.0 + 1.5 * (1.0 - facing));
    // Samples lie on the surface's own plane, or a wide penumbra would find the surface itself.
    vec3 x = across(toward), y = cross(toward, x);
    x -= toward * dot(x, normal) / max(facing, 0.08);
    y -= toward * dot(y, normal) / max(facing, 0.08);
    mat2x4 plane = mat2x4(to_shadow_map(map.from_world, vec4(x, 0)), to_shadow_map(map.from_world, vec4(y, 0)));
    vec2 heading = vec2(cos(TAU * sample_noise), sin(TAU * sample_noise));

    float radius = 1.25 * texel + spread * shadow_bias;
#ifdef SEARCH_TAPS
    float widest = radius + spread * shadow_reach;
    vec2 found = vec2(0);
    for (int i = 0; i < SEARCH_TAPS; i++) {
        float share = (float(i) + sample_noise) / float(SEARCH_TAPS), away = widest * share * (0.4 + 0.6 * share);
        vec4 four = blocker_gaps(map, at + plane * (heading * away));
        float ahead = max(max(four.x, four.y), max(four.z, four.w));
        // A caster counts only if its penumbra gets this far. The near ones count most.
        float weight = ahead > 0.0 && spread * ahead + 2.0 * radius > 0.7 * away ? 1.1 - share : 0.0;
        found += weight * vec2(ahead, 1);
        heading = GOLDEN_ANGLE * heading;
    }
    radius = min(radius + spread * found.x / max(found.y, 1e-6), widest);
#endif
    float blocked = 0.0, softness = 1.0 / (0.2 * radius + 0.5 * texel);
    for (int i = 0; i < FILTER_TAPS; i++) {
        float share = (float(i) + sample_noise) / float(FILTER_TAPS);
        // More samples near the middle than an even disc has: the edge then fades out like a real source's.
        float away = radius * sqrt(share) * (0.8 + 0.35 * share * share);
        vec4 four = clamp(blocker_gaps(map, at + plane * (heading * away)) * softness, 0.0, 1.0);
#ifdef STIPPLED
        blocked += dot(four, vec4(0.25));
#else
        blocked += four.x;
#endif
        heading = GOLDEN_ANGLE * heading;
    }
    return vec2(1.0 - blocked / float(FILTER_TAPS) * step(edge, 1e29), radius);
}
#endif
