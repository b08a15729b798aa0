// The shade on the floor, at a low resolution: it is soft, and this way it can have many samples.
// Out come the share of direct light that is blocked, the share of the surroundings, and the share of all light.
#include "pipeline/floor.glsl"
#include "lib/lights.glsl"
#include "lib/surroundings.glsl"
#include "lib/dither.glsl"

uniform vec2 picture_from_texel;
uniform float pass_chance;
uniform sampler2D underside;    // the objects' depth seen from below
uniform mat4 underside_from_world;
uniform vec2 underside_heights;  // above the floor, at depth 0 and 1
uniform float contact_reach;
out vec4 shade;

const int CONTACT_TAPS = 20;
const float OCTAVES = 5.0;

// Samples are spread evenly over the octaves of distance, and each is weighed by how much sky it hides from there.
float contact(vec3 position, float chance) {
    vec2 heading = vec2(cos(TAU * chance), sin(TAU * chance));
    float hidden = 0.0;
    for (int i = 0; i < CONTACT_TAPS; i++) {
        float share = (float(i) + chance) / float(CONTACT_TAPS), away = contact_reach * exp2(-OCTAVES * share);
        vec2 uv = (underside_from_world * vec4(position + vec3(heading.x, 0, heading.y) * away, 1)).xy * 0.5 + 0.5;
        float depth = textureLod(underside, uv, 0.0).r;
        float ratio = square(away / max(mix(underside_heights.x, underside_heights.y, depth), away));
        if (depth < 1.0) hidden += 4.0 * ratio / square(1.0 + ratio) * sat(4.0 * share);
        heading = mat2(-0.737369, 0.675490, -0.675490, -0.737369) * heading;
    }
    return 1.0 - exp(-2.6 * hidden / float(CONTACT_TAPS));
}

void main() {
    vec4 spot = on_floor(gl_FragCoord.xy * picture_from_texel - 1.0);
    float chance = fract(quad_dither(gl_FragCoord.xy) + 0.125 + pass_chance);
    vec2 direct = vec2(0);  // all of it, and what is blocked
#ifdef LIGHTS
    for (int i = 0; i < LIGHTS; i++) {
        Light light = light_at(i, spot.xyz);
        float arrives = arriving(i, light, spot.xyz, vec3(0, 1, 0), chance, 0.0).x;
        direct += luminance(light.color) * sat(light.toward.y) * vec2(1, 1.0 - arrives);
    }
#endif
    float around = luminance(ambient(vec3(0, 1, 0))), hidden = contact(spot.xyz, chance);
    float blocked = direct.y / max(direct.x, 1e-6);
    // A backdrop glows a little by itself, so no shadow on it is black.
    float shadowed = 0.85 * direct.y / (direct.x + around + 0.05);
    shade = vec4(blocked, hidden, 1.0 - (1.0 - shadowed) * (1.0 - 0.88 * hidden), 1) * spot.w;
}
