// Hands the geometry stage one of the roots that root.vert has placed.
#include "lib/effect.glsl"

in vec4 position_and_scale;
in vec4 normal_and_widen;
in vec4 tangent_and_u;
in vec4 anchor_and_v;
in vec4 random_numbers;
out Rooted { Root root; } rooted;

void main() {
    vec2 uv = vec2(tangent_and_u.w, anchor_and_v.w);
    rooted.root = Root(
        position_and_scale.xyz, normal_and_widen.xyz, tangent_and_u.xyz, anchor_and_v.xyz, uv, random_numbers,
        position_and_scale.w, normal_and_widen.w
    );
}
