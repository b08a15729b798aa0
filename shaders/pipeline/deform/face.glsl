// A whole triangle, for the `triangle` hook.
#include "pipeline/deform/vertex.glsl"

mat3 frame_of(Triangle face) {
    vec3 along = unit(face.b.position - face.a.position);
    vec3 normal = unit(cross(along, unit(face.c.position - face.a.position)));
    return mat3(along, cross(normal, along), normal);
}

Triangle face_of(Jacobian a, Jacobian b, Jacobian c, int salt) {
    Triangle face = Triangle(a.at, b.at, c.at, (a.at.position + b.at.position + c.at.position) / 3.0, vec3(0), vec4(0));
    face.normal = frame_of(face)[2] * (a.space == WORLD ? handedness : 1.0);
    // A face is known by where it rests: gl_PrimitiveID differs between drivers once there is tessellation.
    vec3 rest = ((a.at.rest + b.at.rest + c.at.rest) / 3.0 - object.rest.center) / object.rest.size;
    face.random = random(ivec3(floor(rest * 1021.0 + 0.377)) + salt * 4099);
    return face;
}

void follow(inout Jacobian s, Point corner, mat3 turn) {
    vec3 normal = turn * transform_normal(s, s.normal), weld = turn * s.at.normal;
    s.clip = min(s.clip, corner.clip);
    s.at = corner;
    s.at.normal = weld;
    s.at.clip = UNCLIPPED;
    s.at.data = vec4(0);
    place_neighbours(s, normal);
}
