// Ambient occlusion from a small depth picture. Out come the open share and the depth, for the blur.
#include "lib/math.glsl"
#include "lib/camera.glsl"

uniform sampler2D depth_picture;
uniform vec3 view_depth;  // distance = (x + y * depth) / (1 + z * depth)
uniform ivec4 window;     // the texels that hold this frame's depth
uniform float occlusion_reach;
uniform float pass_chance;
out vec2 open;

const int TAPS = 10;

// In view space; w is 0 where nothing was drawn.
vec4 seen(ivec2 texel) {
    texel = clamp(texel, window.xy, window.zw - 1);
    float depth = texelFetch(depth_picture, texel, 0).r;
    float away = (view_depth.x + view_depth.y * depth) / (1.0 + view_depth.z * depth);
    vec2 at = (vec2(texel) + 0.5) / vec2(textureSize(depth_picture, 0)) * 2.0 - 1.0;
    return vec4(at * camera.half_view * (camera.perspective ? away : 1.0), -away, depth < 1.0 ? 1.0 : 0.0);
}

// Toward the neighbour that is more likely on the same surface.
vec3 slope(vec3 here, ivec2 texel, ivec2 step_) {
    vec3 ahead = seen(texel + step_).xyz - here, behind = here - seen(texel - step_).xyz;
    return behind == vec3(0) || (ahead != vec3(0) && abs(ahead.z) < abs(behind.z)) ? ahead : behind;
}

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    vec4 here = seen(texel);
    vec3 normal = unit(cross(unit(slope(here.xyz, texel, ivec2(1, 0))), unit(slope(here.xyz, texel, ivec2(0, 1)))));
    float rows = float(textureSize(depth_picture, 0).y);
    float texels = min(occlusion_reach * rows / (2.0 * camera.half_view.y * (camera.perspective ? -here.z : 1.0)), rows * 0.25);
    float chance = fract(float((texel.x % 3 * 3 + texel.y % 3) * 4 % 9) / 9.0 + pass_chance);
    vec2 heading = vec2(cos(TAU * chance), sin(TAU * chance));
    float hidden = 0.0;
    int taps = here.w > 0.0 ? TAPS : 0;
    for (int i = 0; i < taps; i++) {
        float share = (float(i) + fract(chance * 2.0)) / float(TAPS);
        vec4 there = seen(texel + ivec2(round(heading * (1.5 + texels * share * (0.3 + 0.7 * share)))));
        vec3 offset = (there.xyz - here.xyz) / occlusion_reach;
        float away = length(offset);
        hidden += there.w * sat(dot(normal, offset) / (away + 0.02) * 1.2 - 0.2) * sat(1.0 - square(away * 0.55));
        heading = mat2(-0.737369, 0.675490, -0.675490, -0.737369) * heading;
    }
    open = vec2(exp(-3.2 * hidden / float(TAPS)), here.w > 0.0 ? -here.z / occlusion_reach : -1e6);
}
