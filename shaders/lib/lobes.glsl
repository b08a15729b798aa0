// The terms that glTF's material extensions add to the BRDF of lib/brdf.glsl, whose names they share.
#include "lib/brdf.glsl"

// What an interface reflects head on, from the ratio of the indices of refraction on its two sides.
float f0_from_ior(float ior) { return square((ior - 1.0) / (ior + 1.0)); }

// GGX stretched along a tangent. `h` is the half vector in the frame (tangent, bitangent, normal).
// Burley 2012, "Physically-Based Shading at Disney".
float D_GGXAnisotropic(vec3 h, vec2 alpha) {
    vec3 stretched = vec3(h.xy / alpha, h.z);
    return 1.0 / (PI * alpha.x * alpha.y * square(dot(stretched, stretched)) + 1e-12);
}

// Its masking and shadowing, divided by 4 NoL NoV. `v` and `l` are in the same frame.
// Heitz 2014, "Understanding the Masking-Shadowing Function in Microfacet-Based BRDFs".
float V_SmithGGXAnisotropic(vec3 v, vec3 l, vec2 alpha) {
    return 0.5 / max(sat(l.z) * length(vec3(v.xy * alpha, v.z)) + sat(v.z) * length(vec3(l.xy * alpha, l.z)), 1e-4);
}

// A normal that reflects the surroundings in streaks along `tangent`, as KHR_materials_anisotropy suggests after
// McAuley 2015, "Rendering the World of Far Cry 4".
vec3 anisotropic_normal(vec3 n, vec3 v, vec3 tangent, float anisotropy, float roughness) {
    vec3 groove = cross(n, tangent), facing = unit(v - groove * dot(v, groove));
    return unit(mix(facing, n, square(square(1.0 - anisotropy * (1.0 - roughness)))));
}

// The "Charlie" distribution of the fibres of cloth.
// Estevez and Kulla 2017, "Production Friendly Microfacet Sheen BRDF".
float D_Charlie(float NoH, float alpha) {
    return (2.0 + 1.0 / alpha) * pow(max(1.0 - NoH * NoH, 1e-6), 0.5 / alpha) / TAU;
}

// The same paper's fit to how much fibres hide one another from one direction.
float charlie_lambda(float cosine, float alpha) {
    float t = square(1.0 - alpha);
    vec2 x = vec2(max(min(cosine, 1.0 - cosine), 1e-6), 0.5);
    vec2 curve = mix(21.5473, 25.3245, t) / (1.0 + mix(3.82987, 3.32435, t) * pow(x, vec2(mix(0.19823, 0.16801, t))))
        + mix(-1.9776, -1.27393, t) * x + mix(-4.32054, -4.85967, t);
    return exp(cosine < 0.5 ? curve.x : 2.0 * curve.y - curve.x);
}

float V_Charlie(float NoV, float NoL, float alpha) {
    return 1.0 / max((1.0 + charlie_lambda(NoV, alpha) + charlie_lambda(NoL, alpha)) * 4.0 * NoV * NoL, 1.0);
}

// The share of light from all around that white sheen reflects: a fit of our own to the integral of those two terms.
float sheen_albedo(float NoV, float roughness) {
    float g = 1.0 - NoV, g2 = g * g;
    float rough = mix(-0.023 - 0.029 * g + 1.109 * g2, 0.17 + 0.478 * g - 0.137 * g2, roughness);
    return sat(roughness * rough + g2 * g2 * (0.428 - 0.13 * roughness));
}

// The colour of light that interferes with itself over a path difference in nanometres: the Fourier transform of the
// eye's three sensitivities, each fitted with Gaussians, from XYZ to linear sRGB.
vec3 interference_color(float path, vec3 shift) {
    const vec4 WEIGHT = vec4(5.4856, 4.4201, 5.2481, 0.9747) * 1e-4 / 1.0685;
    const vec4 FREQUENCY = vec4(1.681, 1.7953, 2.2084, 2.2399) * 1e-3;
    const vec4 VARIANCE = vec4(4.3278, 9.3046, 6.6121, 4.5282) * 1e-9;
    float phase = TAU * path;
    vec4 lobes = WEIGHT * sqrt(TAU * VARIANCE) * 1e7 * cos(FREQUENCY * phase + shift.xyzx) * exp(-phase * phase * VARIANCE);
    const mat3 RGB_FROM_XYZ = mat3(3.2405, -0.9693, 0.0556, -1.5371, 1.876, -0.204, -0.4985, 0.0416, 1.0572);
    return RGB_FROM_XYZ * vec3(lobes.x + lobes.w, lobes.yz);
}

// The reflectance of a thin film over a base that reflects `f0`: the first terms of Airy's sum.
// Belcour and Barla 2017, "A Practical Extension to Microfacet Theory for the Modeling of Varying Iridescence".
vec3 F_ThinFilm(vec3 f0, float NoV, float film_ior, float nanometres) {
    float inside = sqrt(sat(1.0 - (1.0 - NoV * NoV) / square(film_ior)));  // the cosine within the film
    vec3 root = sqrt(clamp(f0, 0.0, 0.9999)), base_ior = (1.0 + root) / (1.0 - root);
    vec3 contrast = (base_ior - film_ior) / (base_ior + film_ior);
    float top = min(mix(f0_from_ior(film_ior), 1.0, schlick_weight(NoV)), 0.9999), through = 1.0 - top;
    vec3 bottom = F_Schlick(contrast * contrast, inside), round_trip = clamp(top * bottom, 1e-5, 0.9999);
    vec3 emerging = through * through * bottom / (1.0 - round_trip), shift = PI * (1.0 + step(base_ior, vec3(film_ior)));
    vec3 reflectance = top + emerging, amplitude = emerging - through;
    for (int order = 1; order <= 2; order++) {
        amplitude *= sqrt(round_trip);
        reflectance += 2.0 * amplitude * interference_color(float(order) * 2.0 * film_ior * nanometres * inside, float(order) * shift);
    }
    return sat(reflectance);
}

// What is left of light after `way` through a volume that turns white into `color` over `distance_`: Beer's law.
vec3 beer_lambert(vec3 color, float distance_, float way) {
    return pow(clamp(color, 1e-6, 1.0), vec3(max(way, 0.0) / max(distance_, 1e-20)));
}
