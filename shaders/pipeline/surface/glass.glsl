// What is seen through glass. The view is refracted where it enters and again where it leaves, and then looked up in
// the picture so far. Wyman 2005, "An Approximate Image-Space Approach for Interactive Refraction".
#include "lib/blur.glsl"
#include "pipeline/surface/guide.glsl"

uniform sampler2D color_behind;  // a blur pyramid
uniform sampler2D glass_guide;   // see guide.glsl
uniform ivec4 scene_rect;        // outside it the guide holds what earlier frames left
uniform vec2 jitter;             // of this sample of the frame, as in deform/project.glsl

// The side of a pixel of the picture, in those of this target. Glass then looks the same in a smaller one.
#ifdef HALF_SIZE
const float PIXEL = 0.5;
#else
const float PIXEL = 1.0;
#endif

vec4 guide_at(vec2 pixel) {
    pixel += 2.0 * jitter * camera.resolution;  // the guide has no MSAA, so the frame's samples spread over a whole pixel
    bool inside = all(greaterThan(pixel, vec2(scene_rect.xy) + 0.5)) && all(lessThan(pixel, vec2(scene_rect.zw) - 0.5));
    return inside ? textureLod(glass_guide, pixel / camera.resolution, 0.0) : EMPTY_GUIDE;
}

// The pixel that shows `point`. It is measured from this fragment's own, so that a straight ray stays on that.
vec2 pixel_of(vec3 point) {
    vec4 there = camera.clip_from_world * vec4(point, 1), here = camera.clip_from_world * vec4(f_position, 1);
    return gl_FragCoord.xy + (there.xy / max(there.w, 0.05 * here.w) - here.xy / here.w) * 0.5 * camera.resolution;
}

// Specular anti-aliasing: the roughness that stands for how far the surface turns within one pixel. Clear glass needs
// it at its outline, which is all reflection and narrower than a pixel.
float roughness_of_pixel(Surface surface) {
    float slant = 1.0 - abs(dot(surface.normal, normalize(f_view.xyz)));
    return min(sqrt(0.5 * PIXEL * length(fwidth(f_normal))), 0.6) * slant;
}

struct Ray {
    vec3 from;
    vec3 direction;
};

// A better guess than `way` at how far the far side is along `inside`: one step of Newton's method, which meets the
// tangent plane that the guide has there.
float toward_far_side(vec3 inside, float way) {
    vec3 guess = f_position + inside * way, v = toward_camera(guess);
    vec4 far_side = guide_at(pixel_of(guess));
    vec3 normal = guide_normal(far_side), met = guess - v * (far_side.z - view_distance(guess)) / dot(v, camera.back);
    float better = way + dot(met - guess, normal) / max(dot(inside, normal), 0.3);
    return far_side.z > 0.0 ? clamp(better, 0.4 * way, 4.0 * way) : 0.5 * way;
}

// The view as it leaves the far side. A thin wall has no thickness, so its two sides undo each other.
Ray refracted_view(Surface surface, vec3 v, float ior) {
    vec3 n = dot(surface.normal, v) > 0.0 ? surface.normal : unit(reflect(surface.normal, v)), inside = refract(-v, n, 1.0 / ior);
    float thickness = surface.front ? max(surface.thickness, 0.0) : 0.0;
    thickness /= max(length(mat3(object.object_from_world) * inside), 1e-20);
    float gap = guide_at(gl_FragCoord.xy).z - view_distance(f_position);
    gap = gap > 0.0 ? toward_far_side(inside, toward_far_side(inside, gap)) : thickness;
    vec3 leaves = f_position + inside * min(thickness, gap);
    // A volume that is thinner than its mesh is that much less of a lens.
    vec4 far_side = guide_at(pixel_of(leaves));
    vec3 outward = unit(mix(-n, guide_normal(far_side), far_side.z > EMPTY_GUIDE.z ? sat(1.5 * thickness / max(gap, 1e-20)) : 0.0));
    // Past the critical angle it is reflected inside. That sets in gradually, since a sharp edge would have steps.
    float cosine = dot(inside, outward), room = 1.0 - square(ior) * (1.0 - square(cosine));
    vec3 direction = ior * (inside - outward * cosine) + outward * sqrt(max(room, 0.0));
    return Ray(leaves, unit(mix(unit(direction), reflect(inside, outward), ramp(0.0, -0.5, room))));
}

