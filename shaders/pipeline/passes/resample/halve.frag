// The next level of a blur pyramid: half the size, with weights of 1 3 3 1 each way.
uniform sampler2D source;
uniform vec2 reach;  // in texture coordinates
in vec2 at;
out vec4 result;

void main() {
    vec4 sum = vec4(0);
    for (int i = 0; i < 4; i++) sum += textureLod(source, at * 0.5 + 0.5 + reach * (vec2(i & 1, i >> 1) * 2.0 - 1.0), 0.0);
    result = 0.25 * sum;
}
