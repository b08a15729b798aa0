// The last step of every vertex. The effects' code must come before this.
uniform mat4 clip_from_world;  // of this pass, which need not be the camera's
uniform vec2 jitter;
uniform bool through_camera;
uniform float clip_below;  // the height of a solid floor, which hides what is under it

vec4 clip_position(inout Vertex vertex) {
    vec4 clip = clip_from_world * vec4(vertex.position, 1);
    if (through_camera && clip.w > 0.0) {
        vec3 facing = vertex.weld * mat3(camera.right, camera.up, camera.back);
        Point point = Point(clip.xyz / clip.w, facing, vertex.uv, vertex.rest, vertex.part, UNCLIPPED, vec4(0), false);
        vec3 before = point.position;
        #pragma each project(point, vertex)
        clip.xyz += (point.position - before) * clip.w;
    }
    return clip + vec4(jitter * clip.w, 0, 0);
}

#ifndef COMPUTE
void project(inout Vertex vertex) {
    gl_Position = clip_position(vertex);
#ifdef CLIPS
    gl_ClipDistance[0] = vertex.clip;
    gl_ClipDistance[1] = vertex.position.y - clip_below;
#endif
}
#endif
