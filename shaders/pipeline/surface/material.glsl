// A fragment's surface, as its material gives it and as the shading hooks change it.
#define FRAGMENT
#include "lib/effect.glsl"

#ifndef DATA
#define DATA 1
#endif
in vec3 f_position;
in vec4 f_view;
in vec3 f_normal;
in vec3 f_rest;
in vec2 f_uv;
in vec2 f_uv2;
in vec4 f_color;
in vec4 f_data[DATA];
#ifdef WIREFRAME
in vec3 f_corner;
#endif

uniform vec4 material_color;
uniform vec3 material_back_color;
uniform vec3 material_emissive;
uniform vec2 material_metallic_roughness;
uniform vec2 material_mapped;  // for each of those two, 1 if its texture counts
uniform float material_normal_scale;
uniform float material_occlusion_strength;
uniform float material_cutoff;
uniform vec4 material_wire;  // the lines' colour; w is 0 if the shader is to pick one
uniform float handedness;
uniform int instance;

// Each of the *_MAP defines is 1 or 2 for the set of UVs that the texture uses.
#define UV(name, set) (name##_transform * vec3(set == 2 ? f_uv2 : surface.uv, 1)).xy
#ifdef SHARP
#define READ(name, set) texture(name##_map, UV(name, set), -0.8)  // keeps a screenshot's text crisp, and is slower
#else
#define READ(name, set) texture(name##_map, UV(name, set))
#endif
uniform sampler2D color_map;
uniform mat3 color_transform;
uniform sampler2D back_map;
uniform mat3 back_transform;
uniform sampler2D metallic_roughness_map;
uniform mat3 metallic_roughness_transform;
uniform sampler2D normal_map;
uniform mat3 normal_transform;
uniform sampler2D occlusion_map;
uniform mat3 occlusion_transform;
uniform sampler2D emissive_map;
uniform mat3 emissive_transform;

// Colour textures are premultiplied, so that filtering takes no colour from what is transparent.
vec4 unpremultiply(vec4 texel) { return vec4(texel.rgb / max(texel.a, 1e-4), texel.a); }

vec3 apply_normal_map(vec3 normal, vec2 uv, vec3 texel, bool front) {
    vec3 dx = cross(dFdy(f_position), normal), dy = cross(normal, dFdx(f_position));
    float orientation = sign(dot(dFdx(f_position), dx)) * (front ? 1.0 : -1.0);
    vec3 tangent = unit(dx * dFdx(uv.x) + dy * dFdy(uv.x)), bitangent = unit(dx * dFdx(uv.y) + dy * dFdy(uv.y));
    vec3 bump = texel * 2.0 - 1.0;
    return unit((tangent * bump.x + bitangent * bump.y) * material_normal_scale * orientation + normal * bump.z);
}

Surface material_surface(out vec3 smooth_normal) {
    bool front = gl_FrontFacing == (handedness > 0.0);
    smooth_normal = f_normal * (front ? 1.0 : -1.0) * inversesqrt(dot(f_normal, f_normal) + 1e-12);
    Surface surface = plain_surface(f_position, smooth_normal, vec3(0));
    surface.uv = f_uv;
    surface.rest = f_rest;
    surface.front = front;
#ifdef PROP
    surface.color = vec3(1);
#else
    vec4 color = vec4(1);
#ifdef VERTEX_COLORS
    color *= f_color;
#endif
#ifdef COLOR_MAP
    vec4 texel = READ(color, COLOR_MAP);
#else
    vec4 texel = vec4(1);
#endif
#ifdef OWN_ALPHA
    color *= unpremultiply(texel);
#else
    color = vec4(color.rgb * texel.rgb, 1);
#endif
#ifdef BACK_MAP
    vec4 back = unpremultiply(READ(back, BACK_MAP)) * vec4(material_back_color, material_color.a);
#else
    vec4 back = vec4(material_back_color, color.a * material_color.a);
#endif
    color *= material_color;
#ifdef BACK
    color = front ? color : back;
#endif
#ifdef MASK
    color.a = sat((color.a - material_cutoff) / max(pixel_width(color.a), 1e-4) + 0.5);
#endif
    surface.color = color.rgb;
    surface.opacity = color.a;
    surface.emissive = material_emissive;
    vec2 finish = material_metallic_roughness;
#ifdef METALLIC_ROUGHNESS_MAP
    finish *= mix(vec2(1), READ(metallic_roughness, METALLIC_ROUGHNESS_MAP).bg, material_mapped);
#endif
    surface.metallic = finish.x;
    surface.roughness = finish.y;
#ifdef NORMAL_MAP
    surface.normal = apply_normal_map(smooth_normal, UV(normal, NORMAL_MAP), READ(normal, NORMAL_MAP).xyz, front);
#endif
#ifdef OCCLUSION_MAP
    surface.occlusion = mix(1.0, READ(occlusion, OCCLUSION_MAP).r, material_occlusion_strength);
#endif
#ifdef EMISSIVE_MAP
    surface.emissive *= READ(emissive, EMISSIVE_MAP).rgb;
#endif
#endif
    return surface;
}

// Spaces are numbered object, world, clip.
Surface in_space(Surface surface, int space) {
    if (space == 0) {
        surface.position = (object.object_from_world * vec4(surface.position, 1)).xyz;
        surface.normal = unit(surface.normal * mat3(object.world_from_object));
    } else if (space == 2) {
        vec4 clip = camera.clip_from_world * vec4(surface.position, 1);
        surface.position = clip.xyz / clip.w;
        surface.normal *= mat3(camera.right, camera.up, camera.back);
    }
    return surface;
}

// What a hook made of `before`, which is `was` in the hook's space.
Surface in_world(Surface seen, Surface before, Surface was, int space) {
    vec3 normal = space == 0 ? seen.normal * mat3(object.object_from_world)
                : space == 2 ? mat3(camera.right, camera.up, camera.back) * seen.normal : seen.normal;
    seen.normal = seen.normal == before.normal ? was.normal : unit(normal);
    seen.position = was.position;
    seen.data = vec4(0);
    return seen;
}

#pragma effects

Surface hooked_surface(out vec3 smooth_normal) {
    Surface surface = material_surface(smooth_normal);
#ifdef WIREFRAME
    vec3 pixels = f_corner / max(vec3(pixel_width(f_corner.x), pixel_width(f_corner.y), pixel_width(f_corner.z)), 1e-9);
    float line = sat(max(0.55, camera.resolution.y / 1100.0) + 0.5 - min(pixels.x, min(pixels.y, pixels.z)));
    vec3 contrast = luminance(surface.color) > 0.06 ? surface.color * 0.08 : surface.color + 0.6;
    vec3 wire = material_wire.w > 0.0 ? material_wire.rgb : mix(surface.color, contrast, sat(2.0 * surface.opacity));
    float opacity = mix(surface.opacity, 1.0, line);
    surface.color = mix(surface.color, wire, line / max(opacity, 1e-4));
    surface.opacity = opacity;
#endif
    #pragma each shade(surface)
    #pragma each shade_copy(surface)
    #pragma each shade_prop(surface)
    surface.opacity = sat(surface.opacity);
    return surface;
}
