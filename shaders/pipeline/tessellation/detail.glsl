// How finely a patch is cut, and whether this pass can see it at all.
#include "pipeline/deform/vertex.glsl"

struct Detail {
    float level;
    float min_level;
    float near;
    float far;
    vec3 cells;  // for `auto`: how many a unit of object space holds along each axis; otherwise zero
    float smoothing;
};
uniform Detail detail;

uniform vec4 frustum_planes[5];  // inside is positive
uniform vec3 travel_low;      // bounds on how far the effects move any point, in world space
uniform vec3 travel_high;

vec3 in_world(vec3 position) { return (object.world_from_object * vec4(position, 1)).xyz; }

// It depends on the edge's ends alone, in either order, so the patches on both sides agree.
float edge_level(vec3 a, vec3 b) {
    if (detail.cells != vec3(0)) return clamp(ceil(length((a - b) * detail.cells) - 0.01), 1.0, detail.level);
    float away = distance(in_world((a + b) * 0.5), camera.position) - 0.25 * length(mat3(object.world_from_object) * (a - b));
    float share = sat((away - detail.near) / max(detail.far - detail.near, 1e-20));
    return share == 0.0 ? detail.level : detail.level * pow(detail.min_level / detail.level, share);
}

// `low` and `high` bound the undeformed patch in world space.
bool outside_frustum(vec3 low, vec3 high) {
    low += travel_low;
    high += travel_high;
    bool outside = false;
    for (int i = 0; i < 5; i++) {
        vec4 plane = frustum_planes[i];
        outside = outside || dot(plane.xyz, mix(low, high, greaterThan(plane.xyz, vec3(0)))) + plane.w < 0.0;
    }
    return outside;
}
