// The light that a surface reflects toward the camera: IBL plus the direct lights, in linear light.
// A light of intensity 1 makes a surface that faces it show its colour, so the BRDF is multiplied by pi.
#include "lib/lobes.glsl"
#include "lib/color.glsl"
#include "lib/camera.glsl"
#include "lib/surface.glsl"
#include "lib/lights.glsl"
#include "lib/ibl.glsl"

uniform float exposure;

// The share of light `i` that no caster blocks. The stage that includes this file defines it.
float light_visibility(int i, Surface surface, vec3 normal, float sample_noise, float shadow_bias);

#if defined(SOFTBOXES) && !defined(PANORAMA)
#define PRESET_LIGHTS  // these are balanced by eye, so that a lit colour looks as it was written
uniform float metal_fill;  // see world/light_presets.py
uniform float dark_gloss;
#endif

// The inputs of the BRDF at one point, derived from its `Surface`.
struct Shading {
    vec3 n;
    vec3 v;  // toward the camera
    float NoV;
    float roughness;
    float metallic;
    vec3 albedo;       // the diffuse colour
    vec3 f0;           // the specular reflectance head on
    vec3 f90;          // and at a grazing angle
    vec3 reflectance;  // of light from all around
    vec3 energy;       // multiplies a highlight, for the light that bounces between microfacets
    float entering;    // the share of light from all around that is not reflected at the surface
};

Shading shading_of(Surface surface, vec3 v) {
    Shading s;
    s.n = surface.normal;
    s.v = v;
    s.NoV = sat(dot(s.n, v));
    s.roughness = clamp(surface.roughness, 0.04, 1.0);
#if defined(MATTE) || defined(DIELECTRIC)
    s.metallic = 0.0;
#else
    s.metallic = sat(surface.metallic);
#endif
    s.albedo = surface.color * (1.0 - s.metallic);
#ifdef TRANSMISSION
    s.albedo *= 1.0 - sat(surface.transmission);
#endif
#ifdef SPECULAR
    // KHR_materials_specular and KHR_materials_ior. An index of 1 is no interface at all, so it reflects at no angle.
    float head_on = f0_from_ior(max(surface.ior, 1.0)), grazing = sat(surface.specular) * sat(200.0 * head_on);
    vec3 dielectric = sat(head_on * surface.specular_color) * sat(surface.specular);
#else
    const float grazing = 1.0;
    const vec3 dielectric = vec3(DIELECTRIC_F0);
#endif
    s.f0 = mix(dielectric, surface.color, s.metallic);
    s.f90 = vec3(mix(grazing, 1.0, s.metallic));
    float fresnel = environment_fresnel_weight(s.NoV, s.roughness);
#ifndef PRESET_LIGHTS
    fresnel += rough_fresnel_weight(s.NoV, s.roughness);
#endif
    float reflected = mix(largest(dielectric), grazing, fresnel);
#ifdef IRIDESCENCE
    // The film's reflectance is found once, for the view, and stands for that toward every light.
    float filmed = sat(surface.iridescence) * sat(surface.iridescence_thickness);
    vec3 film = F_ThinFilm(s.f0, s.NoV, max(surface.iridescence_ior, 1.0), surface.iridescence_thickness);
    s.f0 = mix(s.f0, film, filmed);
    s.f90 = mix(s.f90, film, filmed);
    s.albedo *= 1.0 - filmed * sat(largest(film) - reflected);
#endif
    s.reflectance = mix(s.f0, s.f90, fresnel);
#ifdef MATTE
    vec3 kept = vec3(1.0 - 0.25 * square(s.roughness));  // near enough for so faint a reflection
    s.energy = vec3(1);
#else
    float rescattered = rescattered_share(s.NoV, square(s.roughness));
    vec3 kept = multiple_scattering(sat(s.reflectance), rescattered);
    s.energy = kept * (1.0 + rescattered);
#endif
    s.reflectance *= kept;
#if defined(PRESET_LIGHTS) && !defined(TRANSMISSION)
    s.entering = 1.0 - fresnel * grazing;
#else
    s.entering = 1.0 - reflected * kept.g;
#endif
    return s;
}

