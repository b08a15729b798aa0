// A fragment's surface, as its material gives it and as the shading hooks change it.
#define FRAGMENT
#include "pipeline/piece.glsl"
#include "lib/color.glsl"
#include "lib/lobes.glsl"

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
#ifdef TANGENTS
in vec4 f_tangent;
#endif
#ifdef WIREFRAME
in vec3 f_corner;
#endif
#ifdef PIECES
flat in ivec2 f_piece;
#endif
#ifdef PIECE_TINT
flat in vec4 f_tint;
#endif
#ifdef DERIVED
in vec4 f_paint;  // of a grain or an outline
in vec2 f_glow_and_cutoff;
#endif

const float NEARLY_SOLID = 0.9;  // above this opacity a surface counts in depth pictures, such as that for SSAO

uniform vec4 material_color;
uniform vec3 material_back_color;
uniform vec3 material_emissive;
uniform vec2 material_metallic_roughness;
uniform vec2 material_mapped;  // for each of those two, 1 if its texture counts
uniform float material_normal_scale;
uniform float material_occlusion_strength;
uniform float material_cutoff;
uniform vec3 material_glossy_specular;
uniform vec4 material_wire;  // the lines' colour; w is 0 if the shader is to pick one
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
uniform sampler2D glossy_specular_map;
uniform mat3 glossy_specular_transform;

// Colour textures are premultiplied, so that filtering takes no colour from what is transparent.
vec4 unpremultiply(vec4 texel) { return vec4(texel.rgb / max(texel.a, 1e-4), texel.a); }

// The directions in which u and v grow, and the normal. They come from the mesh's own tangents where it has them, and
// else from how `uv` changes between pixels: Schueler 2013, "Followup: Normal Mapping Without Precomputed Tangents".
mat3 tangent_frame(vec3 normal, vec2 uv, bool front) {
    float side = front ? 1.0 : -1.0;
    vec3 dx = cross(dFdy(f_position), normal), dy = cross(normal, dFdx(f_position));
    float orientation = sign(dot(dFdx(f_position), dx)) * side;
    vec3 tangent = unit(dx * dFdx(uv.x) + dy * dFdy(uv.x)) * orientation;
    vec3 bitangent = unit(dx * dFdx(uv.y) + dy * dFdy(uv.y)) * orientation;
#ifdef TANGENTS
    if (abs(f_tangent.w) > 0.5) {
        tangent = unit(f_tangent.xyz - normal * dot(normal, f_tangent.xyz)) * side;
        bitangent = cross(normal, tangent) * sign(f_tangent.w) * side;
    }
#endif
    return mat3(tangent, bitangent, normal);
}

vec3 mapped_normal(mat3 frame, vec3 texel, float scale) { return unit(frame * ((texel * 2.0 - 1.0) * vec3(scale, scale, 1))); }

// Finds the colour and the share of metal that reflect as a diffuse and a specular colour do, by solving the two
// mixes of `shading_of`. The conversion is that of the KHR_materials_pbrSpecularGlossiness examples.
void convert_specular_glossiness(inout Surface surface, vec3 specular) {
    const float F0 = DIELECTRIC_F0;
    vec3 diffuse = surface.color * (1.0 - largest(specular)) / (1.0 - F0);
    float shine = luminance(specular), b = luminance(diffuse) + shine - 2.0 * F0;
    float metallic = shine <= F0 ? 0.0 : sat((sqrt(max(b * b + 4.0 * F0 * (shine - F0), 0.0)) - b) / (2.0 * F0));
    vec3 of_metal = (specular - F0 * (1.0 - metallic)) / max(metallic, 1e-4);
    surface.color = sat(mix(diffuse / max(1.0 - metallic, 1e-4), of_metal, metallic * metallic));
    surface.metallic = metallic;
}

#include "pipeline/surface/lobes.glsl"

