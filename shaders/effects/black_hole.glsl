/*---
summary: Pull the object into a point, nearest part first.
doc: >-
  Let `d` run from 0 at the object's point nearest the hole to 1 at the farthest. Each point moves to
  `mix(p, position, sat(2 * progress - d))`, and is turned by `swirl` on the way.
space: world
params:
  progress: {type: float, default: {from: 0, to: 1, start: 8%, end: 92%, ease: in_out_sine}, min: 0, max: 1, doc: How far the object has been pulled in. At 1 nothing is left.}
  position: {type: vec3, default: auto, doc: The position of the hole. By default it is beside the object.}
  direction:
    type: direction
    default: auto
    doc: "Pulls the object in order along this axis, and cuts away what passes the hole's plane. By default `d` is the distance to the hole."
  swirl: {type: float, default: 400, doc: "How far a point turns round the hole as it falls in, in degrees."}
  glow: {type: float, default: 1, min: 0, max: 100, doc: The brightness of the glowing disc. At 0 the hole is invisible.}
  color: {type: color, default: "#ff8a2b", doc: The colour of the glowing disc.}
  radius: {type: float, default: auto, min: 0, doc: The radius of the black core. By default an eighth of the object's size.}
props: [octagon]
transition:
  steps:
    progress: {from: 0, to: 1, ease: [0.3, 0.15, 0.6, 0.85]}
    position: [0, 0, 0]
    swirl: 260
    radius: {keys: {0: 0, 25%: 0.075, 72%: 0.08, 100%: 0}, ease: in_out_sine}
  bloom: 0.5
  fade_in: 0
  fade_out: 0.08
example:
  loop: true
  objects:
    hero: {mesh: knot, effects: [black_hole]}
---*/

void derive(inout Params params) {
    vec3 half_extent = 0.5 * (bounds.high - bounds.low);
    vec3 way = unit(params.direction_auto ? vec3(1, 0.12, -0.5) : params.direction);
    if (params.position_auto) params.position = bounds.center + way * (length(half_extent * way) + 0.62 * bounds.size);
    // An axis has no front or back: the object's side of the hole's plane is the one that stays.
    params.direction = dot(params.position - bounds.center, way) < 0.0 ? -way : way;
    if (params.radius_auto) params.radius = 0.125 * bounds.size;
}

float measure(Point point, Params params) {
    vec3 to_hole = params.position - point.position;
    return params.direction_auto ? length(to_hole) : dot(to_hole, params.direction);
}

void deform(inout Point point, Params params) {
    float d = sat((measure(point, params) - measured.x) / max(measured.y - measured.x, 1e-6 * bounds.size));
    float fallen = sat(2.0 * params.progress - d);
    // The turn carries things over the top of the hole, clear of the floor.
    vec3 over = unit(cross(unit(params.position - bounds.center), vec3(0, -1, 0)) + vec3(0, 0, -0.01));
    vec3 axis = params.direction_auto ? over : params.direction;
    vec3 offset = (point.position - params.position) * (1.0 - fallen);
    offset = turned(offset, axis, radians(params.swirl) * pow(fallen, 2.6));
    point.position = fallen > 0.0 ? params.position + offset : point.position;
    if (!params.direction_auto && params.progress > 0.0) point.clip = -dot(offset, params.direction) / bounds.size;
    if (params.progress >= 1.0 || (point.root && fallen > 0.8)) point.clip = -1.0;
    point.data.x = fallen;
}

float opened(Params params) { return smoothstep(0.0, 0.07, params.progress) * ramp(1.0, 0.965, params.progress); }

void shade(inout Surface surface, Params params) {
    float heat = smoothstep(0.35, 0.95, surface.data.x), light = params.glow * opened(params);
    surface.color *= 1.0 - 0.8 * heat * sat(light);
    surface.emissive += params.color * light * heat * (0.8 + 3.0 * heat * heat);
}

const float HALO = 4.6;  // the half width of the prop, in radii of the core
const vec2 DISC = vec2(1.35, 4.3), BENT = vec2(1.75, 3.1);  // the inner and outer radii of the gas and of its bent image

void place(inout Point point, int prop, Params params) {
    float radius = params.radius * (1.0 - square(1.0 - opened(params)));
    vec2 at = 2.0 * HALO * point.position.xz * vec2(1, -0.8);
    point.position = params.position + (camera.right * at.x + camera.up * at.y + toward_camera(params.position)) * radius;
    point.data.xy = at;
    point.clip = params.glow * radius > 0.0 ? 1.0 : -1.0;
}

// The light of gas that circles the origin between two radii. A third size of noise would be finer than a pixel.
float gas(vec2 at, vec2 radii) {
    float away = length(at), wound = TAU * whole_cycles(0.5) * clock.time + 1.3 * away;
    vec3 p = vec3(mat2(cos(wound), sin(wound), -sin(wound), cos(wound)) * at * (0.9 / (away + 1e-6)), 5.0 * away);
    float streaks = 0.62 * noise(p) + 0.27 * noise(p.zxy * 2.1 + 7.3) + 0.055;
    float fade = sat((radii.y - away) / (radii.y - radii.x));
    return smoothstep(-0.12, 0.1, away - radii.x) * fade * fade * (0.25 + 2.6 * streaks * streaks);
}

void shade_prop(inout Surface surface, int prop, Params params) {
    vec2 at = mat2(0.966, -0.259, 0.259, 0.966) * surface.data.xy, flat_ = at * vec2(1, 3.4);
    float away = length(at), soft = pixel_width(away) + 0.01;
    float core = sat((1.0 - away) / soft + 0.5);
    // The near half of the disc crosses the core. The far half is hidden, but its light is bent round the edge.
    float disc = 2.6 * (at.y < 0.0 ? 1.0 : 1.0 - core), bent = 2.2 * (0.6 + 0.35 * at.y / (away + 1e-6)) * (1.0 - core);
    // Few pixels show both. A CPU would work out both sides of a branch, but a loop that ends early spares it one.
    int image = length(flat_) < DISC.y ? 0 : 1;
    float light = 0.0;
    do {
        light += gas(image == 0 ? flat_ : at * 1.6, image == 0 ? DISC : BENT) * (image == 0 ? disc : bent);
    } while (++image < 2 && away * 1.6 < BENT.y);
    light = light * (1.0 - 0.12 * at.x) + 2.5 * exp(-square((away - 1.02) / (soft + 0.025)));
    float dusk = ramp(1.0, 0.0, length(surface.data.xy / vec2(HALO, 0.8 * HALO)));
    float shown = params.glow * opened(params);
    surface.color = vec3(0.012, 0.004, 0.02) * (1.0 - core);
    surface.opacity = max(core, 1.0 - pow(1.0 - dusk, 2.5 * dusk) * exp(-2.0 * light)) * sat(4.0 * shown);
    surface.emissive = shown * (params.color * (light + 0.1 * dusk * dusk * (1.0 - core)) + 0.1 * light * light * sqrt(params.color));
}
