// Hands the geometry stage one of the roots that root.vert has placed.
#include "pipeline/growth/growth.glsl"

in vec4 position_and_scale;
in vec4 normal_and_widen;
in vec4 tangent_and_u;
in vec4 anchor_and_v;
in vec4 random_numbers;
out Rooted { Root root; } rooted;

void main() { rooted.root = root_of(position_and_scale, normal_and_widen, tangent_and_u, anchor_and_v, random_numbers); }