Surface material_surface(out vec3 smooth_normal) {
#ifdef PIECES
    begin_piece(f_piece.x);
    handedness = float(f_piece.y);  // so that a material without hooks reads nothing of the table
#endif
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
#ifdef PIECE_TINT
    color.rgb *= f_tint.rgb;
#endif
#ifdef BACK
    color = front ? color : back;
#endif
#ifdef MASK
    // Only an edge is smoothed: an even alpha that equals the cutoff is opaque, and so is all with a cutoff of 0.
    float covered = sat((color.a - material_cutoff) / max(pixel_width(color.a), 1e-6) + 0.5);
    color.a = pixel_width(color.a) > 1e-5 && material_cutoff > 0.0 ? covered : step(material_cutoff - 1e-6, color.a);
#endif
    surface.color = color.rgb;
    surface.opacity = color.a;
#ifdef PIECE_TINT
    surface.opacity *= f_tint.a;
#endif
    surface.emissive = material_emissive;
    vec2 metal_rough = material_metallic_roughness;
#ifdef METALLIC_ROUGHNESS_MAP
    metal_rough *= mix(vec2(1), READ(metallic_roughness, METALLIC_ROUGHNESS_MAP).bg, material_mapped);
#endif
    surface.metallic = metal_rough.x;
    surface.roughness = metal_rough.y;
#ifdef GLOSSY_SPECULAR_MAP
    vec4 glossy = READ(glossy_specular, GLOSSY_SPECULAR_MAP);
    surface.roughness = 1.0 - (1.0 - surface.roughness) * mix(1.0, glossy.a, material_mapped.y);
#else
    vec4 glossy = vec4(1);
#endif
#ifdef SPECULAR_GLOSSINESS
    convert_specular_glossiness(surface, material_glossy_specular * linear_from_srgb(glossy.rgb));
#endif
#ifdef NORMAL_MAP
    mat3 frame = tangent_frame(smooth_normal, UV(normal, NORMAL_MAP), front);
    surface.normal = mapped_normal(frame, READ(normal, NORMAL_MAP).xyz, material_normal_scale);
#endif
#ifdef OCCLUSION_MAP
    surface.occlusion = mix(1.0, READ(occlusion, OCCLUSION_MAP).r, material_occlusion_strength);
#endif
#ifdef EMISSIVE_MAP
    surface.emissive *= READ(emissive, EMISSIVE_MAP).rgb;
#endif
    read_lobes(surface, smooth_normal);
#endif
    return surface;
}

// The share of light that glass lets through, apart from what its surface reflects. A volume tints it once, on entry.
vec3 transmittance(Surface surface) {
    vec3 volume = beer_lambert(surface.attenuation_color, surface.attenuation_distance, surface.thickness);
    vec3 tint = surface.front || surface.thickness <= 0.0 ? sat(surface.color) * volume : vec3(1);
    return tint * sat(surface.transmission) * (1.0 - sat(surface.metallic));
}

// The share of a light that one face of glass keeps from what is straight behind it, by reflecting, bending or
// scattering it. That is more at a slant, so a shadow has a dark rim. The matrix is that of the light's view.
float diverted_share(Surface surface, mat4 clip_from_world) {
    vec3 along = unit(vec3(clip_from_world[0].z, clip_from_world[1].z, clip_from_world[2].z));
    float slant = square(1.0 - abs(dot(surface.normal, along)));
    float lost = surface.thickness > 0.0 ? mix(0.12, 0.85, slant) : mix(0.06, 0.5, slant);
    return mix(lost, 0.6, sat(surface.roughness)) * sat(4.0 * surface.ior - 4.0);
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
    // An object that is scaled to nothing along some axis has no way back from its own space.
    bool flattened = space == 0 && dot(unit(before.normal * mat3(object.object_from_world)), unit(was.normal)) < 0.99;
    seen.normal = seen.normal == before.normal || flattened ? was.normal : unit(normal);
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
#ifdef DERIVED
    if (surface.opacity < f_glow_and_cutoff.y) discard;
    surface.opacity = 1.0;
    surface.color = mix(surface.color, f_paint.rgb, sat(f_paint.a));
    surface.emissive += surface.color * max(f_glow_and_cutoff.x, 0.0);
#endif
    surface.opacity = sat(surface.opacity);
    return surface;
}
