uniform uint seed;

uvec4 scrambled(uvec4 v) {
    v = v * 747796405u + uvec4(2891336453u, 1181783497u, 2654435769u, 3266489917u);
    v += v.yzwx * v.wxyz;
    v ^= v >> 15u;
    v *= 2246822519u;
    v += v.zwxy * v.yzwx;
    return v ^ v >> 16u;
}

// Four numbers from 0 to 1, decided by `cell` and the scene's seed, the same on every driver.
vec4 random(ivec3 cell) { return vec4(scrambled(uvec4(uvec3(cell), seed)) >> 8u) / 16777216.0; }

vec4 lattice(uvec4 keys) {
    keys = (keys ^ keys >> 15u) * 2246822519u;
    keys = (keys ^ keys >> 13u) * 3266489917u;
    return vec4(ivec4(keys >> 8u)) / 16777216.0;
}

// Smooth noise from 0 to 1, with features about 1 across.
float noise(vec2 p) {
    uvec2 cell = uvec2(ivec2(floor(p)));
    vec2 f = fract(p);
    f = f * f * f * (f * (f * 6.0 - 15.0) + 10.0);
    vec4 at = lattice((cell.x + uvec4(0, 1, 0, 1)) * 1597334677u + (cell.y + uvec4(0, 0, 1, 1)) * 3812015801u + seed);
    return mix(mix(at.x, at.y, f.x), mix(at.z, at.w, f.x), f.y);
}

float noise(vec3 p) {
    // Tilted, so that the lattice does not line up with boxes and floors.
    p = mat3(0.788, 0.465, -0.403, -0.333, 0.873, 0.356, 0.517, -0.147, 0.843) * p;
    uvec3 cell = uvec3(ivec3(floor(p)));
    vec3 f = fract(p);
    f = f * f * f * (f * (f * 6.0 - 15.0) + 10.0);
    uvec4 keys = (cell.x + uvec4(0, 1, 0, 1)) * 1597334677u + (cell.y + uvec4(0, 0, 1, 1)) * 3812015801u;
    keys += cell.z * 2798796415u + seed;
    vec4 at = mix(lattice(keys), lattice(keys + 2798796415u), f.z);
    return mix(mix(at.x, at.y, f.x), mix(at.z, at.w, f.x), f.y);
}

// Three sizes of noise, the largest about 1 across.
float rough_noise(vec3 p) {
    return 0.62 * noise(p) + 0.27 * noise(p.zxy * 2.1 + 7.3) + 0.11 * noise(p.yzx * 4.3 + 3.1);
}
