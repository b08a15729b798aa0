/*---
summary: Draw a line round each object, and where one part of it passes in front of another.
doc: It finds steps in depth, so it outlines neither the backdrop nor what is painted on a surface.
space: picture
params:
  width: {type: float, default: 0.006, min: 0, max: 0.05, doc: How thick the line is.}
  color: {type: color, default: "#14161c", doc: The line's colour.}
  threshold: {type: float, default: 0.015, min: 0.0001, max: 1, doc: "The smallest step in depth that gets a line, as a fraction of the distance from the camera."}
example:
  loop: true
  background: "#fff4dc"
  objects:
    hero: {mesh: knot, rotation: {from: [0, 0, 0], to: [0, 360, 0]}}
  post: [outline]
---*/

// Whether something at either end of `offset` stands out in front of this pixel. The inverse of the depth changes
// evenly across a flat surface, however steep, so there the two ends cancel.
float stands_out(vec2 uv, vec2 offset, float depth, Params params) {
    offset = sign(offset) * min(abs(offset), min(uv, 1.0 - uv) - 0.5 / camera.resolution);  // both stay in the picture
    vec2 depths = vec2(depth_at(uv + offset), depth_at(uv - offset)), ends = depth / max(depths, 1e-6 * depth) - 1.0;
    // Lines fade with great distance, which also keeps one off the floor's horizon.
    float near = ramp(10.0, 6.0, min(min(depths.x, depths.y) / camera.focus, 10.0));
    return smoothstep(params.threshold, 2.0 * params.threshold, ends.x + ends.y) * near;
}

vec4 picture(vec2 uv, Params params) {
    float pixels = params.width * camera.resolution.y, depth = max(depth_at(uv), 1e-20), found = 0.0;
    // The more directions meet an object, the deeper inside the line this pixel is, which softens its edge.
    int count = int(clamp(4.0 * pixels, 8.0, 32.0));
    for (int i = 0; i < count; i++) {
        float angle = PI * (float(i) + 0.5) / float(count), reach = max(pixels, 1.0) * (i % 4 == 3 ? 0.5 : 1.0) + 0.3;
        found += stands_out(uv, reach * vec2(cos(angle), sin(angle)) / camera.resolution, depth, params);
    }
    float cover = sat(found / float(count) * 1.3 * sqrt(max(pixels, 1.0))) * min(pixels, 1.0);
    return mix(color_at(uv), vec4(params.color, 1), cover);
}
