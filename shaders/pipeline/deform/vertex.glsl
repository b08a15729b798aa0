// A vertex on its way through an object's effects.
#include "pipeline/piece.glsl"

const int OBJECT = 0, WORLD = 1;
const float UNCLIPPED = 1e6;

#ifndef DATA
#define DATA 1
#endif

// Only a mesh that has tangents of its own carries them, as the last member of a struct or argument of a call.
#ifdef TANGENTS
#define AND_TANGENT(tangent) , tangent
#else
#define AND_TANGENT(tangent)
#endif

// Likewise, only a posed mesh says where each vertex was at rest.
#ifdef POSED
#define AND_REST(rest, gradients) , rest, gradients
#else
#define AND_REST(rest, gradients)
#endif

// A vertex as the mesh has it, after posing.
struct MeshVertex {
    vec3 position;
    vec3 normal;
    vec3 weld;  // the normal and the UV that hooks see, which are the same on both sides of a seam
    vec2 shared_uv;
    vec2 uv;
    vec2 uv2;
    vec4 color;
    vec3 part;
    vec3 du;
    vec3 dv;
    vec4 edge_uvs;  // shared, at the ends of the opposite edge
#ifdef TANGENTS
    vec4 tangent;
#endif
#ifdef POSED
    vec3 rest;
    mat3 rest_gradients;  // how the rest position changes along x, y and z
#endif
};

// After the effects, in world space.
struct Vertex {
    vec3 position;
    vec3 normal;
    vec3 weld;
    vec2 uv;
    vec2 uv2;
    vec4 color;
    vec3 rest;
    vec3 part;
    float clip;
    vec4 data[DATA];
#ifdef TANGENTS
    vec4 tangent;
#endif
};

// The Jacobian of the deformation, by finite differences: a point with three neighbours, a small step along x, y and z.
// All four go through every hook, and where they end up says how the surface has turned, so no effect works out normals.
struct Jacobian {
    Point at;
    Point x;
    Point y;
    Point z;
    int space;
    float handedness;  // -1 once a mirroring matrix has been applied
    vec3 normal;       // as it was when the neighbours were placed, like the weld
    vec3 weld;
    float clip;
    vec4 data[DATA];
};

void place_neighbours(inout Jacobian s, vec3 normal) {
    s.x = s.y = s.z = s.at;
    float step_ = s.space == OBJECT ? jacobian_step.x : jacobian_step.y;
    s.x.position.x += step_;
    s.y.position.y += step_;
    s.z.position.z += step_;
    s.handedness = 1.0;
    s.normal = normal;
    s.weld = s.at.normal;
}

Jacobian jacobian_at(MeshVertex corner, bool root) {
    Jacobian s;
    s.at = Point(corner.position, unit(corner.weld), corner.shared_uv, corner.position, corner.part, UNCLIPPED, vec4(0), root);
    s.space = OBJECT;
    s.clip = UNCLIPPED;
    for (int i = 0; i < DATA; i++) s.data[i] = vec4(0);
#ifdef POSED
    s.at.rest = corner.rest;
    place_neighbours(s, corner.normal);
    s.x.rest += corner.rest_gradients[0] * jacobian_step.x;
    s.y.rest += corner.rest_gradients[1] * jacobian_step.x;
    s.z.rest += corner.rest_gradients[2] * jacobian_step.x;
    corner.du *= corner.rest_gradients;
    corner.dv *= corner.rest_gradients;
#else
    place_neighbours(s, corner.normal);
    s.x.rest = s.x.position;
    s.y.rest = s.y.position;
    s.z.rest = s.z.position;
#endif
    s.x.uv += vec2(corner.du.x, corner.dv.x) * jacobian_step.x;
    s.y.uv += vec2(corner.du.y, corner.dv.y) * jacobian_step.x;
    s.z.uv += vec2(corner.du.z, corner.dv.z) * jacobian_step.x;
    return s;
}

Jacobian jacobian_at(Vertex vertex) {
    Jacobian s;
    s.at = Point(vertex.position, vertex.weld, vertex.uv, vertex.rest, vertex.part, UNCLIPPED, vec4(0), false);
    s.space = WORLD;
    s.clip = vertex.clip;
    s.data = vertex.data;
    place_neighbours(s, vertex.normal);
    return s;
}

mat3 jacobian_matrix(Jacobian s) {
    mat3 m = mat3(s.x.position - s.at.position, s.y.position - s.at.position, s.z.position - s.at.position);
    return m / max(largest(abs(m[0]) + abs(m[1]) + abs(m[2])), 1e-30);
}

// Transforms a normal by the Jacobian's cofactors. Where the surface has collapsed, the point keeps its last one.
vec3 transform_normal(Jacobian s, vec3 normal) {
    mat3 m = jacobian_matrix(s);
    vec3 transformed = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])) * normal * s.handedness;
    return dot(transformed, transformed) > 1e-16 ? normalize(transformed) : s.at.normal;
}

void set_normal(inout Jacobian s, vec3 normal) { s.at.normal = s.x.normal = s.y.normal = s.z.normal = normal; }

void to_space(inout Jacobian s, int space) {
    if (s.space == space) return;
    mat4 there = space == WORLD ? object.world_from_object : object.object_from_world;
    mat4 back = space == WORLD ? object.object_from_world : object.world_from_object;
    s.at.position = (there * vec4(s.at.position, 1)).xyz;
    s.x.position = (there * vec4(s.x.position, 1)).xyz;
    s.y.position = (there * vec4(s.y.position, 1)).xyz;
    s.z.position = (there * vec4(s.z.position, 1)).xyz;
    set_normal(s, unit(s.at.normal * mat3(back)));
    s.handedness *= handedness;
    s.space = space;
}

// After a hook has moved all four points.
void finish_hook(inout Jacobian s) {
    set_normal(s, transform_normal(s, s.weld));
    s.clip = min(s.clip, s.at.clip);
    s.at.clip = s.x.clip = s.y.clip = s.z.clip = UNCLIPPED;
    s.at.data = s.x.data = s.y.data = s.z.data = vec4(0);
}

Vertex vertex_of(Jacobian s, vec2 uv, vec2 uv2, vec4 color AND_TANGENT(vec4 tangent)) {
    to_space(s, WORLD);
#ifdef MOVES
    vec3 normal = transform_normal(s, s.normal);
#else
    mat3 m = mat3(object.world_from_object) / max(object.size / object.rest.size, 1e-30);
    vec3 normal = unit(mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])) * s.normal) * handedness;
#endif
#if defined(TANGENTS) && defined(MOVES)
    tangent = vec4(unit(jacobian_matrix(s) * tangent.xyz), tangent.w * s.handedness);
#elif defined(TANGENTS)
    tangent = vec4(unit(m * tangent.xyz), tangent.w * handedness);
#endif
    return Vertex(s.at.position, normal, s.at.normal, uv, uv2, color, s.at.rest, s.at.part, s.clip, s.data AND_TANGENT(tangent));
}

// The effects before number `stop` run, and that one is asked the `question`. Only transform feedback stops early.
#ifdef FEEDBACK
uniform int stop;
uniform int question;
#else
const int stop = 1000, question = 0;
#endif
