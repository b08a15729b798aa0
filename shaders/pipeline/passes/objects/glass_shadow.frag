// Weights each texel's nearness to the light by how much it takes, so that a blur gives the mean nearness of the glass.
uniform sampler2D source;
out vec4 result;

void main() {
    vec4 taken = texelFetch(source, ivec2(gl_FragCoord.xy), 0);
    result = vec4(taken.rgb, taken.a * dot(taken.rgb, vec3(1.0 / 3.0)));
}
