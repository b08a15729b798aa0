#include "pipeline/deform/attributes.glsl"
#include "pipeline/deform/deform.glsl"

void main() { deform(read_attributes()); }
