/*---
summary: Tear the picture into shifted bands and split its colours, in short bursts, like a bad signal.
space: picture
params:
  strength: {type: float, default: 0.5, min: 0, max: 1, doc: How far the bands move and the colours separate.}
  bursts: {type: rate, default: 1, min: 0, max: 100, doc: "The number of bursts a second, with a slight tremor between them. At 0 the glitch never stops."}
  speed: {type: rate, default: 15, min: 0, max: 1000, doc: How many times a second the tears change.}
example:
  loop: true
  background: "#0d1017"
  objects:
    hero: {mesh: {text: SIGNAL}, material: {color: "#e8f0ff"}}
  post: [glitch]
---*/

// 1 during a burst, which takes about a third of each cycle, and a little otherwise.
float activity(Params params) {
    float cycles = params.bursts * clock.time;
    float since = fract(cycles) - 0.15 - 0.4 * random(ivec3(floor(cycles), 0, 1)).x;
    return params.bursts == 0.0 || (since > 0.0 && since < 0.33) ? 1.0 : 0.15;
}

vec4 picture(vec2 uv, Params params) {
    int tick = int(floor(params.speed * clock.time + 0.25));
    vec4 whole = random(ivec3(tick, 0, 2));
    float level = activity(params), amount = params.strength * level * (0.6 + 0.4 * whole.x);
    // Broad bands of uneven height, thin lines, and blocks. Each has its own chance of moving.
    vec4 band = random(ivec3(tick, floor(11.0 * uv.y + 2.5 * noise(vec2(7.0 * uv.y, tick))), 3));
    vec4 line = random(ivec3(tick, floor(90.0 * uv.y), 4));
    vec4 block = random(ivec3(tick, floor(24.0 * uv.y), 5.0 + floor(7.0 * uv.x + band.w)));
    float tear = step(band.x, 0.35 * level) * (band.y - 0.5) + 0.6 * step(line.x, 0.03 + 0.07 * level) * (line.y - 0.5);
    tear += 0.7 * step(block.x, 0.07 * level * level) * (block.y - 0.5);
    vec2 from = uv + uv_offset(vec2(0.3 * amount * tear, 0));
    vec2 split = uv_offset(vec2(amount * (0.016 + 0.05 * abs(tear)) * (whole.y < 0.5 ? -1.0 : 1.0), 0));
    vec4 red = color_at(from + split), green = color_at(from), blue = color_at(from - split);
    return vec4(red.r, green.g, blue.b, largest(vec3(red.a, green.a, blue.a)));
}
