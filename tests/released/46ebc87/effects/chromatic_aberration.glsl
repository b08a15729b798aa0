/*---
summary: Separate the colours toward the picture's edges, as a simple lens does.
space: picture
params:
  amount: {type: float, default: 0.01, min: 0, max: 0.2, doc: How far red and blue lie apart at the top of the picture. The middle stays sharp.}
example:
  loop: true
  background: "#14161c"
  objects:
    hero: {mesh: {text: Prism}, material: {color: white}, rotation: [0, {expr: "20 * sin(tau * phase)"}, 0]}
  post: [chromatic_aberration]
---*/

vec4 picture(vec2 uv, Params params) {
    // Several wavelengths, so that a wide fringe is a spectrum and not three copies.
    int count = int(clamp(2.0 * params.amount * camera.resolution.y, 5.0, 17.0));
    vec3 light = vec3(0), cover = vec3(0), total = vec3(0);
    for (int i = 0; i < count; i++) {
        float wavelength = 2.0 * float(i) / float(count - 1) - 1.0;  // from blue to red
        vec3 weight = sat(1.0 - 1.6 * abs(wavelength - vec3(0.67, 0, -0.67)));
        vec4 color = color_at(uv - (uv - 0.5) * 1.5 * params.amount * wavelength);
        light += weight * color.rgb;
        cover += weight * color.a;
        total += weight;
    }
    return vec4(light / total, largest(cover / total));
}
