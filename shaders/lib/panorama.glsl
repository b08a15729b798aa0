#include "lib/math.glsl"

// Where a unit direction lies in an equirectangular panorama whose top row comes first. Its middle is toward -z.
vec2 panorama_uv(vec3 d) { return vec2(atan(d.x, -d.z + 1e-12) / TAU + 0.5, acos(clamp(d.y, -1.0, 1.0)) / PI); }
