// The floor is not geometry: each pixel finds where its ray meets it.
#include "lib/camera.glsl"

uniform float floor_y;

// `at` runs from -1 to 1 over the picture. w is 0 where the ray misses the top of the floor.
vec4 on_floor(vec2 at) {
    vec3 aside = camera.right * at.x * camera.half_view.x + camera.up * at.y * camera.half_view.y;
    vec3 from = camera.perspective ? camera.position : camera.position + aside;
    vec3 ray = camera.perspective ? aside - camera.back : -camera.back;
    bool meets = ray.y < -1e-5 && camera.position.y > floor_y;
    return vec4(from + ray * (floor_y - from.y) / min(ray.y, -1e-5), meets ? 1.0 : 0.0);
}

// With EDGE_FADE, what lies on the floor fades to nothing before the picture's edge, so that a page shows no box.
float edge_fade(vec2 at) {
#ifdef EDGE_FADE
    // The margin is a sixth of the picture each way, with round corners, and ends a pixel short of the edge.
    vec2 into_margin = max((abs(at) + 2.0 / camera.resolution) * 3.0 - 2.0, 0.0);
    return 1.0 - smoothstep(0.0, 1.0, length(into_margin));
#else
    return 1.0;
#endif
}
