/*---
summary: Turn the surface to grains of its own colour, which swirl away.
doc: To make an object form from dust, animate `progress` from 1 to 0. The automatic camera frames the object, and lets the dust leave the picture.
detail: 0
params:
  progress: {type: float, default: {from: 0, to: 1, start: 10%, end: 96%}, min: 0, max: 1, doc: "How far it has gone. At 0 the object is unchanged, and at 1 nothing is left."}
  direction: {type: direction, default: [1, 0.4, 0], doc: "The direction of the wind, in object space. The side that it meets first goes first."}
  size: {type: float, default: auto, min: 0, doc: "How wide a grain is, in object space. By default the surface makes 40,000 of them."}
grains: {size: size}
transition:
  steps: {progress: {from: 0, to: 1}, size: 0.005}
  shadow: 0.25
  fade_in: 0
  fade_out: 0.05
example:
  background: "#101218"
  ground: false
  camera: {margin: 0.2}
  objects:
    hero: {mesh: knot, material: {color: "#ff8a3d"}, effects: [dust]}
---*/

const float FLIGHT = 0.42;  // the share of the progress for which a grain flies, at the most

// The length of the eddies. A long title has those of its letters' height, more than of its own length.
float eddy() {
    vec3 sides = object_sides();
    return max(mix(sides.y, sides.z, 0.15), 1e-20);
}

// The progress at which the wind takes the surface round this spot. `luck`, from 0 to 1, frays that edge.
float departure(vec3 rest, float luck, Params params) {
    vec3 way = unit(params.direction), offset = rest - object.rest.center;
    float sweep = dot(offset, way) / max(dot(object.rest.high - object.rest.low, abs(way)), 1e-3 * object.rest.size);
    float patches = noise(anchored(offset) * (4.0 / eddy()));
    return (1.0 - FLIGHT) * clamp(0.5 + 0.76 * sweep + 0.16 * (patches - 0.5) + 0.12 * (luck - 0.5), 0.002 + 0.04 * luck, 1.0);
}

void shade(inout Surface surface, Params params) {
    float cell = params.size_auto ? 0.006 * eddy() * object.rest.size / object.size : params.size;
    // The cells are shifted, so that no flat face lies exactly between two.
    vec3 place = (surface.rest - object.rest.center) / max(cell, 1e-5 * object.rest.size) + 0.37;
    if (params.progress > departure(surface.rest, random(ivec3(floor(place))).x, params)) discard;
}

// A flow without sources or sinks, so that it draws the dust out into wisps and never into clumps.
vec3 swirl(vec3 p) { return sin(p.yzx + 1.7 * sin(0.6 * p.zxy)); }

void move_grain(inout Grain grain, Params params) {
    vec4 own = grain.random, more = fract(own * 61.0);
    float age = (params.progress - departure(grain.rest, own.x, params)) / (FLIGHT * mix(0.45, 1.0, own.y));
    if (age <= 0.0 || age >= 1.0) {
        grain.size = 0.0;
        return;
    }
    float length_ = eddy(), flown = age * mix(0.45, 1.0, own.y);
    vec3 wind = unit(mat3(object.world_from_object) * params.direction), start = anchored(grain.rest + piece.center) / length_;
    // It lifts off gently and gathers speed. Neighbours ride the same eddies, a large one and then a small one.
    float travel = flown * (0.25 + 0.75 * flown);
    vec3 moved = (wind + vec3(0, 0.25 * flown, 0)) * travel * (0.75 + 0.4 * own.z);
    moved += 0.3 * travel * swirl(3.3 * (start + moved) + 2.0 * params.progress);
    moved += 0.11 * flown * swirl(9.0 * (start + moved).zxy - 3.0 * params.progress);
    moved += (more.xyz - 0.5) * flown * (0.03 + 0.25 * pow(more.w, 6.0)) + 0.04 * flown * grain.normal;
    grain.position += moved * length_;
    // Most crumble to specks at once, and a few stay large.
    grain.size *= mix(1.25, 0.55 + 0.9 * pow(own.w, 8.0), ramp(0.0, 0.3, age)) * sqrt(ramp(1.0, 0.4, age));
    // It tumbles, with its lit side to the camera.
    vec3 tumbling = unit(toward_camera(grain.position) + 0.45 * sin(TAU * more.yzx + 9.0 * age));
    grain.normal = unit(mix(grain.normal, tumbling, ramp(0.0, 0.2, age)));
}
