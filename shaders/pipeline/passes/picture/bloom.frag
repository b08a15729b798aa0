// One step of the bloom's pyramid: down from the light above white (FIRST), or from one level to the next.
#include "pipeline/passes/objects/scene.glsl"

uniform sampler2D source;
uniform vec2 target_size;
uniform float weight;
out vec4 glow;

void main() {
    vec3 sum = vec3(0);
#ifdef FIRST
    for (int i = 0; i < 4; i++) {
        ivec2 pixel = ivec2(gl_FragCoord.xy) * 2 + ivec2(i & 1, i >> 1);
        sum += in_scene_rect(pixel) ? sample_of(overbright, pixel, i).rgb : vec3(0);
    }
#else
    vec2 at = gl_FragCoord.xy / target_size, off = 0.8 / vec2(textureSize(source, 0));
    for (int i = 0; i < 4; i++) sum += textureLod(source, at + off * (vec2(i & 1, i >> 1) * 2.0 - 1.0), 0.0).rgb;
#endif
    glow = vec4(sum * 0.25 * weight, 0);
}
