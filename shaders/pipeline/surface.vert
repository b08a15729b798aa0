#include "pipeline/corner.glsl"
#include "pipeline/deform.glsl"

void main() { deform(this_corner()); }
