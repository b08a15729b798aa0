// The next shot slides in, and pushes this one out toward `direction`.
// Ease: in_out_cubic

uniform vec2 direction;  // = vec2(-1.0, 0.0)

vec4 transition(vec2 uv) {
    vec2 way = abs(direction.y) > abs(direction.x) ? vec2(0, sign(direction.y)) : vec2(direction.x > 0.0 ? 1 : -1, 0);
    vec2 source = uv - way * progress;
    return dot(source - 0.5, way) > -0.5 ? getFromColor(source) : getToColor(source + way);
}
