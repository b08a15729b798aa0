// Light from all around: a graded dome with soft boxes in it, or the scene's own panorama.
#include "lib/math.glsl"

uniform vec3 dome_zenith;
uniform vec3 dome_horizon;
uniform vec3 dome_floor;

#ifdef PANORAMA
uniform sampler2D panorama;  // each mip level is blurred for a greater roughness
uniform vec3 panorama_harmonics[9];
uniform mat3 panorama_from_world;
uniform vec2 panorama_scale;  // intensity, and the last mip level

vec3 ambient(vec3 normal) {
    vec3 n = panorama_from_world * normal, h[9] = panorama_harmonics;
    vec3 sum = h[0] + h[1] * n.x + h[2] * n.y + h[3] * n.z + h[4] * n.x * n.y + h[5] * n.y * n.z + h[6] * n.z * n.x;
    return max(sum + h[7] * (3.0 * n.y * n.y - 1.0) + h[8] * (n.x * n.x - n.z * n.z), 0.0) * panorama_scale.x;
}

vec3 reflected(vec3 direction, float roughness) {
    vec3 d = panorama_from_world * direction;
    vec2 uv = vec2(atan(d.x, -d.z + 1e-12) / TAU + 0.5, acos(clamp(d.y, -1.0, 1.0)) / PI);
    return textureLod(panorama, uv, sqrt(roughness) * panorama_scale.y).rgb * panorama_scale.x;
}
#else
#ifdef SOFTBOXES
uniform mat3 softbox_from_world[SOFTBOXES];  // z points at the box
uniform vec2 softbox_size[SOFTBOXES];        // the sines of half its width and height
uniform vec3 softbox_color[SOFTBOXES];
#endif

vec3 dome_ambient(float up) {
    return mix(dome_floor, mix(dome_horizon, dome_zenith, 0.45 + 0.25 * up), 0.5 + 0.5 * up);
}

// What a white, matt surface shows.
vec3 ambient(vec3 normal) {
    vec3 light = dome_ambient(normal.y);
#ifdef SOFTBOXES
    for (int i = 0; i < SOFTBOXES; i++) {
        float facing = sat(((softbox_from_world[i] * normal).z + 0.25) / 1.25);
        light += softbox_color[i] * (4.0 / PI) * softbox_size[i].x * softbox_size[i].y * facing * (0.6 + 0.4 * facing);
    }
#endif
    return light;
}

vec3 reflected(vec3 direction, float roughness) {
    float blur = 0.025 + 1.5 * roughness * roughness;
    vec3 sky = mix(dome_horizon, dome_zenith, smoothstep(-blur, 0.7 + blur, direction.y));
    vec3 floor_ = mix(dome_floor * 0.45, dome_floor * 1.3, smoothstep(-blur, 0.6 + blur, -direction.y));
    vec3 light = mix(floor_, sky, smoothstep(-1.5 * blur - 0.02, 1.5 * blur + 0.02, direction.y));
#ifdef SOFTBOXES
    for (int i = 0; i < SOFTBOXES; i++) {
        vec3 d = softbox_from_world[i] * direction;
        vec2 size = softbox_size[i], soft = blur + 0.12 * size;
        vec2 inside = smoothstep(-soft, soft, size - d.xy) - smoothstep(-soft, soft, -size - d.xy);
        light += softbox_color[i] * inside.x * inside.y * smoothstep(-0.5 * blur, 0.4, d.z) * (1.0 + 0.4 * d.y / (size.y + blur));
    }
#endif
    return mix(light, ambient(direction), square(square(roughness)));
}
#endif
