// The mip level after `level`, by one bilinear tap.
uniform sampler2D source;
uniform float level;
in vec2 at;
out vec4 result;

void main() {
    result = textureLod(source, at * 0.5 + 0.5, level);
}
