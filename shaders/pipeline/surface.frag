#include "pipeline/material.glsl"
#include "lib/lighting.glsl"
#include "lib/fog.glsl"
#include "lib/dither.glsl"

uniform vec2 opacity_range;  // the solid parts of a surface are drawn first, and the rest later, blended
uniform float pass_chance;   // differs between the passes that are averaged into one frame
uniform sampler2D shade_picture;
uniform vec4 shade_scale;  // its texels to a pixel, and its texture coordinates to a texel
uniform vec2 floor_shade;  // the floor's height, and how far above it things darken

layout(location = 0) out vec4 out_color;  // premultiplied
#ifdef BLOOM
layout(location = 1) out vec4 out_glow;
#endif

vec3 shade = vec3(1);

// From the four nearest texels of shade.frag's picture, as far as they show this same surface.
vec3 shade_here() {
    vec2 at = gl_FragCoord.xy * shade_scale.xy - 0.5, low = floor(at), f = at - low;
    float strictness = 1.0 / (fwidth(f_view.w) * 2.0 + 0.002 + 0.002 * f_view.w);
    vec4 sum = vec4(2e-4);
    for (int i = 0; i < 4; i++) {
        vec2 corner = vec2(i & 1, i >> 1), near = 1.01 - abs(corner - f);
        vec4 texel = textureLod(shade_picture, (low + corner + 0.5) * shade_scale.zw, 0.0);
        sum += vec4(texel.xyz, 1) * near.x * near.y * square(sat(1.2 - 0.12 * abs(texel.w - f_view.w) * strictness));
    }
    return sum.xyz / sum.w;
}

float unshadowed(int i, Surface surface, vec3 normal, float chance, float skin) {
#ifdef SHADE_PICTURE
    if (i < 2) return i == 0 ? shade.y : shade.z;
#endif
#if defined(SHADOW_MAPS) && (!defined(SHADE_PICTURE) || LIGHTS > 2)
    vec2 found = arriving(i, light_at(i, surface.position), surface.position, normal, chance, skin);
    // The four pixels of a block sample different patterns. In a wide penumbra they share their results.
    vec2 odd = fract(floor(gl_FragCoord.xy) * 0.5) * 2.0 - 0.5;
    vec2 shared_ = found - dFdx(found) * odd.x;
    shared_ -= dFdy(shared_) * odd.y;
    return sat(mix(found.x, shared_.x, sat(shared_.y / pixel_size(surface.position) * 0.4 - 0.4)));
#else
    return 1.0;
#endif
}

void main() {
    vec3 smooth_normal;
    Surface surface = painted(smooth_normal);
    float chance = fract(quad_dither(gl_FragCoord.xy) + 0.125 + pass_chance);
#ifdef SHADE_PICTURE
    shade = shade_here();
    surface.occlusion *= shade.x;
#endif
#if defined(PROP) || defined(UNLIT)
    vec3 light = surface.color;
#elif defined(CARD)
    vec3 light = lit_card(surface, chance);
#else
#ifdef FLOOR
    float low = exp(-max(surface.position.y - floor_shade.x, 0.0) / floor_shade.y);
    surface.occlusion *= 1.0 - 0.6 * low * sat(0.45 - 0.55 * surface.normal.y);
#endif
    vec3 light = lit(surface, smooth_normal, normalize(f_view.xyz), chance, 0.0);
#endif
    light = max(light, 0.0);
    surface.emissive = max(surface.emissive, 0.0);

#ifdef PROP
    // A prop's own light adds to what is behind it, whatever its opacity.
    vec4 color = vec4(shouldered(light * surface.opacity + surface.emissive, 1.0), surface.opacity);
    vec3 glow = surface.emissive;
#else
#if defined(UNLIT) || defined(CARD)
    vec4 color = vec4(shouldered(light + surface.emissive, 1.0), 1) * surface.opacity;
#else
    vec4 color = vec4(tone_mapped(light + surface.emissive), 1) * surface.opacity;
#endif
    vec3 glow = (surface.emissive + 0.5 * clamp(light - 1.0, 0.0, 6.0)) * surface.opacity;
#endif
    out_color = fogged(color, surface.position);
#ifdef BLOOM
    out_glow = vec4(min(glow, 200.0), surface.opacity) * clearness(surface.position);
#endif
#ifdef SEE_THROUGH
    if (surface.opacity < opacity_range.x || surface.opacity >= opacity_range.y) discard;
#elif !defined(PROP)
    // What never blends is encoded here, once. Left to the target, llvmpipe would do it for every sample.
    out_color.rgb = srgb_from_linear(sat(out_color.rgb));
#endif
}
