// Grows a strip from a root. Strips are thin and many, so they are lit at their vertices.
#include "pipeline/deform/vertex.glsl"
#include "pipeline/growth/growth.glsl"

struct StripVertex {
    vec4 position;  // in clip space
    vec2 clip_distances;
    vec4 color;
    vec4 overbright;
};

// The stage that includes this file defines it. A hook may call it more often than a strip has vertices.
void add_to_strip(StripVertex vertex);

Root own_root;

uniform int instance;

void rib(Surface surface, vec3 side, float contrast);
void tip(Surface surface);

#pragma effects
#include "pipeline/deform/project.glsl"

#ifndef DEPTH_ONLY
#include "lib/lighting.glsl"
#include "lib/fog.glsl"

uniform float sample_noise_offset;

float light_visibility(int i, Surface surface, vec3 normal, float sample_noise, float shadow_bias) {
#ifdef LIGHTS
    Light light = light_at(i, surface.position);
    return light_shadow(i, light, surface.position, light.toward, sample_noise, shadow_bias).x;
#else
    return 1.0;
#endif
}
#endif

vec3 shown(Surface surface) {
#ifdef DEPTH_ONLY
    return vec3(0);
#elif defined(UNLIT)
    return sat(surface.color + surface.emissive);
#else
    float sample_noise = fract(own_root.random.x * 64.0 + sample_noise_offset);
    return tone_map(reflected_light(surface, surface.normal, toward_camera(surface.position), sample_noise, 0.2 * growth.height) + surface.emissive);
#endif
}

void emit(Surface surface, vec3 position, vec3 color) {
    Vertex vertex;
    vertex.position = position;
    vertex.weld = surface.normal;
    vertex.uv = own_root.uv;
    vertex.rest = vertex.part = object.rest.center;
    vertex.clip = UNCLIPPED;
    vec4 clip = clip_position(vertex);
    StripVertex made = StripVertex(clip, vec2(vertex.clip, position.y - clip_below), vec4(0), vec4(0));
#ifndef DEPTH_ONLY
    made.color = fogged(vec4(color, 1), position);
    made.color.rgb = srgb_from_linear(sat(made.color.rgb));
    made.overbright = vec4(surface.emissive, 1) * fog_transmittance(position);
#endif
    add_to_strip(made);
}

void rib(Surface surface, vec3 side, float contrast) {
    vec3 color = shown(surface);
#ifdef UNLIT
    contrast = 0.0;
#endif
    emit(surface, surface.position - side, color * (1.0 - contrast));
    emit(surface, surface.position + side, color * (1.0 + contrast));
}

void tip(Surface surface) { emit(surface, surface.position, shown(surface)); }

uniform float segment_detail;  // see gpu/growth/drawer.py

// Fewer than this change a strip's area and its mean colour, which show however small it is.
#ifdef DEPTH_ONLY
const float FEWEST_SEGMENTS = 2.0;
#else
const float FEWEST_SEGMENTS = 3.0;
#endif

// A curve strays from its chords by its length over the square of their number, so that square follows the strip's
// length in pixels. Each root rounds in its own way, or the field would change along a line.
int most_segments(Root root) {
    float depth = max((clip_from_world * vec4(root.position, 1)).w, 1e-6 * growth.height);
    return int(clamp(sqrt(segment_detail * growth.height / depth) + 0.75 + 0.5 * root.random.y, FEWEST_SEGMENTS, 1000.0));
}

void grow_strip(Root root) {
    own_root = root;
    if (own_root.scale <= 0.0) return;
    #pragma each grow(own_root, most_segments(own_root))
}
