// The values of one field of growth, and how a root is stored.
#include "lib/effect.glsl"

struct Growth {
    float density;
    float height;
    float near;
    float far;
    float thinning;  // the share of the roots that this pass draws
};
uniform Growth growth;

// The arguments are the outputs of root.vert, in order.
Root root_of(vec4 a, vec4 b, vec4 c, vec4 d, vec4 e) { return Root(a.xyz, b.xyz, c.xyz, d.xyz, vec2(c.w, d.w), e, a.w, b.w); }
