// The soft shadow that the card of a transition throws on the next shot, at a low resolution.
// With COVERAGE it only finds how much of each texel the card covers, and without, it blurs that.
uniform sampler2D source;
uniform float aspect;
uniform vec2 texel;
in vec2 at;
out vec4 result;

const int TAPS = 32;

void main() {
    vec2 sum = vec2(0), center = 0.5 * at + 0.5;
#ifdef COVERAGE
    for (int i = 0; i < 4; i++) {
        vec2 rotated_grid = vec2(i, (0x8D >> 2 * i) & 3) / 4.0 - 0.375;
        sum += vec2(textureLod(source, center + texel * rotated_grid, 0.0).a, 1);
    }
#else
    vec2 unit_ = vec2(1.0 / aspect, 1.0) * min(aspect, 1.0);  // the picture's shorter side
    center += unit_ * vec2(-0.012, 0.03);
    for (int tap = 0; tap < TAPS; tap++) {
        float away = sqrt((float(tap) + 0.5) / float(TAPS)), turn = 2.399963 * float(tap);
        vec2 uv = center + unit_ * 0.1 * away * vec2(cos(turn), sin(turn));
        sum += vec2(textureLod(source, uv, 0.0).r, 1) * exp(-3.0 * away * away);
    }
#endif
    result = vec4(sum.x / sum.y);
}
