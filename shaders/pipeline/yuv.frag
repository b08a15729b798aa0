// BT.709 with limited range. The luma plane packs four pixels into a texel; a texel of chroma is two U, V pairs.
uniform sampler2D picture;
out vec4 packed_;

const vec3 LUMA = vec3(0.2126, 0.7152, 0.0722);

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy), last = textureSize(picture, 0) - 1;
#ifdef CHROMA
    for (int i = 0; i < 2; i++) {
        vec3 color = vec3(0);
        for (int j = 0; j < 4; j++) {
            color += 0.25 * texelFetch(picture, min(ivec2(texel.x * 4 + i * 2 + (j & 1), texel.y * 2 + (j >> 1)), last), 0).rgb;
        }
        vec2 chroma = (128.0 + 224.0 * (color.br - dot(color, LUMA)) / vec2(1.8556, 1.5748)) / 255.0;
        packed_[2 * i] = chroma.x;
        packed_[2 * i + 1] = chroma.y;
    }
#else
    for (int i = 0; i < 4; i++) {
        packed_[i] = (16.0 + 219.0 * dot(texelFetch(picture, min(ivec2(texel.x * 4 + i, texel.y), last), 0).rgb, LUMA)) / 255.0;
    }
#endif
}
