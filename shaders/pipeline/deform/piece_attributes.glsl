// Which piece a vertex belongs to. Copies are instances of one draw, and the shapes of a split mesh are parts of it.
#include "pipeline/piece.glsl"

#ifdef PIECES
in float instance_number;
#endif
#ifdef SPLIT
in float shape_number;
uniform int piece_shapes;
#endif

int row_of_vertex() {
#if defined(SPLIT)
    return int(instance_number) * piece_shapes + int(shape_number + 0.5);
#elif defined(PIECES)
    return int(instance_number);
#else
    return 0;
#endif
}
