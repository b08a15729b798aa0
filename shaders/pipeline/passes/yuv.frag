// BT.709 with limited range. The luma plane packs four pixels into a texel; a texel of chroma is two U, V pairs.
uniform sampler2D picture;  // filtered for chroma, which reads between four pixels
uniform vec2 pixel;
out vec4 packed_;

const vec3 LUMA = vec3(0.2126, 0.7152, 0.0722);

void main() {
#ifdef CHROMA
    for (int i = 0; i < 2; i++) {
        vec3 color = textureLod(picture, (gl_FragCoord.xy * vec2(4, 2) + vec2(2 * i - 1, 0)) * pixel, 0.0).rgb;
        vec2 chroma = (128.0 + 224.0 * (color.br - dot(color, LUMA)) / vec2(1.8556, 1.5748)) / 255.0;
        packed_[2 * i] = chroma.x;
        packed_[2 * i + 1] = chroma.y;
    }
#else
    for (int i = 0; i < 4; i++) {
        vec3 color = textureLod(picture, (gl_FragCoord.xy * vec2(4, 1) + vec2(float(i) - 1.5, 0)) * pixel, 0.0).rgb;
        packed_[i] = (16.0 + 219.0 * dot(color, LUMA)) / 255.0;
    }
#endif
}