// Premultiplied, and as bright as it is in the picture. `v` points at the camera.
vec4 behind_glass(Surface surface, vec3 v) {
    float ior = max(surface.ior, 1.0), roughness = sat(surface.roughness) * sqrt(sat(2.0 * ior - 2.0));
    Ray ray = refracted_view(surface, v, ior);
    // How far away the things behind it are is not known, so they are taken to be as far as the object is large.
    float reach = 0.9 * object.size, to_floor = (ray.from.y - floor_y) / max(-ray.direction.y, 1e-6);
    vec2 pixel = pixel_of(ray.from + ray.direction * (to_floor > 0.0 ? min(to_floor, reach) : reach));
    // What stands in front of the glass must not show in it.
    pixel = guide_at(pixel).w < view_distance(f_position) ? gl_FragCoord.xy : pixel;
    float scattered = 0.35 * square(roughness) * reach / pixel_size(f_position);
    float squeezed = 0.4 * PIXEL * min(max(length(dFdx(pixel)), length(dFdy(pixel))) - 1.0, 6.0);
    vec2 uv = pixel / camera.resolution;
#if defined(POLISHED) && defined(QUICK_GLASS)
    vec4 pictured = trilinear_blur(color_behind, uv, max(squeezed, 0.0));
#else
    vec4 pictured = gaussian_blur(color_behind, uv, max(scattered, squeezed));
#endif

    // A ray that turns far aside, or leaves the picture, meets what the picture does not show: the surroundings.
    vec2 beyond = abs(uv - 0.5) - 0.5;
    float aside = max(ramp(0.94, 0.62 - 2.0 * square(roughness), dot(ray.direction, -v)), ramp(0.0, 0.3, max(beyond.x, beyond.y)));
    vec3 around = prefiltered_radiance(ray.direction, max(sat(1.5 * roughness), 0.12 + roughness_of_pixel(surface)));
#ifdef PRESET_LIGHTS
    // A dark backdrop stands for a dark room, in which only the soft boxes would be bright.
    vec4 room = textureLod(color_behind, vec2(0.5), 20.0);
    around *= mix(sat(0.15 + 2.5 * luminance(room.rgb) + 1.0 - room.a), 1.0, ramp(0.3, 1.0, luminance(around)));
    // Before a bright one they are dimmed instead, as by a photographer's black flags, which give glass its outline.
    around /= mix(1.0, dark_gloss * dark_gloss, sat(luminance(room.rgb)));
#endif
    around = compress_highlights(around * exposure, 0.72);
    return mix(pictured, vec4(around, 1), aside);
}

// Lays what comes through under `own`, the light that the surface itself reflects and emits. The result is as
// opaque as what is behind, or as the light that the glass takes from that.
vec4 glass_color(Surface surface, vec3 v, vec3 own, out float clarity) {
    Shading s = shading_of(surface, v);
    vec3 passed = transmittance(surface) * (1.0 - sat(s.reflectance)) * under_lobes(s, surface);
    clarity = luminance(passed);
    // The toe of the tone curve would take the faint reflections off clear glass.
    own = mix(tone_map(own), compress_highlights(own, 0.72), clarity);
#ifdef REFRACTS
    vec4 behind = behind_glass(surface, v);
    // One alpha can only dim evenly whatever is laid beneath a transparent picture, so the tint is added as a colour.
    float clear = 0.5 * (clarity - largest(-passed));
    vec3 tint = max(passed - clear, 0.0), color = sat(own + passed * behind.rgb + tint * (1.0 - behind.a));
    return vec4(color, max(1.0 - clear * (1.0 - behind.a), largest(color)));
#else
    // The far side of a volume only reflects, and is blended over what it lets through.
    return vec4(own, max(1.0 - clarity, largest(own)));
#endif
}
