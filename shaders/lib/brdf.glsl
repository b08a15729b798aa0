// The terms of the metallic-roughness BRDF. NoV, NoL, NoH and VoH are the cosines between the normal (N), the view
// (V), the light (L) and the half vector (H). `alpha` is the square of the roughness that users write.
#include "lib/math.glsl"

const float DIELECTRIC_F0 = 0.04;  // what a material with an index of refraction of 1.5 reflects head on

// The GGX distribution of microfacet normals.
// Walter et al. 2007, "Microfacet Models for Refraction through Rough Surfaces".
float D_GGX(float NoH, float alpha) {
    float a2 = alpha * alpha;
    return a2 / (PI * square(NoH * NoH * (a2 - 1.0) + 1.0));
}

// Smith's height-correlated masking and shadowing, divided by 4 NoL NoV, approximated without square roots.
// Hammon 2017, "PBR Diffuse Lighting for GGX+Smith Microsurfaces".
float V_SmithGGXCorrelatedFast(float NoV, float NoL, float alpha) {
    return 0.5 / max(mix(2.0 * NoL * NoV, NoL + NoV, alpha), 1e-4);
}

// How far the reflectance has risen from its head-on value toward 1.
// Schlick 1994, "An Inexpensive BRDF Model for Physically-based Rendering".
float schlick_weight(float cosine) { return square(square(1.0 - cosine)) * (1.0 - cosine); }

vec3 F_Schlick(vec3 f0, float VoH) { return mix(f0, vec3(1), schlick_weight(VoH)); }

// A wide source makes even a mirror's highlight wide, so its size is added to the roughness, as for the sphere lights
// of Karis 2013, "Real Shading in Unreal Engine 4". `spread` is the tangent of half its width; 0.3 is tuned by eye.
float widened_alpha(float roughness, float spread) {
    return sqrt(square(square(roughness)) + square(0.3 * spread) + 1e-4);
}

// Lambert's cosine with a soft terminator, for a source that is still partly visible `wrap` past the horizon.
// The parabola meets the cosine with the same slope.
float wrapped_lambert(float NoL, float wrap) {
    return NoL > wrap ? NoL : square(max(NoL + wrap, 0.0)) * (1.0 / (4.0 * wrap + 1e-6));
}

// The light that comes through a thin leaf from behind, strongest when looking toward the source. Tuned by eye.
vec3 leaf_transmission(float NoL, float VoL) {
    return (sat(0.3 - NoL) * 0.75 + 0.9 * square(square(sat(-VoL)))) * vec3(1.15, 1.1, 0.6);
}

// Schlick's weight for light from all around, which is the BRDF's half of the split-sum approximation of IBL
// (Karis 2013), as a fit of our own in place of a table. Rough surfaces brighten less at grazing angles.
float environment_fresnel_weight(float NoV, float roughness) { return schlick_weight(NoV) * square(1.0 - roughness); }

// What that fit leaves out: a half-rough surface brightens sooner, since some of its facets are seen at a slant.
float rough_fresnel_weight(float NoV, float roughness) { return 0.34 * roughness * (1.0 - roughness) * square(1.0 - NoV); }

// The light that strikes a second microfacet, for each unit that leaves after the first: 1 / E - 1, where E is the
// directional albedo of white GGX. It is a fit of our own to the integral of the D and V terms above.
float rescattered_share(float NoV, float alpha) {
    return alpha * max(2.256 - 2.593 * alpha + NoV * (alpha * (6.054 - 1.207 * NoV) - 2.338), 0.0);
}

// What is left of a reflectance after all those bounces, each of which is tinted again. White loses nothing.
// Fdez-Aguera 2019, "A Multiple-Scattering Microfacet Model for Real-Time Image-based Lighting".
vec3 multiple_scattering(vec3 reflectance, float rescattered) { return 1.0 / (1.0 + (1.0 - reflectance) * rescattered); }

// The peak of a rough lobe leans from the mirror direction toward the normal.
// Lagarde and de Rousiers 2014, "Moving Frostbite to Physically Based Rendering".
vec3 dominant_direction(vec3 n, vec3 v, float roughness) {
    return normalize(mix(reflect(-v, n), n, roughness * roughness * 0.7));
}

// Light that is kept out of a crevice comes back tinted by its walls. This is a simpler form of the multi-bounce
// occlusion of Jimenez et al. 2016, "Practical Realtime Strategies for Accurate Indirect Occlusion".
vec3 multi_bounce_occlusion(float occlusion, vec3 albedo) {
    return occlusion * (1.0 + 0.8 * sat(albedo) * (1.0 - occlusion));
}
