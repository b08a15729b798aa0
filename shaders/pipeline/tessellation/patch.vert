#include "pipeline/deform/attributes.glsl"

out Given { MeshVertex corner; PIECE_ROW } given;

void main() {
    given.corner = read_attributes();
    PASS_PIECE(given);
}
