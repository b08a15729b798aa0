// A label's leader line, from behind its plate by way of an elbow to a dot, as premultiplied sRGB.
// A casing in a second colour keeps it visible on any ground.
#include "pipeline/passes/plate.glsl"

uniform vec2 elbow;
uniform vec2 tip;
uniform vec3 widths;  // half the line's, the dot's radius, and the casing's
uniform vec4 line_color;
uniform vec4 casing_color;
out vec4 result;

float distance_to_segment(vec2 point, vec2 from, vec2 to) {
    vec2 along = to - from;
    return length(point - from - along * clamp(dot(point - from, along) / max(dot(along, along), 1e-6), 0.0, 1.0));
}

void main() {
    vec2 pixel = gl_FragCoord.xy;
    float line = min(distance_to_segment(pixel, plate.xy, elbow), distance_to_segment(pixel, elbow, tip)) - widths.x;
    float spot = distance(pixel, tip) - widths.y;
    float outside = min(line, spot);
    // The dot's casing is solid, so that it reads as a ring.
    float casing = max(0.45 * clamp(0.5 + widths.z - line, 0.0, 1.0), clamp(0.5 + 1.5 * widths.z - spot, 0.0, 1.0));
    result = over(line_color, clamp(0.5 - outside, 0.0, 1.0), over(casing_color, casing, vec4(0)));
    result *= 1.0 - plate_coverage(pixel);
}
