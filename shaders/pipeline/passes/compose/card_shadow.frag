// The soft shadow that the card of a transition throws on the next shot, at a low resolution.
uniform sampler2D card;
uniform float aspect;
in vec2 at;
out vec4 result;

const int TAPS = 96;

void main() {
    vec2 unit_ = vec2(1.0 / aspect, 1.0) * min(aspect, 1.0);  // the picture's shorter side
    vec2 center = 0.5 * at + 0.5 + unit_ * vec2(-0.012, 0.03);
    vec2 sum = vec2(0);
    for (int tap = 0; tap < TAPS; tap++) {
        float away = sqrt((float(tap) + 0.5) / float(TAPS)), turn = 2.399963 * float(tap);
        vec2 uv = center + unit_ * 0.1 * away * vec2(cos(turn), sin(turn));
        sum += vec2(textureLod(card, uv, 0.0).a, 1) * exp(-3.0 * away * away);
    }
    result = vec4(sum.x / sum.y);
}
