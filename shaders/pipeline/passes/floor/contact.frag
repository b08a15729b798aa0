// How much sky the underside of the objects hides from the floor, at each of four distances from below it.
uniform sampler2D underside;
uniform vec2 underside_heights;  // above the floor, at depth 0 and 1
uniform vec4 contact_reaches;
in vec2 at;
out vec4 hidden;

void main() {
    float depth = textureLod(underside, at * 0.5 + 0.5, 0.0).r;
    vec4 ratio = contact_reaches / max(contact_reaches, mix(underside_heights.x, underside_heights.y, depth));
    ratio *= ratio;
    hidden = 4.0 * ratio / ((1.0 + ratio) * (1.0 + ratio)) * smoothstep(0.0, 0.5, 1.0 - depth);
}
