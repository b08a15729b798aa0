/*---
summary: Turn the object into a projection of light, with scan lines, a bright rim and flicker.
doc: It looks best on a dark background, with `bloom`. The object's own markings still show, as light and dark.
space: world
detail: 0
params:
  color: {type: color, default: "#14b4ff", doc: The colour of its light.}
  strength: {type: float, default: 1, min: 0, max: 1, doc: How fully the object has become a hologram. At 0 it is unchanged.}
transition:
  steps: {strength: {from: 0, to: 1, end: 60%, ease: in_sine}}
  card:
    scale: {keys: {0: 1, 55%: 0.8, 80%: [0.86, 0.012, 1], 100%: [0.01, 0.006, 1]}, ease: in_out_cubic}
  bloom: 0.8
  shadow: 0.3
  fade_in: 0
  fade_out: 0.05
example:
  loop: true
  background: "#060b16"
  bloom: true
  ground: false
  objects:
    hero: {mesh: knot, effects: [hologram]}
---*/

// Mostly near 1, with a brief dip now and then.
float flicker() {
    float rate = whole_cycles(14.0), tick = floor(clock.time * rate + 1e-3);
    vec4 rand = random(ivec3(int(tick), piece.index, 77));
    return 1.0 - 0.1 * rand.x - 0.3 * step(0.9, rand.y);
}

// From 0 between the scan lines to 1 on them. They are level in the picture, and never so fine that they shimmer.
float scan_lines(vec3 position) {
    vec4 clip = camera.clip_from_world * vec4(position, 1);
    float row = 0.5 * clip.y / max(clip.w, 1e-20) * camera.resolution.y, spacing = max(camera.resolution.y / 110.0, 3.5);
    return smoothstep(-0.8, 0.8, sin(TAU * (row / spacing - whole_cycles(2.0) * clock.time)));
}

// Bright where the surface turns away from the eye, and on its creases. A flat face at a slant gets only a little.
float rim(Surface surface) {
    vec3 normal = unit(surface.normal);
    float turning = pixel_width(normal.x) + pixel_width(normal.y) + pixel_width(normal.z);
    float curvature = turning * bounds.size / max(pixel_size(surface.position), 1e-20);
    float slant = pow(sat(1.0 - abs(dot(normal, toward_camera(surface.position)))), 2.6);
    // A box or a card has no curves, so the edges of its bounds light up.
    vec3 inside = anchored(min(surface.rest - object.rest.low, object.rest.high - surface.rest));
    float from_edge = max(min(inside.x, inside.y), min(max(inside.x, inside.y), inside.z));
    float frame = exp(-abs(from_edge) / max(0.006 * object.size, 0.8 * pixel_size(surface.position)));
    return sat(slant * mix(0.3, 1.0, smoothstep(0.2, 2.0, curvature)) + 0.45 * smoothstep(40.0, 140.0, curvature) + 0.7 * frame);
}

void shade(inout Surface surface, Params params) {
    float lines = scan_lines(surface.position), edge = rim(surface), steady = flicker();
    float height = (surface.position.y - bounds.center.y) / bounds.size;
    float sweep = pow(fract(0.6 * height - whole_cycles(0.45) * clock.time), 10.0);
    float markings = object.plain ? 0.8 : 0.25 + sqrt(max(luminance(surface.color), 0.0));
    float form = 0.6 + 0.45 * dot(surface.normal, unit(camera.up - 0.6 * camera.right + 0.3 * camera.back));

    float body = (0.08 + 0.6 * markings * form + 0.9 * sweep) * mix(0.5, 1.0, lines);
    vec3 light = params.color * (body + 3.0 * edge) + 1.1 * edge * edge + 0.3 * sweep * sweep * lines;
    float opacity = min(mix(0.36, 0.62, lines) + 0.6 * edge + 0.2 * sweep, 0.97) * steady;
    opacity *= surface.front || is_sheet() ? 1.0 : 0.22;

    surface.color *= 1.0 - params.strength;
    surface.metallic = mix(surface.metallic, 1.0, params.strength);  // black metal reflects next to nothing
    surface.occlusion *= 1.0 - params.strength;
    surface.emissive = mix(surface.emissive, light * steady, params.strength);
    surface.opacity *= mix(1.0, opacity, params.strength);
}
