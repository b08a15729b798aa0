// The shade on the floor, at a low resolution: it is soft, and this way it can have many samples.
// rgb is the share of each colour that is blocked: of direct light on a solid floor, and else of all light.
// The alpha is the share of the surroundings that is hidden.
#include "pipeline/passes/floor/floor.glsl"
#include "lib/lights.glsl"
#include "lib/ibl.glsl"
#include "lib/dither.glsl"

uniform float sample_noise_offset;
uniform sampler2D contact_map;  // see floor_contact.frag; it has mipmaps
uniform vec3 contact_from_floor;  // uv = xy + z * the floor's x and z
uniform vec4 contact_reaches;
uniform vec4 contact_levels;
uniform vec4 contact_bounds;  // the least and the greatest x and z of all that casts a shadow
in vec2 at;
out vec4 shade;

float contact(vec2 position, float sample_noise) {
    vec2 uv = contact_from_floor.xy + contact_from_floor.z * position;
    vec2 heading = vec2(cos(PI * sample_noise), sin(PI * sample_noise)) * contact_from_floor.z * 0.62;
    float hidden = 0.0;
    for (int i = 0; i < 4; i++) {
        hidden += textureLod(contact_map, uv + heading * contact_reaches[i], contact_levels[i])[i];
        hidden += textureLod(contact_map, uv - heading * contact_reaches[i], contact_levels[i])[i];
    }
    // The map's edge texels stand for an object that goes on beyond it, but only as far as the objects do.
    vec2 outside = max(contact_bounds.xy - position, position - contact_bounds.zw);
    return (1.0 - exp(-0.3 * hidden)) * ramp(3.0, 2.0, max(outside.x, outside.y) / contact_reaches.w);
}

void main() {
    vec4 spot = on_floor(at);
    float pattern = quad_dither(gl_FragCoord.xy) + 0.25 * quad_dither(0.5 * gl_FragCoord.xy);  // one of 16; see blur.frag
    float sample_noise = fract(pattern + 1.0 / 32.0 + sample_noise_offset);
    vec4 direct = vec4(0);  // what is blocked of each colour, and all of it
#ifdef LIGHTS
    for (int i = 0; i < LIGHTS; i++) {  // unrolled
        Light light = light_at(i, spot.xyz);
        float arrives = light_shadow(i, light, spot.xyz, vec3(0, 1, 0), sample_noise, 0.0).x;
        direct += luminance(light.color) * sat(light.toward.y) * vec4(1.0 - arrives * light_tint(i, light, spot.xyz), 1);
    }
#endif
    float around = luminance(irradiance(vec3(0, 1, 0))), hidden = contact(spot.xz, sample_noise);
#ifdef SOLID_FLOOR
    vec3 blocked = direct.rgb / max(direct.a, 1e-6);
#else
    // A backdrop glows a little by itself, so no shadow on it is black.
    vec3 blocked = 1.0 - (1.0 - 0.85 * direct.rgb / (direct.a + around + 0.05)) * (1.0 - 0.88 * hidden);
#endif
    shade = vec4(blocked, hidden) * spot.w;
}
