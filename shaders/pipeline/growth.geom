// Grows a strip from each root. Strips are thin and many, so they are lit at their vertices.
#include "pipeline/cell.glsl"

layout(points) in;
layout(triangle_strip, max_vertices = STRIP_VERTICES) out;
in Rooted { Root root; } rooted[];

uniform int instance;

void rib(Surface surface, vec3 side, float contrast);
void tip(Surface surface);

#pragma effects
#include "pipeline/project.glsl"

#ifndef DEPTH_ONLY
#include "lib/lighting.glsl"
#include "lib/fog.glsl"

uniform float pass_chance;
out vec4 f_color;
#ifdef BLOOM
out vec4 f_glow;
#endif

float unshadowed(int i, Surface surface, vec3 normal, float chance, float skin) {
#ifdef LIGHTS
    Light light = light_at(i, surface.position);
    return arriving(i, light, surface.position, light.toward, chance, skin).x;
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
    float chance = fract(rooted[0].root.random.x * 64.0 + pass_chance);
    return tone_mapped(lit(surface, surface.normal, toward_camera(surface.position), chance, 0.2 * growth.height) + surface.emissive);
#endif
}

void emit(Surface surface, vec3 position, vec3 color) {
    if (emitted++ >= STRIP_VERTICES) return;
    Vertex vertex;
    vertex.position = position;
    vertex.weld = surface.normal;
    vertex.uv = rooted[0].root.uv;
    vertex.rest = vertex.part = object.rest.center;
    vertex.clip = KEPT;
    project(vertex);
#ifndef DEPTH_ONLY
    f_color = fogged(vec4(color, 1), position);
    f_color.rgb = srgb_from_linear(sat(f_color.rgb));
#ifdef BLOOM
    f_glow = vec4(surface.emissive, 1) * clearness(position);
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
    #pragma each sprout(rooted[0].root)
}
