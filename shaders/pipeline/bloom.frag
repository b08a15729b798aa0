// One step of the bloom's pyramid: down from the glow target (FIRST), or from one level to the next.
#if defined(FIRST) && defined(SAMPLES)
uniform sampler2DMS source;
#else
uniform sampler2D source;
#endif
uniform vec2 target_size;
uniform ivec4 window;
uniform float weight;
out vec4 glow;

void main() {
    vec3 sum = vec3(0);
#ifdef FIRST
    for (int i = 0; i < 4; i++) {
        ivec2 texel = ivec2(gl_FragCoord.xy) * 2 + ivec2(i & 1, i >> 1);
        bool drawn = all(greaterThanEqual(texel, window.xy)) && all(lessThan(texel, window.zw));
#ifdef SAMPLES
        sum += drawn ? texelFetch(source, texel, i).rgb : vec3(0);
#else
        sum += drawn ? texelFetch(source, texel, 0).rgb : vec3(0);
#endif
    }
#else
    vec2 at = gl_FragCoord.xy / target_size, off = 0.8 / vec2(textureSize(source, 0));
    for (int i = 0; i < 4; i++) sum += textureLod(source, at + off * (vec2(i & 1, i >> 1) * 2.0 - 1.0), 0.0).rgb;
#endif
    glow = vec4(sum * 0.25 * weight, 0);
}
