// Places one root. Root number i of a cell is always at the same spot, however many others are drawn.
#include "pipeline/growth/root.glsl"

layout(isolines, equal_spacing, point_mode) in;
in Patch { Cell cell; vec3 counts; } cells[];
out Rooted { Root root; } rooted;

uniform vec4 frustum_planes[5];

void main() {
    Cell cell = cells[0].cell;
    vec3 counts = cells[0].counts;
    float index = round(gl_TessCoord.y * gl_TessLevelOuter[0]) * counts.z + round(gl_TessCoord.x * (counts.z - 1.0));
    vec4 of_cell = random(ivec3(cell.tag.x, 0, 0)), own = random(ivec3(cell.tag.x, index, 1));

    // An even sequence, in integers because floats repeat, shaken just enough to hide its rows.
    vec2 spot = vec2((uint(index) * uvec2(3242174889u, 2447445414u)) >> 8u) / 16777216.0 + of_cell.yz;
    spot = fract(spot + (own.xy - 0.5) * 1.2 * inversesqrt(index + 1.0));
    spot = spot.x + spot.y > 1.0 ? 1.0 - spot : spot;
    Jacobian s = deformed_at(cell, vec3(1.0 - spot.x - spot.y, spot));

    float share = density_falloff(distance(s.at.position, camera.position)), rank = (index + of_cell.x) / counts.x;
    float scale = index < counts.y && s.clip >= 0.0 ? sat((FADE * share - rank) / max((FADE - 1.0) * share, 1e-9)) : 0.0;
    for (int i = 0; i < 5; i++) {
        if (dot(frustum_planes[i], vec4(s.at.position, 1)) < -2.0 * growth.height) scale = 0.0;
    }
#ifdef POSED
    vec3 along = unit(cell.positions[1] - cell.positions[0]);  // an edge turns with the pose
#else
    vec3 along = across(unit(cell.normals[0]));
#endif
    vec3 normal = transform_normal(s, s.normal);
    along = jacobian_matrix(s) * along;
    along = unit(along - normal * dot(along, normal));
    rooted.root = Root(
        s.at.position,
        normal,
        along == vec3(0) ? across(normal) : along,
        anchored(s.at.rest),
        s.at.uv,
        random(ivec3(cell.tag.x, index, 2)),
        scale,
        min(pow(max(share, 1e-4), -0.45), 4.0)
    );
}
