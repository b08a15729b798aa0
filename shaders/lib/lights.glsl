// Direct lights. Their number, types and shadow maps are fixed when the shader is compiled:
// LIGHT_TYPES has two bits for each light and LIGHT_MAPS three.
#include "lib/glass_shadow.glsl"

#ifdef LIGHTS
const int SUN = 0, POINT = 1, SPOT = 2;
uniform vec4 light_position[LIGHTS];   // w: the distance at which a lamp has its stated intensity
uniform vec4 light_direction[LIGHTS];  // toward the light; w: the cosine of half a spot's cone
uniform vec4 light_color[LIGHTS];      // w: the tangent of half the source's width

struct Light {
    vec3 toward;
    vec3 color;
    float spread;
};

Light light_at(int i, vec3 position) {
    Light light = Light(light_direction[i].xyz, light_color[i].rgb, light_color[i].w);
#ifdef LIGHT_TYPES
    int type = (LIGHT_TYPES >> 2 * i) & 3;
    if (type != SUN) {
        vec3 offset = (light_position[i].xyz - position) / light_position[i].w;
        light.toward = unit(offset);
        light.color /= dot(offset, offset) + 0.01;
    }
    float cone = light_direction[i].w;
    if (type == SPOT) light.color *= smoothstep(cone, mix(cone, 1.0, 0.4), dot(light.toward, light_direction[i].xyz));
#endif
    return light;
}

#ifdef SHADOW_MAPS
// The first of the shadow maps of light `i`, and how many it has.
ivec2 maps_of(int i) {
    int first = 0;
    for (int before = 0; before < i; before++) first += (LIGHT_MAPS >> 3 * before) & 7;
    return ivec2(first, (LIGHT_MAPS >> 3 * i) & 7);
}
#endif

// The share of each colour of light `i` that glass lets through. Glass itself has no texture unit left to ask with.
vec3 light_tint(int i, Light light, vec3 position) {
#if defined(SHADOW_MAPS) && defined(GLASS_SHADOWS) && !defined(TRANSMISSION)
    return through_glass(maps_of(i).x, maps_of(i).y, position, light.toward, light.spread);
#else
    return vec3(1);
#endif
}

// The visibility of light `i` and the width of its penumbra; see `pcss`.
vec2 light_shadow(int i, Light light, vec3 position, vec3 normal, float sample_noise, float shadow_bias) {
#ifdef SHADOW_MAPS
    ivec2 maps = maps_of(i);
    if (maps.y > 0) return pcss(maps.x, maps.y, position, normal, light.toward, light.spread, sample_noise, shadow_bias);
#endif
    return vec2(1, 0);
}
#endif
