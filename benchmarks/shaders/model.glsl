uniform vec3 eye;
uniform float aspect;
// -- vertex_shader
in vec3 place, normal;
in vec2 uv;
out vec3 facing;
out vec2 spot;
void main() {
    vec3 z = normalize(eye), x = normalize(vec3(z.z, 0, -z.x)), seen = (place - eye) * mat3(x, cross(z, x), z);
    gl_Position = vec4(seen.xy / vec2(aspect, 1) / tan(radians(15.0)), -seen.z - 1.0, -seen.z);
    facing = normal;
    spot = uv;
}
// -- fragment_shader
uniform sampler2D paint;
in vec3 facing;
in vec2 spot;
out vec4 pixel;
void main() { pixel = vec4(texture(paint, spot).rgb * (0.65 + 0.35 * dot(normalize(facing), vec3(-0.4, 0.75, 0.53))), 1); }
