#include "pipeline/deform/attributes.glsl"

out Given { MeshVertex corner; } given;

void main() { given.corner = read_attributes(); }
