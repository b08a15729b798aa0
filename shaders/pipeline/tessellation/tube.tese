#include "pipeline/tessellation/detail.glsl"
#include "pipeline/deform/deform.glsl"
#include "pipeline/tessellation/tube.glsl"

#ifdef FRACTIONAL_SPACING
layout(quads, fractional_odd_spacing, ccw) in;
#else
layout(quads, equal_spacing, ccw) in;
#endif
in Patch { End end; PIECE_ROW } ends[];

// An end's side vector, turned the shortest way from that end's direction to `direction`.
vec3 swung(End end, vec3 direction) {
    vec3 from = unit(end.velocity.xyz);
    return end.side.xyz - (from + direction) * dot(end.side.xyz, direction) / max(1.0 + dot(from, direction), 1e-4);
}

vec3 along_curve(End a, End b, float s, out vec3 direction) {
    vec3 chord = b.point.xyz - a.point.xyz;
    vec3 squared = 3.0 * chord - 2.0 * a.velocity.xyz - b.velocity.xyz, cubed = a.velocity.xyz + b.velocity.xyz - 2.0 * chord;
    direction = unit(s == 1.0 ? b.velocity.xyz : a.velocity.xyz + s * (2.0 * squared + 3.0 * s * cubed));
    return s == 1.0 ? b.point.xyz : a.point.xyz + s * (a.velocity.xyz + s * (squared + s * cubed));
}

void main() {
    TAKE_PIECE(ends[0]);
    End a = ends[0].end, b = ends[1].end;
    float cap = a.velocity.w, s = cap == 0.0 ? gl_TessCoord.y : 0.0, turn = TAU * fract(gl_TessCoord.x);
    vec3 direction, center = along_curve(a, b, s, direction);
    // The tessellator gives a patch of level 1 an inner ring, which must lie on the straight line.
    float level = cap == 0.0 ? gl_TessLevelInner[1] : CAP_LEVEL;
    center = mix(mix(a.point.xyz, b.point.xyz, s), center, s == 0.0 || s == 1.0 ? 1.0 : sat(level - 1.0));
    vec3 side = unit(mix(swung(a, direction), swung(b, direction), s));
    vec3 outward = side * cos(turn) + cross(direction, side) * sin(turn);
    float lean = cap == 0.0 ? 0.0 : (gl_TessCoord.y + min(cap, 0.0)) * PI / 2.0;
    vec3 normal = outward * cos(lean) + direction * sin(lean);
    vec3 mitre = (1.0 - s) * a.mitre.xyz * dot(outward, a.mitre.xyz) + s * b.mitre.xyz * dot(outward, b.mitre.xyz);
    vec3 position = center + a.side.w * (normal + mitre / square(detail.level));

    vec2 uv = vec2(gl_TessCoord.x, mix(a.point.w, b.point.w, s));
    vec3 du = cross(direction, outward) / (TAU * a.side.w);
    vec3 dv = direction * (b.point.w - a.point.w) / max(distance(a.point.xyz, b.point.xyz), 1e-30);
    deform(MeshVertex(position, normal, normal, vec2(fract(uv.x), uv.y), uv, uv, vec4(1), object.rest.center, du, dv, vec4(0)));
}
