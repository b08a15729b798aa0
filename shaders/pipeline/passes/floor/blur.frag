// Weights of 1 2 1 each way, which exactly cancel a 2 by 2 pattern of samples.
uniform sampler2D source;
out vec4 softened;

void main() {
    vec2 texel = 1.0 / vec2(textureSize(source, 0)), at = gl_FragCoord.xy * texel;
    vec2 off = vec2(0.5, -0.5);
    softened = 0.25 * (textureLod(source, at + off.xx * texel, 0.0) + textureLod(source, at + off.xy * texel, 0.0)
                     + textureLod(source, at + off.yx * texel, 0.0) + textureLod(source, at + off.yy * texel, 0.0));
}