// The surroundings, as a surface of that roughness reflects them. `diffuse` is the irradiance at `n`.
vec3 mirrored_light(vec3 n, vec3 v, float roughness, vec3 diffuse) {
    return mix(prefiltered_radiance(dominant_direction(n, v, roughness), roughness), diffuse, square(square(roughness)));
}

#ifdef ANISOTROPY
// The columns are the direction of the stretch, the one across it, and the normal.
mat3 anisotropy_frame(Shading s, Surface surface) {
    vec3 bitangent = unit(cross(s.n, surface.anisotropy_direction));
    bitangent = bitangent == vec3(0) ? across(s.n) : bitangent;
    return mat3(cross(bitangent, s.n), bitangent, s.n);
}
#endif

vec3 image_based_light(Shading s, Surface surface) {
    vec3 diffuse = irradiance(s.n);
#if defined(MATTE) && defined(PRESET_LIGHTS)
    vec3 specular = diffuse;  // a preset's surroundings are so even that a reflection this faint needs no direction
#elif defined(MATTE)
    // Its reflection is too faint and too blurred for shapes to show.
    vec3 specular = irradiance(dominant_direction(s.n, s.v, s.roughness));
#elif defined(ANISOTROPY)
    vec3 bent = anisotropic_normal(s.n, s.v, anisotropy_frame(s, surface)[0], sat(surface.anisotropy), s.roughness);
    vec3 specular = mirrored_light(bent, s.v, s.roughness, diffuse);
#else
    vec3 specular = mirrored_light(s.n, s.v, s.roughness, diffuse);
#endif
#if defined(PRESET_LIGHTS) && !defined(MATTE)
    // The presets are dark between their soft boxes. This stands for metal that mirrors itself, and keeps gold warm.
    specular += diffuse * surface.color * (metal_fill * s.metallic);
#endif
#ifdef PRESET_LIGHTS
    // A photographer gives a black thing brighter reflectors than chrome or a coloured one could bear.
    specular *= mix(dark_gloss, 1.0, sat(5.0 * largest(s.albedo) + 4.0 * largest(s.reflectance - 0.04)));
#endif
    return s.albedo * diffuse * s.entering + s.reflectance * specular;
}

// Sheen and clearcoat lie over the rest. Each takes from it the share of light that it reflects itself, as in
// KHR_materials_sheen and KHR_materials_clearcoat.
float sheen_roughness_of(Surface surface) { return clamp(surface.sheen_roughness, 0.1, 1.0); }

float under_sheen(Shading s, Surface surface) {
    return 1.0 - largest(sat(surface.sheen)) * sheen_albedo(s.NoV, sheen_roughness_of(surface));
}

float coat_roughness_of(Surface surface) { return clamp(surface.clearcoat_roughness, 0.02, 1.0); }

float coat_reflectance(Surface surface, vec3 v) {
    float fresnel = environment_fresnel_weight(sat(dot(surface.clearcoat_normal, v)), coat_roughness_of(surface));
    return sat(surface.clearcoat) * mix(DIELECTRIC_F0, 1.0, fresnel);
}

// The share of the light from the base material that gets out through both.
float under_lobes(Shading s, Surface surface) {
    float share = 1.0;
#ifdef SHEEN
    share *= under_sheen(s, surface);
#endif
#ifdef CLEARCOAT
    share *= 1.0 - coat_reflectance(surface, s.v);
#endif
    return share;
}

vec3 image_based_light_of_lobes(Shading s, Surface surface) {
    vec3 color = image_based_light(s, surface);
#ifdef SHEEN
    // Fibres reflect what lies near the horizon, which the light on both sides of the normal stands for.
    vec3 around = 0.5 * (irradiance(unit(s.n + reflect(-s.v, s.n))) + irradiance(unit(s.n + s.v)));
    color = color * under_sheen(s, surface) + surface.sheen * sheen_albedo(s.NoV, sheen_roughness_of(surface)) * around;
#endif
#ifdef CLEARCOAT
    vec3 n = surface.clearcoat_normal;
    color = mix(color, mirrored_light(n, s.v, coat_roughness_of(surface), irradiance(n)), coat_reflectance(surface, s.v));
#endif
    return color;
}

#ifdef LIGHTS
// The Cook-Torrance lobe without its Fresnel term, times pi and the cosine.
float specular_lobe(float NoV, float NoL, float NoH, float alpha) {
    return PI * D_GGX(NoH, alpha) * V_SmithGGXCorrelatedFast(NoV, sat(NoL), alpha) * sat(NoL);
}

