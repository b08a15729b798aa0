// The light that a surface reflects toward the camera: IBL plus the direct lights, in linear light.
// A light of intensity 1 makes a surface that faces it show its colour, so the BRDF is multiplied by pi.
#include "lib/brdf.glsl"
#include "lib/color.glsl"
#include "lib/camera.glsl"
#include "lib/surface.glsl"
#include "lib/lights.glsl"
#include "lib/ibl.glsl"

uniform float exposure;

// The share of light `i` that no caster blocks. The stage that includes this file defines it.
float light_visibility(int i, Surface surface, vec3 normal, float sample_noise, float shadow_bias);

// The inputs of the BRDF at one point, derived from its `Surface`.
struct Shading {
    vec3 n;
    vec3 v;  // toward the camera
    float NoV;
    float roughness;
    float metallic;
    vec3 albedo;  // the diffuse colour
    vec3 f0;      // the specular reflectance head on
};

Shading shading_of(Surface surface, vec3 v) {
#ifdef MATTE
    const float metallic = 0.0;
#else
    float metallic = sat(surface.metallic);
#endif
    vec3 albedo = surface.color * (1.0 - metallic), f0 = mix(vec3(DIELECTRIC_F0), surface.color, metallic);
    return Shading(surface.normal, v, sat(dot(surface.normal, v)), clamp(surface.roughness, 0.04, 1.0), metallic, albedo, f0);
}

vec3 image_based_light(Shading s, Surface surface) {
    vec3 diffuse = irradiance(s.n), direction = dominant_direction(s.n, s.v, s.roughness);
#ifdef MATTE
    vec3 specular = irradiance(direction);  // its reflection is too faint and too blurred for shapes to show
#else
    vec3 specular = mix(prefiltered_radiance(direction, s.roughness), diffuse, square(square(s.roughness)));
#endif
#if defined(SOFTBOXES) && !defined(PANORAMA) && !defined(MATTE)
    // The presets are dark between their soft boxes. This stands for metal that mirrors itself, and keeps gold warm.
    specular += diffuse * surface.color * (0.3 * s.metallic);
#endif
    float fresnel = environment_fresnel_weight(s.NoV, s.roughness);
    return s.albedo * diffuse * (1.0 - fresnel) + environment_brdf(s.f0, fresnel, s.roughness) * specular;
}

#ifdef LIGHTS
vec3 direct_light(Shading s, Surface surface, Light light) {
    float NoL = dot(s.n, light.toward), VoL = dot(s.v, light.toward);
    float to_half = inversesqrt(max(2.0 + 2.0 * VoL, 1e-6));  // 1 / |V + L|
    float NoH = sat((dot(s.n, s.v) + NoL) * to_half), VoH = sat((1.0 + VoL) * to_half);
    float alpha = widened_alpha(s.roughness, light.spread);
    float lobe = PI * D_GGX(NoH, alpha) * V_SmithGGXCorrelatedFast(s.NoV, sat(NoL), alpha) * sat(NoL);
    vec3 diffuse = wrapped_lambert(NoL, 0.6 * light.spread) + surface.translucency * leaf_transmission(NoL, VoL);
    return light.color * (s.albedo * diffuse + F_Schlick(s.f0, VoH) * lobe);
}
#endif

// `smooth_normal` is the normal before any normal map, and `v` points at the camera.
vec3 reflected_light(Surface surface, vec3 smooth_normal, vec3 v, float sample_noise, float shadow_bias) {
    Shading s = shading_of(surface, v);
    vec3 occlusion = multi_bounce_occlusion(surface.occlusion, surface.color);
    vec3 color = image_based_light(s, surface) * occlusion;
#ifdef LIGHTS
    for (int i = 0; i < LIGHTS; i++) {
        float visibility = light_visibility(i, surface, smooth_normal, sample_noise, shadow_bias);
        color += direct_light(s, surface, light_at(i, surface.position)) * visibility * mix(occlusion, vec3(1), 0.6);
    }
#endif
    return color * exposure;
}

// A card shows its own colours when it is flat on to the camera, and is darker by how much less light it gets.
vec3 card_light(Surface surface, float sample_noise) {
    vec3 n = surface.normal;
    vec2 light = vec2(luminance(irradiance(n)) * surface.occlusion, luminance(irradiance(camera.back)));
#ifdef LIGHTS
    for (int i = 0; i < LIGHTS; i++) {
        Light source = light_at(i, surface.position);
        vec2 facing = sat(vec2(dot(n, source.toward), dot(camera.back, source.toward)));
        light += luminance(source.color) * facing * vec2(light_visibility(i, surface, n, sample_noise, 0.0), 1);
    }
#endif
    light += 0.25 * light.y + 0.02;
    float shade = min(light.x / light.y, 1.0);
#ifdef BACKLIT
    shade = mix(shade, 1.0, smoothstep(0.3, 0.7, dot(n, camera.back)));
#endif
    return surface.color * shade * exposure;
}
