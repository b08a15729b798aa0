struct Surface {
    vec3 position;
    vec3 normal;  // on the side that is seen
    vec2 uv;
    vec3 rest;
    vec4 data;
    bool front;
    vec3 color;
    float opacity;
    vec3 emissive;
    float metallic;
    float roughness;
    float occlusion;     // the share of the surroundings' light that reaches it
    float translucency;  // the share of light from behind that comes through
    // The rest are as the keys of the same names in a scene's `material`.
    float ior;
    float specular;
    vec3 specular_color;
    float transmission;
    float thickness;
    vec3 attenuation_color;
    float attenuation_distance;
    float clearcoat;
    float clearcoat_roughness;
    vec3 clearcoat_normal;  // in world space, whatever the effect's
    vec3 sheen;
    float sheen_roughness;
    float iridescence;
    float iridescence_ior;
    float iridescence_thickness;
    float anisotropy;
    vec3 anisotropy_direction;  // in world space too
};

Surface plain_surface(vec3 position, vec3 normal, vec3 color) {
    return Surface(
        position, normal, vec2(0), position, vec4(0), true, color, 1.0, vec3(0), 0.0, 0.5, 1.0, 0.0,
        1.5, 1.0, vec3(1), 0.0, 0.0, vec3(1), 1.0, 0.0, 0.0, normal, vec3(0), 0.5, 0.0, 1.3, 400.0, 0.0, vec3(1, 0, 0)
    );
}
