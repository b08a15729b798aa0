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
    vec2 inside = (0.5 - 0.5 * abs(at)) * camera.resolution - 1.0;  // in pixels
    vec2 fade = smoothstep(0.0, 0.15 * min(camera.resolution.x, camera.resolution.y), inside);
    return fade.x * fade.y;
#else
    return 1.0;
#endif
}
