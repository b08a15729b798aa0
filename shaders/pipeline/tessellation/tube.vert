#include "pipeline/tessellation/tube.glsl"
#include "pipeline/deform/piece_attributes.glsl"

in vec4 point;
in vec4 velocity;
in vec4 side;
in vec4 mitre;
out Given { End end; PIECE_ROW } given;

void main() {
    begin_piece(row_of_vertex());
    given.end = End(point, velocity, side, mitre);
    PASS_PIECE(given);
}