vec3 direct_light(Shading s, Surface surface, Light light) {
    float NoL = dot(s.n, light.toward), VoL = dot(s.v, light.toward);
    float to_half = inversesqrt(max(2.0 + 2.0 * VoL, 1e-6));  // 1 / |V + L|
    float NoH = sat((dot(s.n, s.v) + NoL) * to_half), VoH = sat((1.0 + VoL) * to_half);
    float alpha = widened_alpha(s.roughness, light.spread);
#ifdef ANISOTROPY
    mat3 frame = anisotropy_frame(s, surface);
    vec3 v = s.v * frame, l = light.toward * frame;
    vec2 alphas = vec2(mix(alpha, 1.0, square(sat(surface.anisotropy))), alpha);
    float lobe = PI * D_GGXAnisotropic((v + l) * to_half, alphas) * V_SmithGGXAnisotropic(v, l, alphas) * sat(NoL);
#else
    float lobe = specular_lobe(s.NoV, NoL, NoH, alpha);
#endif
    vec3 diffuse = wrapped_lambert(NoL, 0.6 * light.spread) + surface.translucency * leaf_transmission(NoL, VoL);
    vec3 color = s.albedo * diffuse + mix(s.f0, s.f90, schlick_weight(VoH)) * s.energy * lobe;
#ifdef SHEEN
    float fibres = square(sheen_roughness_of(surface));
    float sheen = PI * D_Charlie(NoH, fibres) * V_Charlie(s.NoV, sat(NoL), fibres) * sat(NoL);
    color = color * under_sheen(s, surface) + surface.sheen * sheen;
#endif
#ifdef CLEARCOAT
    vec2 coat = vec2(dot(surface.clearcoat_normal, s.v), dot(surface.clearcoat_normal, light.toward));
    float coat_alpha = widened_alpha(coat_roughness_of(surface), light.spread);
    float varnish = specular_lobe(sat(coat.x), coat.y, sat((coat.x + coat.y) * to_half), coat_alpha);
    color *= 1.0 - coat_reflectance(surface, s.v);
    color += sat(surface.clearcoat) * F_Schlick(vec3(DIELECTRIC_F0), VoH) * varnish;
#endif
    return light.color * color;
}
#endif

// `smooth_normal` is the normal before any normal map, and `v` points at the camera.
vec3 reflected_light(Surface surface, vec3 smooth_normal, vec3 v, float sample_noise, float shadow_bias) {
    Shading s = shading_of(surface, v);
    vec3 occlusion = multi_bounce_occlusion(surface.occlusion, surface.color);
    vec3 color = image_based_light_of_lobes(s, surface) * occlusion;
#ifdef LIGHTS
    for (int i = 0; i < LIGHTS; i++) {  // unrolled
        float visibility = light_visibility(i, surface, smooth_normal, sample_noise, shadow_bias);
        Light light = light_at(i, surface.position);
        light.color *= light_tint(i, light, surface.position);
        color += direct_light(s, surface, light) * visibility * mix(occlusion, vec3(1), 0.6);
    }
#endif
    return color * exposure;
}

// A card shows its own colours when it is flat on to the camera, and is darker by how much less light it gets.
vec3 card_light(Surface surface, float sample_noise) {
    vec3 n = surface.normal;
    vec2 light = vec2(luminance(irradiance(n)) * surface.occlusion, luminance(irradiance(camera.back)));
#ifdef LIGHTS
    for (int i = 0; i < LIGHTS; i++) {  // unrolled
        Light source = light_at(i, surface.position);
        vec2 facing = sat(vec2(dot(n, source.toward), dot(camera.back, source.toward)));
        float arrives = light_visibility(i, surface, n, sample_noise, 0.0);
#ifdef GLASS_SHADOWS
        arrives *= luminance(light_tint(i, source, surface.position));
#endif
        light += luminance(source.color) * facing * vec2(arrives, 1);
    }
#endif
    light += 0.25 * light.y + 0.02;
    float shade = min(light.x / light.y, 1.0);
#ifdef BACKLIT
    shade = mix(shade, 1.0, smoothstep(0.3, 0.7, dot(n, camera.back)));
#endif
    return surface.color * shade * exposure;
}
