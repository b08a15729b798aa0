/*---
summary: Send a travelling wave through the object, as through a flag.
doc: A sheet moves across its face. A solid moves up and down, or sideways if the wave climbs it.
detail: 64
params:
  amplitude: {type: float, default: auto, doc: The height of a crest. By default a twentieth of the object's size.}
  wavelength: {type: float, default: auto, min: 0, doc: The distance from one crest to the next. By default two thirds of the object's size.}
  speed: {type: rate, default: 0.75, doc: The number of crests that pass in a second.}
  direction: {type: direction, default: [1, 0, 0], doc: The direction in which the crests travel.}
  pin: {type: bool, default: false, doc: "Holds still the edge where the wave starts, as a flagpole does."}
transition:
  steps: {amplitude: {from: 0, to: 0.11, end: 40%, ease: in_out_sine}, wavelength: 0.7, speed: 2.5}
  card:
    position: {from: [0, 0, 0], to: [1.3, 0.5, -0.8], start: 10%, ease: in_quad}
    rotation: {from: [0, 0, 0], to: [-25, 20, 14], ease: in_out_sine}
  fade_in: 0
  fade_out: 0.1
example:
  loop: true
  objects:
    hero: {mesh: {plane: [1.6, 1]}, rotation: [90, 0, 0], effects: [{wave: {pin: true}}]}
---*/

void derive(inout Params params) {
    params.direction = unit(params.direction);
    if (params.amplitude_auto) params.amplitude = 0.05 * object.rest.size;
    if (params.wavelength_auto) params.wavelength = 0.66 * object.rest.size;
}

float measure(Point point, Params params) { return dot(point.position, params.direction); }

float reach(Params params) { return abs(params.amplitude); }

void deform(inout Point point, Params params) {
    vec3 way = params.direction, solid = abs(way.y) > 0.9 ? vec3(1, 0, 0) : vec3(0, 1, 0);
    vec3 lift = is_sheet() ? front_of(way) : unit(solid - way * dot(solid, way));
    float along = measure(point, params) - measured.x;
    float held = params.pin ? square(1.0 - sat(along / max(measured.y - measured.x, 1e-20))) : 0.0;
    float cycles = along / max(params.wavelength, 1e-4 * object.rest.size) - params.speed * clock.time;
    point.position += lift * params.amplitude * (1.0 - held) * sin(TAU * cycles);
}
