void mainImage(out vec4 color, in vec2 pixel) {
    vec2 p = (pixel - vec2(0.3, 0.4) * iResolution.xy) / iResolution.y;
    color = vec4(0.5 + 0.5 * cos(9.0 * length(p) - 3.0 * iTime + vec3(0, 2, 4)), 1);
}
