// Copies a smaller picture into a larger one, pixel for pixel.
uniform sampler2D pasted;
uniform ivec2 corner;  // where its bottom left pixel goes
out vec4 result;

void main() {
    result = texelFetch(pasted, ivec2(gl_FragCoord.xy) - corner, 0);
}
