// A label's leader line, from behind its plate by way of an elbow to a dot, as premultiplied sRGB.
// A casing in a second colour keeps it visible on any ground.
#include "pipeline/passes/compose/plate.glsl"

const int GAP = 0, LINE = 1, DOT = 2;

uniform int stroke;  // a GAP is erased from the lines drawn before, so that one passes under the other and does not join it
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

float within(float width, float distance_to_middle) { return clamp(0.5 + width - distance_to_middle, 0.0, 1.0); }

void main() {
    vec2 pixel = gl_FragCoord.xy;
    float from_line = min(distance_to_segment(pixel, plate.xy, elbow), distance_to_segment(pixel, elbow, tip));
    float from_tip = distance(pixel, tip);
    float core = stroke == DOT ? within(widths.y, from_tip) : within(widths.x, from_line);
    float casing = stroke == DOT ? within(widths.y + 1.5 * widths.z, from_tip) : 0.45 * within(widths.x + widths.z, from_line);
    result = over(line_color, core, over(casing_color, casing, vec4(0)));
    if (stroke == GAP) {
        // Leaders that end at one place do join.
        result = vec4(line_color.a * within(widths.y, from_line) * smoothstep(4.0 * widths.y, 8.0 * widths.y, from_tip));
    }
    result *= 1.0 - plate_coverage(pixel);
}
