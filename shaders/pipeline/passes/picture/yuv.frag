// BT.709 with limited range, for a block of four by two pixels: a texel for each row's luma, and one for two U, V pairs.
uniform sampler2D picture;
uniform vec2 pixel;
layout(location = 0) out vec4 lower_luma;
layout(location = 1) out vec4 upper_luma;
layout(location = 2) out vec4 chroma;

const vec3 LUMA = vec3(0.2126, 0.7152, 0.0722);

mat4x3 row(float y) {
    mat4x3 colors;
    for (int i = 0; i < 4; i++) {
        colors[i] = textureLod(picture, (gl_FragCoord.xy * vec2(4, 2) + vec2(float(i) - 1.5, y)) * pixel, 0.0).rgb;
    }
    return colors;
}

vec2 chroma_of(vec3 color) { return (128.0 + 224.0 * (color.br - dot(color, LUMA)) / vec2(1.8556, 1.5748)) / 255.0; }

void main() {
    mat4x3 lower = row(-0.5), upper = row(0.5), both = lower + upper;
    lower_luma = (16.0 + 219.0 * (LUMA * lower)) / 255.0;
    upper_luma = (16.0 + 219.0 * (LUMA * upper)) / 255.0;
    chroma = vec4(chroma_of(0.25 * (both[0] + both[1])), chroma_of(0.25 * (both[2] + both[3])));
}
