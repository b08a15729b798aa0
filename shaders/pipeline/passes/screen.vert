// One triangle that covers the viewport, on the far plane.
out vec2 at;  // from -1 to 1

void pass_uniforms() {}  // gpu/gl/quick_uniforms.py may fill it

void main() {
    pass_uniforms();
    at = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
    gl_Position = vec4(at, 1, 1);
}
