// One triangle that covers the viewport, on the far plane.
out vec2 at;  // from -1 to 1

void pass_flat_outputs() {}  // see effects/flat_inputs.py

void main() {
    pass_flat_outputs();
    at = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
    gl_Position = vec4(at, 1, 1);
}
