/*---
summary: Move each point along its normal, by a height map or by moving noise.
space: world
detail: 96
params:
  height: {type: float, default: auto, doc: "How far a white part of the map moves the surface. Black does not move it. By default an eighth of the object's size, or less on a thin solid."}
  map: {type: image, doc: "A height map, which is read through the mesh's UVs and may have 16 bits. Without one, noise is used."}
  feature_size: {type: float, default: auto, min: 0, doc: The width of the hills in the noise. By default a quarter of the object's size.}
  speed: {type: rate, default: 0.25, doc: The number of cycles that the noise goes through in a second. Use 0 for still terrain.}
transition:
  steps: {height: {from: 0, to: 0.5, end: 55%, ease: in_sine}, speed: 0}
  card:
    scale: {from: 1, to: 0.3, start: 5%, end: 70%, ease: in_out_sine}
    rotation: {from: [0, 0, 0], to: [-50, 40, -35], start: 10%, ease: in_sine}
    position: {from: [0, 0, 0], to: [0.1, -1, 0], start: 50%, ease: in_quad}
  fade_in: 0
  fade_out: 0.1
example:
  loop: true
  objects:
    hero: {mesh: sphere, effects: [displace]}
---*/

void derive(inout Params params) {
    float thickness = object_sides().x > 1e-3 * object.size ? object_sides().x : object.size;
    if (params.height_auto) params.height = clamp(0.45 * thickness, 0.025 * object.size, 0.125 * object.size);
    if (params.feature_size_auto) params.feature_size = 0.25 * object.size;
}

float reach(Params params) { return abs(params.height); }

float texel(ivec2 at, Params params) {
    return luminance(texelFetch(params.map, clamp(at, ivec2(0), textureSize(params.map, 0) - 1), 0).rgb);
}

// Blended by hand: a GPU's own filter has only 256 steps between texels, which would show in the lighting.
float mapped(vec2 uv, Params params) {
    vec2 inside = mix(fract(uv), uv, lessThan(abs(uv - 0.5), vec2(0.51)));
    vec2 at = inside * vec2(textureSize(params.map, 0)) - 0.5, f = fract(at);
    ivec2 low = ivec2(floor(at));
    float below = mix(texel(low, params), texel(low + ivec2(1, 0), params), f.x);
    return mix(below, mix(texel(low + ivec2(0, 1), params), texel(low + 1, params), f.x), f.y);
}

float hills(vec3 rest, Params params) {
    float turn = TAU * params.speed * clock.time;
    vec3 at = anchored(rest - object.rest.center) / max(params.feature_size, 1e-6 * object.size);
    vec3 drift = 0.45 * vec3(0.6 * cos(turn), sin(turn), 0.8 * cos(turn));
    return 0.8 * noise(at + drift) + 0.2 * noise(at.zxy * 1.9 + 11.3 - drift);
}

void deform(inout Point point, Params params) {
    float share = params.map_given ? mapped(point.uv, params) : hills(point.rest, params);
    point.position += point.normal * params.height * share;
}
