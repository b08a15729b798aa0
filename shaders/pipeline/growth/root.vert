// Places one root, by transform feedback. Root number i of a cell is always at the same spot, however many others are drawn.
#include "pipeline/growth/cell.glsl"
#include "pipeline/growth/growth.glsl"
#ifdef SHARDS
#include "pipeline/growth/shard.glsl"
#endif

in vec3 slot;  // the cell's number, the vertex that is its first root, and its roots at full density

// growth.vert puts these together into a `Root`.
out vec4 feedback_position_and_scale;
out vec4 feedback_normal_and_widen;
out vec4 feedback_tangent_and_u;
out vec4 feedback_anchor_and_v;
out vec4 feedback_random;

uniform vec4 frustum_sides[8];  // those of two views, or the same four twice

// These two are constants of geometry/cells.py, where the same falloff counts the roots.
uniform float FALLOFF_STEEPNESS;
uniform float FADE;

// A root is drawn while its rank, from 0 to 1, is below FADE times this, and at full size while it is below this.
float density_falloff(float away) {
    float x = sat((away - growth.near) / max(growth.far - growth.near, 1e-20));
    return growth.thinning * square(1.0 - x) / (1.0 + FALLOFF_STEEPNESS * x);
}

void main() {
    Cell cell = cell_at(int(slot.x));
    int index = gl_VertexID - int(slot.y);
    vec4 of_cell = random(ivec3(cell.tag, 0, 0)), own = random(ivec3(cell.tag, index, 1));

    // An even sequence, in integers because floats repeat, shaken just enough to hide its rows.
    vec2 spot = vec2((uint(index) * uvec2(3242174889u, 2447445414u)) >> 8u) / 16777216.0 + of_cell.yz;
    spot = fract(spot + (own.xy - 0.5) * 1.2 * inversesqrt(float(index) + 1.0));
    spot = spot.x + spot.y > 1.0 ? 1.0 - spot : spot;
    vec3 weights = vec3(1.0 - spot.x - spot.y, spot);
    Jacobian s = deformed_at(cell, weights);

    float share = density_falloff(distance(s.at.position, camera.position)), rank = (float(index) + of_cell.x) / slot.z;
    float scale = s.clip >= 0.0 ? sat((FADE * share - rank) / max((FADE - 1.0) * share, 1e-9)) : 0.0;
#ifdef POSED
    vec3 along = unit(cell.positions[1] - cell.positions[0]);  // an edge turns with the pose
#else
    vec3 along = across(unit(cell.normals[0]));
#endif
    vec3 normal = transform_normal(s, s.normal);
    along = jacobian_matrix(s) * along;
    along = unit(along - normal * dot(along, normal));
#ifdef SHARDS
    follow_shard(int(slot.x), weights, s.at.position, normal, along, scale);
#endif
    for (int i = 0; i < 8; i++) {
        if (dot(frustum_sides[i], vec4(s.at.position, 1)) < -2.0 * growth.height) scale = 0.0;
    }
    feedback_position_and_scale = vec4(s.at.position, scale);
    feedback_normal_and_widen = vec4(normal, min(pow(max(share, 1e-4), -0.45), 4.0));
    feedback_tangent_and_u = vec4(along == vec3(0) ? across(normal) : along, s.at.uv.x);
    feedback_anchor_and_v = vec4(anchored(s.at.rest), s.at.uv.y);
    feedback_random = random(ivec3(cell.tag, index, 2));
}
