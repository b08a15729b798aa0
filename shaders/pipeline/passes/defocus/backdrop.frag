// Blurs the backdrop over a disc, as a lens blurs what is infinitely far away. With SHRINK it only averages blocks of it.
#include "lib/color.glsl"

uniform sampler2D source;
uniform vec2 radii;  // of the disc in texels, or half a block in texture coordinates
uniform ivec2 steps;  // how many reads it takes each way
in vec2 at;
out vec4 result;

void main() {
    vec4 sum = vec4(0);
#ifdef SHRINK
    for (int i = 0; i < steps.x * steps.y; i++) {
        vec2 within = (vec2(i % steps.x, i / steps.x) + 0.5) / vec2(steps) * 2.0 - 1.0;
        sum += vec4(textureLod(source, at * 0.5 + 0.5 + within * radii, 0.0).rgb, 1);
    }
    result = sum / sum.a;
#else
    ivec2 last = textureSize(source, 0) - 1;
    for (int y = -steps.y; y <= steps.y; y++) {
        int half_row = int(sqrt(max(square(radii.x + 0.5) - float(y * y), 0.0)));
        for (int x = -half_row; x <= half_row; x++) {
            vec3 color = texelFetch(source, clamp(ivec2(gl_FragCoord.xy) + ivec2(x, y), ivec2(0), last), 0).rgb;
            sum += vec4(color, 1) * sat(radii.x + 0.5 - length(vec2(x, y)));
        }
    }
    result = sum / sum.a;
#ifdef HDR_BACKDROP
    result.rgb = compress_highlights(result.rgb, 0.8);
#endif
#endif
}
