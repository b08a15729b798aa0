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
};

Surface plain_surface(vec3 position, vec3 normal, vec3 color) {
    return Surface(position, normal, vec2(0), position, vec4(0), true, color, 1.0, vec3(0), 0.0, 0.5, 1.0, 0.0);
}
