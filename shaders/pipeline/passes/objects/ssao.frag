// Screen-space ambient occlusion (SSAO) and the first two lights' shadows, for the solid surfaces in a small depth picture.
// They are soft and need many samples, so working them out for every pixel of every triangle would be a waste.
#include "lib/lights.glsl"
#include "lib/dither.glsl"

uniform sampler2D depth_picture;
uniform vec3 view_depth;  // distance = (x + y * depth) / (1 + z * depth)
uniform vec4 window;      // the texture coordinates between which it holds this frame's depth
uniform vec2 texel_size;
uniform vec2 half_view;
uniform mat4x3 world_from_view;
uniform vec2 reaches;  // of the occlusion, and the distance that is 1 in the result
uniform float sample_noise_offset;
in vec2 at;
out vec4 shade;  // the open share, each light's share, and the distance, which is 0 where nothing is

// In view space; w is 0 where nothing was drawn.
vec4 seen(vec2 uv) {
    uv = clamp(uv, window.xy, window.zw);
    float depth = textureLod(depth_picture, uv, 0.0).r;
#ifdef ORTHOGRAPHIC
    return vec4((uv * 2.0 - 1.0) * half_view, -view_depth.x - view_depth.y * depth, depth < 1.0 ? 1.0 : 0.0);
#else
    return vec4(vec3((uv * 2.0 - 1.0) * half_view, -1) * (view_depth.x / (1.0 + view_depth.z * depth)), depth < 1.0 ? 1.0 : 0.0);
#endif
}

// Toward the neighbour that is more likely on the same surface.
vec3 slope(vec3 here, vec2 uv, vec2 step_) {
    vec3 ahead = seen(uv + step_).xyz - here, behind = here - seen(uv - step_).xyz;
    bool inside = all(lessThanEqual(uv + 0.5 * step_, window.zw));
    return unit(any(lessThan(uv - 0.5 * step_, window.xy)) || (inside && abs(ahead.z) < abs(behind.z)) ? ahead : behind);
}

// The unoccluded share of the sky. It follows McGuire et al. 2011, "The Alchemy Screen-Space Ambient Obscurance Algorithm".
float ssao(vec3 here, vec3 normal, vec2 uv, float sample_noise) {
#ifdef ORTHOGRAPHIC
    float rows = reaches.x / (2.0 * half_view.y * texel_size.y);
#else
    float rows = min(reaches.x / (-2.0 * half_view.y * here.z), 0.25) / texel_size.y;
#endif
    vec2 heading = vec2(cos(TAU * sample_noise), sin(TAU * sample_noise));
    float hidden = 0.0, scale = 1.0 / reaches.x;
    for (int i = 0; i < SSAO_TAPS; i++) {
        float share = (float(i) + sample_noise) / float(SSAO_TAPS);
        vec4 there = seen(uv + floor(heading * (1.5 + rows * share * (0.3 + 0.7 * share)) + 0.5) * texel_size);
        vec3 offset = (there.xyz - here) * scale;
        float squared = dot(offset, offset);
        hidden += there.w * sat(dot(normal, offset) * inversesqrt(squared + 0.001) * 1.2 - 0.2) * sat(1.0 - 0.3 * squared);
        heading = GOLDEN_ANGLE * heading;
    }
    return exp(-3.2 * hidden / float(SSAO_TAPS));
}

void main() {
    vec2 uv = gl_FragCoord.xy * texel_size;
    vec4 here = seen(uv);
    vec3 normal = unit(cross(slope(here.xyz, uv, vec2(texel_size.x, 0)), slope(here.xyz, uv, vec2(0, texel_size.y))));
    float sample_noise = fract(quad_dither(gl_FragCoord.xy) + 0.125 + sample_noise_offset);
    shade = vec4(ssao(here.xyz, normal, uv, sample_noise), 1, 1, here.w > 0.0 ? max((-here.z - view_depth.x) / reaches.y, 1e-4) : 0.0);
#ifdef SHADOW_MAPS
    vec3 position = world_from_view * vec4(here.xyz, 1);
    normal = mat3(world_from_view) * normal;
    for (int i = 0; i < LIGHTS; i++) {  // unrolled
        if (i < 2) shade[1 + min(i, 1)] = light_shadow(i, light_at(i, position), position, normal, sample_noise, 0.0).x;
    }
#endif
}
