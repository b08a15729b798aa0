/*---
summary: Shows a box as a soap bubble, with a coloured rim and the highlights of two windows.
detail: 0
---*/

void shade(inout Surface surface, Params params) {
    vec3 world = (object.world_from_object * vec4(surface.position, 1)).xyz;
    vec3 sight = unit(mat3(object.object_from_world) * toward_camera(world));
    // Where the line of sight passes the middle, in radii, and then as the camera sees that.
    vec3 passing = (surface.rest - sight * dot(surface.rest, sight)) / (0.48 * object.rest.size);
    float off_center = length(passing), edge = pixel_width(off_center);
    vec2 at = off_center * (unit(mat3(object.world_from_object) * passing) * mat3(camera.right, camera.up, camera.back)).xy;

    float rim = pow(sat(off_center), 5.0), film = 2.2 * at.y + 5.0 * noise(1.3 * at + vec2(0.3 * clock.time, piece.index));
    vec3 colors = (vec3(0.4, 0.42, 0.55) + 0.33 * cos(film + 3.0 * rim + vec3(0, 2.1, 4.2))) * (1.0 - 0.45 * rim * rim);
    vec2 upper = (at - vec2(-0.42, 0.5)) * mat2(0.77, 0.64, -0.64, 0.77), lower = (at - vec2(0.46, -0.55)) * mat2(0.77, 0.64, -0.64, 0.77);
    float shine = ramp(1.0, 0.5, length(upper / vec2(0.24, 0.12))) + 0.45 * ramp(1.0, 0.3, length(lower / vec2(0.3, 0.08)));
    surface.color *= mix(colors, vec3(1), sat(1.5 * shine));
    surface.opacity *= sat(0.02 + 0.68 * rim * rim + 0.22 * rim + 0.85 * shine) * sat((1.0 - off_center) / (edge + 1e-6) + 0.5) * float(surface.front);
}
