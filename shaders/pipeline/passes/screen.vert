// One triangle that covers the viewport.
out vec2 at;  // from -1 to 1

void main() {
    at = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
    gl_Position = vec4(at, 0, 1);
}
