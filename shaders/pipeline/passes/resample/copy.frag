// Copies a picture into a target of the same size, in any format.
uniform sampler2D source;
out vec4 result;

void main() { result = texelFetch(source, ivec2(gl_FragCoord.xy), 0); }
