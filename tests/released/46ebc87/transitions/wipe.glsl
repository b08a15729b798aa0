// An edge crosses the picture, and the next shot is behind it.
// Ease: in_out_sine

uniform vec2 direction;  // = vec2(1.0, 0.0)
uniform float softness;  // = 0.02

vec4 transition(vec2 uv) {
    vec2 way = length(direction) > 0.0 ? normalize(direction) : vec2(1, 0), sides = vec2(ratio, 1);
    float along = dot((uv - 0.5) * sides, way), half_length = 0.5 * dot(sides, abs(way));
    // The edge is at least a pixel wide, and starts and ends wholly outside the picture.
    float half_width = 0.5 * max(softness, fwidth(along));
    float edge = (2.0 * progress - 1.0) * (half_length + half_width);
    return mix(getToColor(uv), getFromColor(uv), smoothstep(-half_width, half_width, along - edge));
}
