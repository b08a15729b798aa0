// A soft blue light behind the logo, with faint rays that turn slowly.
void mainImage(out vec4 color, in vec2 pixel) {
    vec2 at = (pixel - vec2(0.5, 0.54) * iResolution.xy) / sqrt(iResolution.x * iResolution.y);
    float away = length(at), turn = atan(at.y, at.x + 1e-6);
    float rays = sin(7.0 * turn + 0.5 * iTime) * sin(11.0 * turn - 0.3 * iTime) * smoothstep(0.0, 0.4, away);
    float glow = exp(-6.0 * away * away) * (1.0 + 0.22 * rays);
    float dither = fract(dot(pixel, vec2(0.7548777, 0.5698403))) - 0.5;
    color = vec4(mix(vec3(0.02, 0.024, 0.07), vec3(0.11, 0.12, 0.42), glow) + dither / 255.0, 1);
}
