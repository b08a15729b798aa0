const float PI = 3.14159265359;
const float TAU = 6.28318530718;

float sat(float x) { return clamp(x, 0.0, 1.0); }
vec2 sat(vec2 x) { return clamp(x, 0.0, 1.0); }
vec3 sat(vec3 x) { return clamp(x, 0.0, 1.0); }
float square(float x) { return x * x; }
float largest(vec3 v) { return max(v.x, max(v.y, v.z)); }
float luminance(vec3 color) { return dot(color, vec3(0.2126, 0.7152, 0.0722)); }

// Like smoothstep, but `from` may be the greater.
float ramp(float from, float to, float x) { return smoothstep(0.0, 1.0, (x - from) / (to - from)); }

// Like normalize, but zero stays zero and tiny or huge vectors keep their direction.
vec3 unit(vec3 v) {
    v *= 1.0 / max(largest(abs(v)), 1e-30);
    return v * inversesqrt(max(dot(v, v), 1e-20));
}

// Some unit vector at right angles to the unit vector `n`.
vec3 across(vec3 n) { return normalize(abs(n.y) < 0.9 ? vec3(n.z, 0.0, -n.x) : vec3(n.y, -n.x, 0.0)); }

// `v` turned about the unit vector `axis`, counter-clockwise seen from its tip. The angle is in radians.
vec3 turned(vec3 v, vec3 axis, float angle) {
    float c = cos(angle);
    return v * c + cross(axis, v) * sin(angle) + axis * dot(axis, v) * (1.0 - c);
}

// For an arc of length 1 that turns by `angle`: how far it gets ahead, and how far aside.
vec2 arc(float angle) {
    float a2 = angle * angle;
    return a2 < 0.01 ? vec2(1.0 - a2 / 6.0, angle * (0.5 - a2 / 24.0)) : vec2(sin(angle), 1.0 - cos(angle)) / angle;
}
