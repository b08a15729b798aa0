/*---
summary: Pull the object through a glowing portal.
doc: >-
  Along `direction`, with `H = top - bottom` and `d = sat((top - y) / H)`: `y += H * sat(2 * progress - d)`.
  Whatever is past `top` is cut away.
space: world
detail: 32
params:
  progress: {type: float, default: {from: 0, to: 1, start: 8%, end: 92%, ease: in_out_sine}, min: 0, max: 1, doc: How far the object has gone through. At 1 nothing is left.}
  top: {type: float, default: auto, doc: "Where the portal is, along `direction`. By default the object's far end."}
  bottom: {type: float, default: auto, doc: "Where the pull ends, along `direction`. By default the object's near end."}
  direction: {type: direction, default: [0, 1, 0], doc: The direction in which the object leaves.}
  center: {type: vec3, default: auto, doc: "A point on the portal's axis. By default the object's centre."}
  radius: {type: float, default: auto, min: 0, doc: The radius of the portal. By default it is a little wider than the object.}
  glow: {type: float, default: 1, min: 0, max: 100, doc: The brightness of the portal and of the cut rim; 0 draws neither.}
  color: {type: color, default: "#2ac8ff", doc: The portal's colour.}
props: [disc, cylinder]
transition:
  steps:
    progress: {keys: {10%: 0, 30%: 0.06, 76%: 0.95, 96%: 1}}
    direction: [0.82, 0, -0.57]
  card:
    scale: {from: 1, to: 0.56, end: 35%, ease: in_out_sine}
    rotation: {from: [0, 0, 0], to: [0, 35, 0], end: 35%, ease: in_out_sine}
    position: {from: [0, 0, 0], to: [-0.11, 0, 0], end: 35%, ease: in_out_sine}
    material: {opacity: {from: 1, to: 0, start: 72%, end: 80%}}
  bloom: 0.5
  fade_in: 0
  fade_out: 0.05
example:
  loop: true
  objects:
    hero: {mesh: knot, effects: [door]}
---*/

float measure(Point point, Params params) { return dot(point.position, unit(params.direction)); }

void derive(inout Params params) {
    params.direction = unit(params.direction);
    // A sheet that lies flat in the doorway has no height to travel, so it is given some.
    float room = measured.y - measured.x < 0.02 * bounds.size ? 0.25 * bounds.size : 0.0;
    if (params.top_auto) params.top = measured.y + room;
    if (params.bottom_auto) params.bottom = measured.x - room;
    if (params.center_auto) params.center = bounds.center;
    vec3 across_door = sqrt(sat(1.0 - params.direction * params.direction));
    if (params.radius_auto) params.radius = 0.58 * length((bounds.high - bounds.low) * across_door);
}

void deform(inout Point point, Params params) {
    float height = params.top - params.bottom, along = dot(point.position, params.direction);
    float rise = height == 0.0 ? 0.0 : height * sat(2.0 * params.progress - sat((params.top - along) / height));
    point.position += params.direction * rise;
    float left = (params.top - along - rise) / bounds.size;
    point.clip = params.progress <= 0.0 ? 1.0 : params.progress >= 1.0 ? -1.0 : left;
}

float opened(Params params) { return smoothstep(0.0, 0.05, params.progress) * ramp(1.0, 0.95, params.progress); }

void shade(inout Surface surface, Params params) {
    float left = max(params.top - dot(surface.position, params.direction), 0.0) / bounds.size;
    // Or all of a low object would glow.
    left *= clamp(0.6 * bounds.size / max(abs(params.top - params.bottom), 1e-20), 1.0, 8.0);
    float light = params.glow * opened(params), near = exp(-left * 9.0);
    surface.color *= 1.0 - 0.75 * near * sat(light);
    surface.emissive += params.color * light * (0.9 * near + 5.0 * exp(-left * 70.0));
}

const int DISC = 0, BEAM = 1;
const float RIM = 0.72;  // of the disc's radius; the rest is its halo

void place(inout Point point, int prop, Params params) {
    vec3 up = params.direction, x = across(up), z = cross(x, up), p = point.position;
    vec3 center = params.center + up * (params.top - dot(params.center, up));
    float radius = params.radius * (1.0 - pow(1.0 - opened(params), 2.0));
    float drop = prop == BEAM ? 0.5 - p.y : 0.0;
    bool is_cap = prop == BEAM && abs(point.normal.y) > 0.5;
    point.data = vec4(2.0 * p.xz, drop, 0);
    drop *= min(0.55 * radius, abs(params.top - params.bottom));
    point.position = center + (x * p.x + z * p.z) * 2.0 * radius / (prop == BEAM ? 1.0 : RIM) - up * drop;
    point.clip = params.glow * radius > 0.0 && !is_cap ? 1.0 : -1.0;
}

void shade_prop(inout Surface surface, int prop, Params params) {
    float spin = TAU * whole_cycles(0.35) * clock.time, light = params.glow * opened(params);
    float away = length(surface.data.xy) / RIM, turn = atan(surface.data.y, surface.data.x + 1e-9);
    float soft = pixel_width(away);
    if (prop == BEAM) {
        float rays = noise(vec3(9.0 * cos(turn + spin), 9.0 * sin(turn + spin), 0.6 * surface.data.z));
        float edge = abs(dot(surface.normal, toward_camera(surface.position)));
        float beam = pow(sat(1.0 - surface.data.z), 3.0) * (0.25 + rays * rays) * sqrt(edge);
        surface.color = params.color * 0.7;
        surface.opacity = 0.45 * beam * sat(light);
        surface.emissive = params.color * 0.25 * beam * light;
        return;
    }
    float wound = turn + spin + 3.5 * away;
    float streaks = rough_noise(vec3(1.6 * cos(wound), 1.6 * sin(wound), 7.0 * away));
    float inside = sat((1.0 - away) / (soft + 0.01) + 0.5);
    float ring = 0.03 / (soft + 0.03) * exp(-square((away - 1.0) / (soft + 0.03)));
    float halo = square(sat((1.0 / RIM - away) / (1.0 / RIM - 1.0))) * (1.0 - inside);
    // Where the portal would hide all of a low object, it is clear in the middle until that is nearly gone.
    float tall = smoothstep(0.1, 0.3, (measured.y - measured.x) / bounds.size);
    float dense = mix(0.7 * pow(sat(away), 4.0), 1.0, max(tall, smoothstep(0.35, 0.7, params.progress)));
    surface.color = params.color * mix(0.55, 0.03, inside);
    surface.opacity = max(0.97 * inside * dense, 0.6 * halo * halo) * sat(light);
    float swirl = inside * dense * smoothstep(0.35, 0.85, streaks + 0.25 * away * away) * (0.1 + 1.3 * away * away * away);
    surface.emissive = light * (params.color * (swirl + 0.5 * halo * halo * halo) + (params.color * 5.0 + 0.8) * ring);
}
