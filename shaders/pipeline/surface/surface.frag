// Shades one fragment of an object, a copy or a prop.
#if defined(PEELS) && defined(DISCARDS_EARLY) && defined(GL_ARB_derivative_control)
#extension GL_ARB_derivative_control : enable
#define PEELS_FIRST
#endif
#include "pipeline/late_depth_test.glsl"
#include "pipeline/surface/material.glsl"
#include "lib/lighting.glsl"
#include "lib/fog.glsl"
#include "lib/dither.glsl"
#include "pipeline/ssao_texel.glsl"
#include "pipeline/surface/peel.glsl"

uniform vec2 opacity_range;  // the solid parts of a surface are drawn first, and the rest later, blended
uniform float sample_noise_offset;   // differs between the samples that are averaged into one frame
uniform usampler2D ssao_map;
uniform vec4 ssao_scale;  // its texels to a pixel, and its texture coordinates to a texel
uniform float floor_y;
uniform float floor_occlusion_reach;  // how far above the floor things darken

#ifdef TRANSMISSION
#include "pipeline/surface/glass.glsl"
#endif

layout(location = 0) out vec4 out_color;  // premultiplied
#ifdef OVERBRIGHT
layout(location = 1) out vec4 out_overbright;
#endif

vec3 screen_shadows = vec3(1);  // the SSAO, and the visibility of the first two lights
float screen_share = 1.0;       // how far those count, in place of shadows of its own

// A bilateral upsample: from the four nearest texels of ssao.frag's picture, as far as they show this same surface.
vec3 upsample_ssao() {
    vec2 at = gl_FragCoord.xy * ssao_scale.xy - 0.5, low = floor(at), f = at - low, uv = (low + 1.0) * ssao_scale.zw;
    uvec4 words = textureGather(ssao_map, uv, 0);
    float own = nearness(f_view.w), strictness = 0.12 / (fwidth(own) * 2.0 + 0.002 * own + 1e-5);
    vec4 likeness = clamp(1.2 - abs(unpacked_nearness(words) - own) * strictness, 0.0, 1.0);
    vec4 bilinear = vec4(1.01 - f, f + 0.01);  // of the left, bottom, right and top texels
    vec4 weights = bilinear.xzzx * bilinear.wwyy * likeness * likeness;
    vec3 sum = vec3(dot(weights, unpacked_byte(words, 8u)), dot(weights, unpacked_byte(words, 0u)), 0);
#if defined(LIGHTS) && LIGHTS > 1
    sum.z = dot(weights, unpacked_byte(textureGather(ssao_map, uv, 1), 0u));
#endif
    return 1.0 - sum * (1.0 / (dot(weights, vec4(255)) + 0.05));
}

float light_visibility(int i, Surface surface, vec3 normal, float sample_noise, float shadow_bias) {
#if defined(SSAO) && !defined(FADED)
    if (i < 2) return i == 0 ? screen_shadows.y : screen_shadows.z;
#endif
#if defined(SHADOW_MAPS) && (!defined(SSAO) || defined(FADED) || LIGHTS > 2)
    vec2 found = light_shadow(i, light_at(i, surface.position), surface.position, normal, sample_noise, shadow_bias);
    // The four pixels of a block sample different patterns. In a wide penumbra they share their results.
    vec2 odd = fract(floor(gl_FragCoord.xy) * 0.5) * 2.0 - 0.5;
    vec2 shared_ = found - dFdx(found) * odd.x;
    shared_ -= dFdy(shared_) * odd.y;
    float own = sat(mix(found.x, shared_.x, sat(shared_.y / pixel_size(surface.position) * 0.4 - 0.4)));
#if defined(SSAO) && defined(FADED)
    if (i < 2) return mix(own, i == 0 ? screen_shadows.y : screen_shadows.z, screen_share);
#endif
    return own;
#else
    return 1.0;
#endif
}

