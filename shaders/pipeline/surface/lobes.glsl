// The part of a material that glTF's extensions describe. pipeline/surface/material.glsl includes it.
// Each group of values is read only if its define says that it may show.
uniform float material_ior;
uniform float material_specular;
uniform vec3 material_specular_color;
uniform float material_transmission;
uniform float material_thickness;
uniform vec3 material_attenuation_color;
uniform float material_attenuation_distance;
uniform float material_clearcoat;
uniform float material_clearcoat_roughness;
uniform float material_clearcoat_normal_scale;
uniform vec3 material_sheen;
uniform float material_sheen_roughness;
uniform float material_iridescence;
uniform float material_iridescence_ior;
uniform float material_iridescence_thickness;
uniform float material_iridescence_least_thickness;
uniform float material_anisotropy;
uniform float material_anisotropy_rotation;  // in degrees

uniform sampler2D specular_map;
uniform mat3 specular_transform;
uniform sampler2D specular_color_map;
uniform mat3 specular_color_transform;
uniform sampler2D transmission_map;
uniform mat3 transmission_transform;
uniform sampler2D thickness_map;
uniform mat3 thickness_transform;
uniform sampler2D clearcoat_map;
uniform mat3 clearcoat_transform;
uniform sampler2D clearcoat_roughness_map;
uniform mat3 clearcoat_roughness_transform;
uniform sampler2D clearcoat_normal_map;
uniform mat3 clearcoat_normal_transform;
uniform sampler2D sheen_map;
uniform mat3 sheen_transform;
uniform sampler2D sheen_roughness_map;
uniform mat3 sheen_roughness_transform;
uniform sampler2D iridescence_map;
uniform mat3 iridescence_transform;
uniform sampler2D iridescence_thickness_map;
uniform mat3 iridescence_thickness_transform;
uniform sampler2D anisotropy_map;
uniform mat3 anisotropy_transform;

void read_lobes(inout Surface surface, vec3 smooth_normal) {
#if defined(SPECULAR) || defined(TRANSMISSION)
    surface.ior = material_ior;
    surface.specular = material_specular;
    surface.specular_color = material_specular_color;
#endif
#ifdef SPECULAR_MAP
    surface.specular *= READ(specular, SPECULAR_MAP).a;
#endif
#ifdef SPECULAR_COLOR_MAP
    surface.specular_color *= READ(specular_color, SPECULAR_COLOR_MAP).rgb;
#endif

#ifdef TRANSMISSION
    surface.transmission = material_transmission;
    surface.thickness = material_thickness;
    surface.attenuation_color = material_attenuation_color;
    surface.attenuation_distance = material_attenuation_distance;
#endif
#ifdef TRANSMISSION_MAP
    surface.transmission *= READ(transmission, TRANSMISSION_MAP).r;
#endif
#ifdef THICKNESS_MAP
    surface.thickness *= READ(thickness, THICKNESS_MAP).g;
#endif

#ifdef CLEARCOAT
    surface.clearcoat = material_clearcoat;
    surface.clearcoat_roughness = material_clearcoat_roughness;
#endif
#ifdef CLEARCOAT_MAP
    surface.clearcoat *= READ(clearcoat, CLEARCOAT_MAP).r;
#endif
#ifdef CLEARCOAT_ROUGHNESS_MAP
    surface.clearcoat_roughness *= READ(clearcoat_roughness, CLEARCOAT_ROUGHNESS_MAP).g;
#endif
#ifdef CLEARCOAT_NORMAL_MAP
    mat3 coat_frame = tangent_frame(smooth_normal, UV(clearcoat_normal, CLEARCOAT_NORMAL_MAP), surface.front);
    vec3 coat_texel = READ(clearcoat_normal, CLEARCOAT_NORMAL_MAP).xyz;
    surface.clearcoat_normal = mapped_normal(coat_frame, coat_texel, material_clearcoat_normal_scale);
#endif

#ifdef SHEEN
    surface.sheen = material_sheen;
    surface.sheen_roughness = material_sheen_roughness;
#endif
#ifdef SHEEN_MAP
    surface.sheen *= READ(sheen, SHEEN_MAP).rgb;
#endif
#ifdef SHEEN_ROUGHNESS_MAP
    surface.sheen_roughness *= READ(sheen_roughness, SHEEN_ROUGHNESS_MAP).a;
#endif

#ifdef IRIDESCENCE
    surface.iridescence = material_iridescence;
    surface.iridescence_ior = material_iridescence_ior;
    surface.iridescence_thickness = material_iridescence_thickness;
#endif
#ifdef IRIDESCENCE_MAP
    surface.iridescence *= READ(iridescence, IRIDESCENCE_MAP).r;
#endif
#ifdef IRIDESCENCE_THICKNESS_MAP
    float film = READ(iridescence_thickness, IRIDESCENCE_THICKNESS_MAP).g;
    surface.iridescence_thickness = mix(material_iridescence_least_thickness, material_iridescence_thickness, film);
#endif

#ifdef ANISOTROPY
#ifdef ANISOTROPY_MAP
    vec3 grain = READ(anisotropy, ANISOTROPY_MAP).rgb * vec3(2, 2, 1) - vec3(1, 1, 0);
    vec2 grain_uv = UV(anisotropy, ANISOTROPY_MAP);
#else
    vec3 grain = vec3(1, 0, 1);
    vec2 grain_uv = surface.uv;
#endif
    vec3 along = turned(vec3(grain.xy, 0), vec3(0, 0, 1), radians(material_anisotropy_rotation));
    surface.anisotropy = material_anisotropy * grain.z;
    surface.anisotropy_direction = unit(tangent_frame(smooth_normal, grain_uv, surface.front) * along);
#endif
}
