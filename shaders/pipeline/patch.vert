#include "pipeline/corner.glsl"

out Given { Corner corner; } given;

void main() { given.corner = this_corner(); }
