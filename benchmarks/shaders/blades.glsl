uniform float aspect, seconds;
vec4 chance(vec2 at) {
    uvec4 bits = (uint(at.x * 9973.0 + 7e4) * 2654435761u ^ uint(at.y * 9973.0 + 7e4)) * uvec4(747796405u, 2246822519u, 3266489917u, 668265263u);
    return vec4(((bits ^ bits >> 15u) * 2891336453u) >> 8u) / 16777216.0;
}
// -- vertex_shader
void main() { gl_Position = vec4(gl_VertexID % 10 - 5, 4 - gl_VertexID / 10, 0, 1); }
// -- tess_control_shader
layout(vertices = 1) out;
void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[0].gl_Position;
    gl_TessLevelOuter[0] = 32.0;
    gl_TessLevelOuter[1] = 31.0;
}
// -- tess_evaluation_shader
layout(isolines, point_mode) in;
void main() {
    vec2 at = gl_in[0].gl_Position.xy + gl_TessCoord.xy * vec2(31.0 / 32.0, 1);
    gl_Position = vec4(at + chance(at).xy / 20.0, 0, 1);
}
// -- geometry_shader
layout(points) in;
layout(triangle_strip, max_vertices = 7) out;
out vec3 green;
void main() {
    const vec3 EYE = vec3(0, 3, 8), BACK = normalize(EYE);
    vec2 foot = gl_in[0].gl_Position.xy;
    vec4 own = chance(foot);
    vec2 edge = vec2(cos(own.x * 6.283), sin(own.x * 6.283));
    vec2 sway = edge.yx * vec2(-0.5, 0.5) * own.y + vec2(0.35, 0.1) * sin(foot.x + 2.0 * seconds);
    float tall = mix(0.35, 0.65, own.z);
    for (int corner = 0; corner < 7; corner++) {
        float share = float(corner >> 1) / 3.0, curve = share * share;
        vec2 level = foot + sway * tall * curve + edge * 0.024 * (float(corner & 1) - 0.5) * (1.0 - curve);
        vec3 seen = (vec3(level.x, tall * share, level.y) - EYE) * mat3(1, 0, 0, 0, BACK.z, -BACK.y, BACK);
        gl_Position = vec4(seen.xy / vec2(aspect, 1) / tan(radians(20.0)), -seen.z - 1.0, -seen.z);
        green = mix(vec3(0.14, 0.28, 0.1), vec3(0.6, 0.74, 0.28), share) * (0.85 + 0.25 * own.w);
        EmitVertex();
    }
}
// -- fragment_shader
in vec3 green;
out vec4 pixel;
void main() { pixel = vec4(green, 1); }
