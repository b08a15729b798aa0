#include "pipeline/tessellation/tube.glsl"

in vec4 point;
in vec4 velocity;
in vec4 side;
in vec4 mitre;
out Given { End end; } given;

void main() { given.end = End(point, velocity, side, mitre); }
