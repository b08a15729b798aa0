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
float highlight(float nl, float nv, float nh, float roughness, float spread) {
    float alpha = sqrt(square(square(roughness)) + square(0.3 * spread) + 1e-4), a2 = alpha * alpha;
    float masking = mix(2.0 * nl * nv, nl + nv, alpha);
    return 0.5 * a2 * nl / (square(nh * nh * (a2 - 1.0) + 1.0) * max(masking, 1e-4));
}

// `smooth_normal` is the normal before any normal map, and `v` points at the camera.
vec3 lit(Surface surface, vec3 smooth_normal, vec3 v, float chance, float skin) {
    vec3 n = surface.normal;
    float nv = sat(dot(n, v)), roughness = clamp(surface.roughness, 0.04, 1.0);
#ifdef MATT
    const float metallic = 0.0;
#else
    float metallic = sat(surface.metallic);
#endif
    vec3 matt = surface.color * (1.0 - metallic), mirror = mix(vec3(0.04), surface.color, metallic);

    float grazing = square(square(1.0 - nv)) * (1.0 - nv) * square(1.0 - roughness);
    vec3 shine = mix(mirror, vec3(1), grazing) * (1.0 - 0.25 * roughness * roughness);
    vec3 bounce = normalize(mix(reflect(-v, n), n, roughness * roughness * 0.7));
    // Light that is kept out of a crevice comes back tinted by its walls.
    vec3 open = surface.occlusion * (1.0 + 0.8 * sat(surface.color) * (1.0 - surface.occlusion));
    vec3 around = ambient(n);
#ifdef MATT
    vec3 mirrored = ambient(bounce);  // its reflection is too faint and too blurred for shapes to show
#else
    vec3 mirrored = mix(reflected(bounce, roughness), around, square(square(roughness)));
#endif
#if defined(SOFTBOXES) && !defined(PANORAMA) && !defined(MATT)
    // The presets are dark between their soft boxes. This stands for metal that mirrors itself, and keeps gold warm.
    mirrored += around * surface.color * (0.3 * metallic);
#endif
    vec3 color = (matt * around * (1.0 - grazing) + shine * mirrored) * open;
#ifdef LIGHTS
    for (int i = 0; i < LIGHTS; i++) {
        Light light = light_at(i, surface.position);
        float nl = dot(n, light.toward), wrap = 0.6 * light.spread;
        // The source has a width, so the edge of the lit side is soft.
        float diffuse = nl > wrap ? nl : square(max(nl + wrap, 0.0)) / (4.0 * wrap + 1e-6);
        float vl = dot(v, light.toward), halfway = inversesqrt(max(2.0 + 2.0 * vl, 1e-6));
        float glance = 1.0 - sat((1.0 + vl) * halfway), nh = sat((dot(n, v) + nl) * halfway);
        vec3 fresnel = mix(mirror, vec3(1), square(square(glance)) * glance);
        vec3 response = matt * diffuse + fresnel * highlight(sat(nl), nv, nh, roughness, light.spread);
        float through = sat(0.3 - nl) * 0.75 + 0.9 * square(square(sat(-vl)));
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
