// Image-based lighting (IBL), or light from all around: a graded dome with soft boxes in it, or the scene's own panorama.
#include "lib/math.glsl"
#include "lib/panorama.glsl"

uniform vec3 irradiance_sh[9];

#ifdef PANORAMA
uniform sampler2D panorama;  // each mip level is blurred for a greater roughness
uniform mat3 panorama_from_world;
uniform vec2 panorama_scale;  // intensity, and the last mip level
#endif

// What a white, matte surface with the normal `n` shows, from nine spherical harmonics.
// Ramamoorthi and Hanrahan 2001, "An Efficient Representation for Irradiance Environment Maps".
vec3 irradiance(vec3 n) {
#ifdef PANORAMA
    n = panorama_from_world * n;
#elif defined(EVEN_AMBIENT)
    return irradiance_sh[0];
#endif
    vec3 sum = irradiance_sh[0] + irradiance_sh[1] * n.x + irradiance_sh[2] * n.y + irradiance_sh[3] * n.z;
    sum += irradiance_sh[4] * (n.x * n.y) + irradiance_sh[5] * (n.y * n.z) + irradiance_sh[6] * (n.z * n.x);
    return max(sum + irradiance_sh[7] * (3.0 * n.y * n.y - 1.0) + irradiance_sh[8] * (n.x * n.x - n.z * n.z), 0.0);
}

// `prefiltered_radiance` is the light from `direction`, blurred as a surface of that roughness reflects it.
#if defined(PANORAMA)
vec3 prefiltered_radiance(vec3 direction, float roughness) {
    vec2 uv = panorama_uv(panorama_from_world * direction);
    return textureLod(panorama, uv, sqrt(roughness) * panorama_scale.y).rgb * panorama_scale.x;
}
#elif defined(SOFTBOXES)
uniform vec3 dome[3];                        // zenith, horizon, floor
uniform mat3 softbox_from_world[SOFTBOXES];  // z points at the box
uniform vec2 softbox_size[SOFTBOXES];        // the sines of half its width and height
uniform vec3 softbox_color[SOFTBOXES];
uniform float softbox_fade[SOFTBOXES];       // the logarithm of how much brighter its right edge is than its middle

vec3 prefiltered_radiance(vec3 direction, float roughness) {
    float sharpness = 1.0 / (0.05 + 1.9 * roughness * roughness);
    // The dome is brightest behind the objects, where the backdrop is, and the floor darkest in their shadow.
    vec3 sky = mix(dome[1] * (1.0 - 0.55 * direction.z), dome[0], sat(0.5 + (direction.y - 0.45) * min(sharpness, 1.3)));
    vec3 floor_ = dome[2] * mix(0.3, 1.5 - 0.35 * direction.z, sat(0.5 + (direction.y + 0.7) * min(sharpness, 1.5)));
    vec3 light = mix(floor_, sky, smoothstep(-1.0, 1.0, direction.y * sharpness));
    for (int i = 0; i < SOFTBOXES; i++) {  // unrolled
        vec3 d = softbox_from_world[i] * direction;
        // A box that is narrower than the blur dims instead of widening.
        vec2 size = softbox_size[i] * sharpness, inside = sat(0.5 + 0.5 * (max(size, 1.0) - abs(d.xy) * sharpness));
        inside *= inside * (3.0 - 2.0 * inside) * min(size, 1.0);
        if (softbox_fade[i] != 0.0) {
            // Blur evens the grading out toward its mean.
            float fade = softbox_fade[i], graded = exp(fade * clamp(d.x / softbox_size[i].x, -1.0, 1.0));
            inside.x *= mix(sinh(fade) / fade, graded, sat(0.6 * size.x - 0.3));
        }
        light += softbox_color[i] * (inside.x * inside.y * sat(2.0 * d.z) * (1.0 + 0.8 * d.y));
    }
    return light;
}
#else
vec3 prefiltered_radiance(vec3 direction, float roughness) { return irradiance_sh[0]; }
#endif
