/*---
summary: Shows a box as a soft, round flake.
detail: 0
---*/

void shade(inout Surface surface, Params params) {
    vec3 world = (object.world_from_object * vec4(surface.position, 1)).xyz;
    vec3 sight = unit(mat3(object.object_from_world) * toward_camera(world));
    float off_center = length(cross(surface.rest, sight)) / (0.5 * object.rest.size);
    // Its edge is a little darker, so that it shows before white too. One that nearly touches the lens is a faint blur.
    surface.color *= mix(vec3(1), vec3(0.62, 0.7, 0.84), ramp(0.3, 0.9, off_center));
    float near = ramp(0.035, 0.012, object.size / (pixel_size(world) * camera.resolution.y));
    surface.opacity *= ramp(1.0, 0.45 * near, off_center) * mix(0.25, 1.0, near) * float(surface.front);
}
