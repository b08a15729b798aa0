// The objects over the floor over the backdrop. With ENCODES it also finishes the pixel, to spare a pass.
#include "lib/dither.glsl"
#include "lib/fog.glsl"
#include "lib/lights.glsl"
#include "lib/ibl.glsl"
#include "pipeline/passes/backdrop/gradient.glsl"
#include "pipeline/passes/compose/canvas.glsl"
#include "pipeline/passes/floor/floor.glsl"
#include "pipeline/passes/picture/encode.glsl"
#include "pipeline/passes/objects/scene.glsl"

uniform sampler2D backdrop;
uniform vec4 backdrop_color;
uniform sampler2D floor_shadow;
uniform sampler2D reflection;
uniform vec3 floor_color;
uniform vec4 floor_fade;  // the centre in x and z, and the distances between which it fades into the backdrop
uniform float exposure;
uniform sampler2D bloom;
uniform float weight;  // this sample's share of the frame
uniform float rows;
in vec2 at;
out vec4 result;

vec4 over(vec4 front, vec4 behind) { return front + behind * (1.0 - front.a); }

// Lays the floor over `behind`. `shade` is from floor_shadow.frag.
vec4 with_floor(vec4 behind, vec4 shade) {
    vec4 spot = on_floor(at);
#ifdef SOLID_FLOOR
    vec3 light = irradiance(vec3(0, 1, 0)) * (1.0 - shade.a);
#ifdef LIGHTS
    for (int i = 0; i < LIGHTS; i++) {  // unrolled
        Light source = light_at(i, spot.xyz);
        light += source.color * sat(source.toward.y) * (1.0 - shade.rgb) * (1.0 - 0.6 * shade.a);
    }
#endif
    float near = 1.0 - smoothstep(floor_fade.z, floor_fade.w, distance(spot.xz, floor_fade.xy));
    return over(fogged(vec4(compress_highlights(floor_color * light * exposure, 0.72), 1) * near * near * spot.w, spot.xyz), behind);
#else
    // Where nothing is behind it, the tint of a shadow is what it would leave of white.
    vec3 blocked = shade.rgb * fog_transmittance(spot.xyz);
    float most = largest(blocked);
    return vec4(behind.rgb * (1.0 - blocked), behind.a) + vec4(most - blocked, most) * (1.0 - behind.a);
#endif
}

void main() {
#ifdef OBJECTS
    float zero = prefetch_scene();
#endif
    vec2 uv = at * 0.5 + 0.5;
#if defined(BACKDROP_PICTURE)
    vec4 color = textureLod(backdrop, uv, 0.0);
#elif defined(GRADIENT)
    vec4 color = vec4(gradient_at(at), 1);
#else
    vec4 color = backdrop_color;
#endif
    vec4 shade = vec4(0);
#ifdef FLOOR_SHADOW
    shade = textureLod(floor_shadow, uv, 0.0) * edge_fade(at);
#endif
#if defined(FLOOR_SHADOW) || defined(SOLID_FLOOR)
    color = with_floor(color, shade);
#endif
    vec4 mirrored = vec4(0);
#ifdef REFLECTION
#ifdef HALF_REFLECTION
    mirrored = textureLod(reflection, uv, 0.0);
#else
    mirrored = texelFetch(reflection, ivec2(gl_FragCoord.xy), 0);
#endif
    color = over(mirrored, color);
#endif
    float bare = 1.0;  // how much of the backdrop the layers leave
#ifdef UNDERLAY
    vec4 flat_color = canvas_here();
    vec4 both = laid_over(flat_color, vec4(srgb_from_linear(sat(color.rgb / max(color.a, 1e-6))), color.a));
    color = flat_color.a > 0.0 ? vec4(linear_from_srgb(both.rgb), 1) * both.a : color;
    bare -= flat_color.a;
#endif
#ifdef OBJECTS
    vec4 front = resolved_scene(ivec2(gl_FragCoord.xy));
    front.r += zero;
#else
    vec4 front = vec4(0);
#endif
#ifdef COVERED
    front.a = 1.0;  // as it is anyway; saying so lets the compiler drop all that lies behind
    color = front;
#else
    color = over(front, color);
#endif
#ifdef BLOOM
    vec3 glow = 1.0 - exp(-textureLod(bloom, uv, 0.0).rgb);
    color.rgb += glow * (1.0 - sat(color.rgb));
#endif
    // Half a code of noise keeps gradients from banding. A plain colour or an image gets none, and so comes out exactly.
#if defined(DITHERS_BACKDROP) || defined(SOLID_FLOOR)
    float grain = 1.0 - front.a;
#else
    float grain = largest(shade.rgb) + mirrored.a > 0.0 ? (1.0 - front.a) * step(1.0, color.a) : 0.0;
#endif
    grain *= (dither(vec2(gl_FragCoord.x, rows - gl_FragCoord.y)) - 0.5) * (1.0 / 255.0) * bare;
#ifdef ENCODES
    result = encoded(color) + vec4(vec3(grain), 0);
#else
    vec3 root = sqrt(sat(color.rgb)), slope = max(root * (1.7 + 0.6 * root), 0.078);  // of linear light over sRGB
    result = (color + vec4(grain * slope, 0)) * weight;
#endif
}
