// Metallic-roughness shading, in linear light. A light of intensity 1 makes a surface that faces it show its colour.
#include "lib/color.glsl"
#include "lib/camera.glsl"
#include "lib/surface.glsl"
#include "lib/lights.glsl"
#include "lib/surroundings.glsl"

uniform float exposure;

// How much of light `i` gets past the casters.
float unshadowed(int i, Surface surface, vec3 normal, float chance, float skin);

// GGX with Smith's masking, times pi and the cosine. A wide source makes even a mirror's highlight wide.
float highlight(vec3 n, vec3 v, vec3 l, float roughness, float spread) {
    float a2 = square(square(roughness)) + square(0.3 * spread) + 1e-4;
    float nl = sat(dot(n, l)), nv = max(dot(n, v), 1e-3), nh = sat(dot(n, unit(v + l)));
    float masking = nl * sqrt(nv * nv * (1.0 - a2) + a2) + nv * sqrt(nl * nl * (1.0 - a2) + a2);
    return a2 / square(nh * nh * (a2 - 1.0) + 1.0) * 0.5 / max(masking, 1e-4) * nl;
}

// `smooth_normal` is the normal before any normal map.
vec3 lit(Surface surface, vec3 smooth_normal, float chance, float skin) {
    vec3 n = surface.normal, v = toward_camera(surface.position);
    float nv = sat(dot(n, v)), roughness = clamp(surface.roughness, 0.04, 1.0), metallic = sat(surface.metallic);
    vec3 matt = surface.color * (1.0 - metallic), mirror = mix(vec3(0.04), surface.color, metallic);

    float grazing = square(square(1.0 - nv)) * (1.0 - nv) * square(1.0 - roughness);
    vec3 shine = mix(mirror, vec3(1), grazing) * (1.0 - 0.25 * roughness * roughness);
    vec3 bounce = normalize(mix(reflect(-v, n), n, roughness * roughness * 0.7));
    // Light that is kept out of a crevice comes back tinted by its walls.
    vec3 open = surface.occlusion / (1.0 - 0.55 * sat(surface.color) * (1.0 - surface.occlusion));
    vec3 around = mix(ambient(n), ambient(-n), 0.5 * surface.translucency);
    vec3 color = (matt * around * (1.0 - grazing) + shine * reflected(bounce, roughness)) * open;
#ifdef LIGHTS
    for (int i = 0; i < LIGHTS; i++) {
        Light light = light_at(i, surface.position);
        float nl = dot(n, light.toward), wrap = 0.6 * light.spread;
        // The source has a width, so the edge of the lit side is soft.
        float diffuse = nl > wrap ? nl : square(max(nl + wrap, 0.0)) / (4.0 * wrap + 1e-6);
        float glance = 1.0 - sat(dot(v, unit(v + light.toward)));
        vec3 fresnel = mix(mirror, vec3(1), square(square(glance)) * glance);
        vec3 response = matt * diffuse + fresnel * highlight(n, v, light.toward, roughness, light.spread);
        float through = sat(0.3 - nl) * 0.75 + 0.9 * square(square(sat(-dot(v, light.toward))));
        response += matt * surface.translucency * through * vec3(1.15, 1.1, 0.6);
        color += light.color * response * unshadowed(i, surface, smooth_normal, chance, skin) * mix(open, vec3(1), 0.6);
    }
#endif
    return color * exposure;
}

// A card shows its own colours when it is flat on to the camera, and is darker by how much less light it gets.
vec3 lit_card(Surface surface, float chance) {
    vec3 n = surface.normal;
    vec2 light = vec2(luminance(ambient(n)) * surface.occlusion, luminance(ambient(camera.back)));
#ifdef LIGHTS
    for (int i = 0; i < LIGHTS; i++) {
        Light source = light_at(i, surface.position);
        vec2 facing = sat(vec2(dot(n, source.toward), dot(camera.back, source.toward)));
        light += luminance(source.color) * facing * vec2(unshadowed(i, surface, n, chance, 0.0), 1);
    }
#endif
    light += 0.25 * light.y + 0.02;
    return surface.color * min(light.x / light.y, 1.0) * exposure;
}
