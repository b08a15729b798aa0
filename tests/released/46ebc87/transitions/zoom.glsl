// The camera rushes into this shot and comes to rest in the next, with a radial blur where it is fastest.
// Ease: in_out_sine

uniform vec2 center;    // = vec2(0.5, 0.5)
uniform float scale;    // = 2.0
uniform float blur;     // = 0.2

const int TAPS = 12;

vec4 transition(vec2 uv) {
    float most = max(scale, 1.0), streak = 4.0 * blur * progress * (1.0 - progress);
    float outgoing = pow(most, progress * progress), incoming = pow(most, (1.0 - progress) * (1.0 - progress));
    float jitter = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403)));
    vec4 before = vec4(0), after = vec4(0);
    for (int tap = 0; tap < TAPS; tap++) {
        vec2 offset = (uv - center) * (1.0 - streak * (float(tap) + jitter) / float(TAPS));
        before += getFromColor(center + offset / outgoing);
        after += getToColor(center + offset / incoming);
    }
    return mix(before, after, smoothstep(0.3, 0.7, progress)) / float(TAPS);
}
