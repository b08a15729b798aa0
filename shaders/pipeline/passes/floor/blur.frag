// Averages away the patterns of samples, which repeat every 4 by 4 texels.
// Weights of 1 2 2 2 1 each way cancel all sixteen, as a wide penumbra needs if it is to have no steps. They would also
// blur a sharp edge, so weights of 1 2 1 take over where the two differ by more than the patterns' noise.
uniform sampler2D source;
out vec4 softened;

const float NOISE = 0.022;

void main() {
    vec2 texel = 1.0 / vec2(textureSize(source, 0)), at = gl_FragCoord.xy * texel;
    vec4 narrow = vec4(0), wide = vec4(0);
    for (int i = 0; i < 4; i++) narrow += 0.25 * textureLod(source, at + (vec2(i % 2, i / 2) - 0.5) * texel, 0.0);
    for (int i = 0; i < 9; i++) {
        vec2 side = vec2(i % 3, i / 3) - 1.0, weights = (2.0 + abs(side)) / 8.0;
        wide += weights.x * weights.y * textureLod(source, at + side * (4.0 / 3.0) * texel, 0.0);
    }
    softened = mix(wide, narrow, smoothstep(NOISE, 2.0 * NOISE, abs(narrow - wide)));
}
