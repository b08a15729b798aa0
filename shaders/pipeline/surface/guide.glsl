// The guide tells glass what lies along each pixel's ray. x and y are the normal of its own far side, z the distance
// to that, and w the distance to the nearest opaque surface.
#include "lib/camera.glsl"

const vec4 EMPTY_GUIDE = vec4(0, 0, -1e30, 1e30);

float view_distance(vec3 position) { return dot(camera.position - position, camera.back); }

// A stereographic projection about the view, which is smooth for every normal that points away from the camera.
vec2 guide_from_normal(vec3 normal) {
    vec3 seen = normal * mat3(camera.right, camera.up, camera.back);
    return seen.xy / max(1.0 - seen.z, 0.05);
}

vec3 guide_normal(vec4 guide) {
    float squared = dot(guide.xy, guide.xy);
    return mat3(camera.right, camera.up, camera.back) * vec3(2.0 * guide.xy, squared - 1.0) / (squared + 1.0);
}