void main() {
    ask_for_late_depth_test();
    bool is_in_layer = peel();
#ifdef PEELS_FIRST
    // Derivatives need all four pixels of a quad, so it is spared the shading only if none of them is in the layer.
    float needed = float(is_in_layer);
    needed += abs(dFdxFine(needed));
    if (needed + abs(dFdyFine(needed)) == 0.0) discard;
#endif
    vec3 smooth_normal;
    Surface surface = hooked_surface(smooth_normal);
#ifdef TRANSMISSION
    float given_roughness = surface.roughness;
    surface.roughness = max(given_roughness, roughness_of_pixel(surface));
#elif defined(PANORAMA) && !defined(MATTE)
    // Where one pixel mirrors much of a panorama, its detail would sparkle.
    // Tokuyoshi and Kaplanyan 2019, "Improved Geometric Specular Antialiasing".
    float variance = 0.16 * (dot(dFdx(smooth_normal), dFdx(smooth_normal)) + dot(dFdy(smooth_normal), dFdy(smooth_normal)));
    surface.roughness = sqrt(sqrt(square(square(sat(surface.roughness))) + min(variance, 0.1)));
#endif
    float sample_noise = fract(quad_dither(gl_FragCoord.xy) + 0.125 + sample_noise_offset);
#ifdef SSAO
    screen_shadows = upsample_ssao();
#ifdef FADED
    // The SSAO target shows a fading surface only while it is nearly solid, so that hands over gradually.
    screen_share = sat((surface.opacity - NEARLY_SOLID) / (0.98 - NEARLY_SOLID));
#endif
    surface.occlusion *= mix(1.0, screen_shadows.x, screen_share);
#endif
#if defined(PROP) || defined(UNLIT)
    vec3 light = surface.color;
#elif defined(CARD)
    vec3 light = card_light(surface, sample_noise);
#else
#ifdef FLOOR_SHADOW
    float low = exp(-max(surface.position.y - floor_y, 0.0) / floor_occlusion_reach);
    surface.occlusion *= 1.0 - 0.6 * low * sat(0.45 - 0.55 * surface.normal.y);
#endif
    vec3 light = reflected_light(surface, smooth_normal, normalize(f_view.xyz), sample_noise, 0.0);
#endif
    light = max(light, 0.0);
    surface.emissive = max(surface.emissive, 0.0);
    float clarity = 0.0;  // the share of the glow behind it that gets through

#ifdef PROP
    // A prop's own light adds to what is behind it, whatever its opacity.
    vec4 color = vec4(compress_highlights(light * surface.opacity + surface.emissive, 1.0), surface.opacity);
    vec3 glow = surface.emissive;
#else
#if defined(UNLIT) || defined(CARD)
    vec4 color = vec4(compress_highlights(light + surface.emissive, 1.0), 1) * surface.opacity;
#elif defined(TRANSMISSION)
    surface.roughness = given_roughness;
    vec4 color = glass_color(surface, normalize(f_view.xyz), light + surface.emissive, clarity) * surface.opacity;
#else
    vec4 color = vec4(tone_map(light + surface.emissive), 1) * surface.opacity;
#endif
    vec3 glow = (surface.emissive + 0.5 * clamp(light - 1.0, 0.0, 6.0)) * surface.opacity;
#endif
    out_color = fogged(color, surface.position);
#ifdef REPLACES
    // It is drawn without blending, so what fading and fog leave of the picture behind is added here.
    out_color += texelFetch(color_behind, ivec2(gl_FragCoord.xy), 0) * (1.0 - fogged(vec4(surface.opacity), surface.position).a);
#endif
#ifdef OVERBRIGHT
    out_overbright = vec4(min(glow, 200.0), surface.opacity * (1.0 - clarity)) * fog_transmittance(surface.position);
#endif
    if (!is_in_layer) discard;
#ifdef TRANSLUCENT
    if (surface.opacity < opacity_range.x || surface.opacity >= opacity_range.y) discard;
#elif !defined(PROP)
    // What never blends is encoded here, once. Left to the target, llvmpipe would do it for every sample.
    out_color.rgb = srgb_from_linear(sat(out_color.rgb));
#endif
}
