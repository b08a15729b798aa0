// Averages each 3 by 3 pattern of samples, but not across an edge. Empty texels take their neighbours' value,
// so that the rim of an object is not lighter than the rest.
uniform sampler2D source;
uniform ivec4 window;
out float open;

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    float depth = texelFetch(source, texel, 0).y;
    vec2 sum = vec2(1e-6);
    for (int i = 0; i < 9; i++) {
        vec2 other = texelFetch(source, clamp(texel + ivec2(i % 3 - 1, i / 3 - 1), window.xy, window.zw - 1), 0).xy;
        float weight = other.y < -1e5 ? 0.0 : depth < -1e5 ? 1.0 : clamp(1.5 - 3.0 * abs(other.y - depth), 0.0, 1.0);
        sum += weight * vec2(other.x, 1);
    }
    open = sum.x / sum.y;
}
