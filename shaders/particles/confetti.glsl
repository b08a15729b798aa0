/*---
summary: Shades paper as it turns, so that it flickers under any lights.
space: world
detail: 0
---*/

void shade(inout Surface surface, Params params) {
    float lit = dot(surface.normal, unit(camera.back + 0.7 * camera.up - 0.5 * camera.right));
    surface.color = mix(surface.color * (0.62 + 0.38 * lit), vec3(1), 0.3 * pow(sat(lit), 40.0));
}
