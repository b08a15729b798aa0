// What is seen through glass. The view is refracted where it enters and again where it leaves, and then looked up in
// the picture so far. Wyman 2005, "An Approximate Image-Space Approach for Interactive Refraction".
#include "lib/blur.glsl"
#include "pipeline/surface/guide.glsl"

uniform sampler2D color_behind;  // a blur pyramid
uniform sampler2D glass_guide;   // see guide.glsl
uniform ivec4 scene_rect;        // outside it the guide holds what earlier frames left

vec4 guide_at(vec2 pixel) {
    bool inside = all(greaterThan(pixel, vec2(scene_rect.xy) + 0.5)) && all(lessThan(pixel, vec2(scene_rect.zw) - 0.5));
    return inside ? textureLod(glass_guide, pixel / camera.resolution, 0.0) : EMPTY_GUIDE;
}

// The pixel that shows `point`. It is measured from this fragment's own, so that a straight ray stays on that.
vec2 pixel_of(vec3 point) {
    vec4 there = camera.clip_from_world * vec4(point, 1), here = camera.clip_from_world * vec4(f_position, 1);
    return gl_FragCoord.xy + (there.xy / max(there.w, 0.05 * here.w) - here.xy / here.w) * 0.5 * camera.resolution;
}

struct Ray {
    vec3 from;
    vec3 direction;
};

// The view as it leaves the far side. A thin wall has no thickness, so its two sides undo each other.
Ray refracted_view(Surface surface, vec3 v, float ior) {
    vec3 n = dot(surface.normal, v) > 0.0 ? surface.normal : unit(reflect(surface.normal, v)), inside = refract(-v, n, 1.0 / ior);
    float thickness = surface.front ? max(surface.thickness, 0.0) : 0.0;
    thickness /= max(length(mat3(object.object_from_world) * inside), 1e-20);
    float gap = guide_at(gl_FragCoord.xy).z - view_distance(f_position);
    gap = gap > 0.0 ? gap : thickness;
    vec3 leaves = f_position + inside * min(thickness, gap);
    // A volume that is thinner than its mesh is that much less of a lens.
    vec4 far_side = guide_at(pixel_of(leaves));
    vec3 outward = unit(mix(-n, guide_normal(far_side), far_side.z > EMPTY_GUIDE.z ? sat(thickness / max(gap, 1e-20)) : 0.0));
    vec3 direction = refract(inside, -outward, ior);
    if (direction == vec3(0)) {  // total internal reflection, after which it leaves as if through a parallel face
        inside = reflect(inside, outward);
        direction = refract(inside, dot(inside, n) < 0.0 ? n : -n, ior);
        direction = direction == vec3(0) ? inside : direction;
    }
    return Ray(leaves, direction);
}

// Premultiplied, and as bright as it is in the picture. `v` points at the camera.
vec4 behind_glass(Surface surface, vec3 v) {
    float ior = max(surface.ior, 1.0), roughness = sat(surface.roughness) * sqrt(sat(2.0 * ior - 2.0));
    Ray ray = refracted_view(surface, v, ior);
    // How far away the things behind it are is not known, so they are taken to be as far as the object is large.
    float reach = 0.7 * object.size, to_floor = (ray.from.y - floor_y) / max(-ray.direction.y, 1e-6);
    vec2 pixel = pixel_of(ray.from + ray.direction * (to_floor > 0.0 ? min(to_floor, reach) : reach));
    // What stands in front of the glass must not show in it.
    pixel = guide_at(pixel).w < view_distance(f_position) ? gl_FragCoord.xy : pixel;
    float scattered = 0.45 * square(roughness) * reach / pixel_size(f_position);
    float squeezed = 0.4 * min(max(length(dFdx(pixel)), length(dFdy(pixel))) - 1.0, 6.0);
    vec2 uv = pixel / camera.resolution;
    vec4 pictured = gaussian_blur(color_behind, uv, max(scattered, squeezed));

    // A ray that turns far aside, or leaves the picture, meets what the picture does not show: the surroundings.
    vec2 beyond = abs(uv - 0.5) - 0.5;
    float aside = max(ramp(0.85, 0.35, dot(ray.direction, -v)), ramp(0.0, 0.3, max(beyond.x, beyond.y)));
    vec3 around = compress_highlights(prefiltered_radiance(ray.direction, max(roughness, 0.04)) * exposure, 0.72);
    return mix(pictured, vec4(around, 1), aside);
}

// Lays what comes through under `own`, the light that the surface itself reflects and emits. The result is as
// opaque as what is behind, or as the light that the glass takes from that.
vec4 glass_color(Surface surface, vec3 v, vec3 own, out float clarity) {
    Shading s = shading_of(surface, v);
    vec3 passed = transmittance(surface) * (1.0 - sat(s.reflectance)) * under_layers(s, surface);
    clarity = luminance(passed);
    // The toe of the tone curve would take the faint reflections off clear glass.
    own = mix(tone_map(own), compress_highlights(own, 0.72), clarity);
    vec4 behind = behind_glass(surface, v);
    vec3 color = compress_highlights(own + passed * behind.rgb, 1.0);
    // Over a transparent background, whatever is laid beneath is dimmed evenly, so the tint is added as a colour.
    float least = -largest(-passed);
    vec4 alone = vec4(own + passed - least, 1.0 - least);
    alone.rgb = compress_highlights(alone.rgb, 1.0);
    alone.a = max(alone.a, largest(alone.rgb));
    return vec4(min(color + (alone.rgb - sat(own)) * (1.0 - behind.a), 1.0), mix(alone.a, 1.0, behind.a));
}
