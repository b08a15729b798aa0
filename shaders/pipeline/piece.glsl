// The values that differ from piece to piece. For an object without pieces they are uniforms. With pieces they are
// variables, which `begin_piece` fills from one row of a table; gpu/resources/piece_layout.py says what is in it.
#include "lib/effect.glsl"

#ifndef PIECES
uniform vec2 jacobian_step;  // in object and in world units
uniform float handedness;

#define PIECE_ROW
#define PASS_PIECE(block)
#define TAKE_PIECE(block)

void begin_piece(int row) {}
#else
// A member of the block between two stages, and how the first sets it and the second begins from it.
#define PIECE_ROW int row;
#define PASS_PIECE(block) block.row = piece_row
#define TAKE_PIECE(block) begin_piece(block.row)

vec2 jacobian_step;
float handedness;
int piece_row;
vec3 piece_origin;  // in the mesh

uniform sampler2D piece_table;  // one column after another, wrapped at 4,096 texels
uniform int piece_rows;
uniform int piece_total;
uniform float piece_period;
uniform Object whole_object;
uniform Clock whole_clock;

vec4 piece_column(int column) {
    int texel = column * piece_rows + piece_row;
    return texelFetch(piece_table, ivec2(texel & 4095, texel >> 12), 0);
}

Bounds bounds_between(vec3 low, vec3 high) { return Bounds(low, high, 0.5 * (low + high), max(largest(high - low), 1e-20)); }

// A piece may be scaled to nothing, and its inverse must still be finite.
mat4 affine_inverse(mat4 matrix) {
    float scale = max(largest(abs(matrix[0].xyz) + abs(matrix[1].xyz) + abs(matrix[2].xyz)), 1e-12);
    mat3 m = mat3(matrix) / scale;
    mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    float volume = dot(m[0], cofactors[0]);
    mat3 undone = transpose(cofactors) / ((abs(volume) < 1e-16 ? 1e-16 : volume) * scale);
    return mat4(vec4(undone[0], 0), vec4(undone[1], 0), vec4(undone[2], 0), vec4(-(undone * matrix[3].xyz), 1));
}

// The compiler drops the reads whose results a stage does not use.
void begin_piece(int row) {
    piece_row = row;
    vec4 place = piece_column(3), life = piece_column(4);
    piece = Piece(int(place.w), piece_total, place.xyz);
    clock = Clock(life.x, life.y, whole_clock.duration, piece_period, whole_clock.loops);
    object = whole_object;
    object.world_from_object = transpose(mat4(piece_column(0), piece_column(1), piece_column(2), vec4(0, 0, 0, 1)));
    object.object_from_world = affine_inverse(object.world_from_object);
    object.size = life.z;
#ifdef PIECE_SHAPE
    vec3 half_extent = piece_column(PIECE_SHAPE + 1).xyz;
    piece_origin = piece_column(PIECE_SHAPE).xyz;
    object.rest = bounds_between(-half_extent, half_extent);
#else
    piece_origin = vec3(0);
#endif
#ifdef WORLD_PROP
    handedness = 1.0;
#else
    handedness = sign(life.w);
#endif
#ifdef PROP
    jacobian_step = vec2(1e-3);  // a prop's primitive is 1 across
#else
    jacobian_step = abs(life.w) * vec2(object.rest.size, object.size);
#endif
}

void read_piece_measures(int column) {
    vec4 low = piece_column(column), high = piece_column(column + 1);
    bounds = bounds_between(low.xyz, high.xyz);
    measured = vec2(low.w, high.w);
}

// The bounds in the picture of a box in the world, for effects in clip space.
Bounds projected_bounds(Bounds box) {
    vec3 low = vec3(1e30), high = vec3(-1e30);
    for (int i = 0; i < 8; i++) {
        vec4 clip = camera.clip_from_world * vec4(mix(box.low, box.high, vec3(i & 1, (i >> 1) & 1, i >> 2)), 1);
        vec3 corner = clip.xyz / max(clip.w, 1e-3 * float(camera.perspective) * camera.focus);
        low = min(low, corner);
        high = max(high, corner);
    }
    return bounds_between(low, high);
}
#endif
