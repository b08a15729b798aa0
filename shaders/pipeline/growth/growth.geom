// Grows a strip from each root. Strips are thin and many, so they are lit at their vertices.
#include "pipeline/growth/cell.glsl"

layout(points) in;
layout(triangle_strip, max_vertices = STRIP_VERTICES) out;
in Rooted { Root root; } rooted[];

uniform int instance;

void rib(Surface surface, vec3 side, float contrast);
void tip(Surface surface);

#pragma effects
#include "pipeline/deform/project.glsl"

#ifndef DEPTH_ONLY
#include "lib/lighting.glsl"
#include "lib/fog.glsl"

uniform float sample_noise_offset;
out vec4 f_color;
#ifdef OVERBRIGHT
out vec4 f_overbright;
#endif

float light_visibility(int i, Surface surface, vec3 normal, float sample_noise, float shadow_bias) {
#ifdef LIGHTS
    Light light = light_at(i, surface.position);
    return light_shadow(i, light, surface.position, light.toward, sample_noise, shadow_bias).x;
#else
    return 1.0;
#endif
}
#endif

int emitted = 0;

vec3 shown(Surface surface) {
#ifdef DEPTH_ONLY
    return vec3(0);
#elif defined(UNLIT)
    return sat(surface.color + surface.emissive);
#else
    float sample_noise = fract(rooted[0].root.random.x * 64.0 + sample_noise_offset);
    return tone_map(reflected_light(surface, surface.normal, toward_camera(surface.position), sample_noise, 0.2 * growth.height) + surface.emissive);
#endif
}

void emit(Surface surface, vec3 position, vec3 color) {
    if (emitted++ >= STRIP_VERTICES) return;
    Vertex vertex;
    vertex.position = position;
    vertex.weld = surface.normal;
    vertex.uv = rooted[0].root.uv;
    vertex.rest = vertex.part = object.rest.center;
    vertex.clip = UNCLIPPED;
    project(vertex);
#ifndef DEPTH_ONLY
    f_color = fogged(vec4(color, 1), position);
    f_color.rgb = srgb_from_linear(sat(f_color.rgb));
#ifdef OVERBRIGHT
    f_overbright = vec4(surface.emissive, 1) * fog_transmittance(position);
#endif
#endif
    EmitVertex();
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

void main() {
    if (rooted[0].root.scale <= 0.0) return;
    #pragma each grow(rooted[0].root)
}
