struct Camera {
    vec3 position;
    vec3 right;
    vec3 up;
    vec3 back;
    float focus;      // the distance to what it looks at, the same through the clip
    vec2 half_view;   // half the picture's width and height: at a distance of 1, or anywhere if orthographic
    vec2 resolution;  // in pixels
    bool perspective;
    mat4 clip_from_world;
    float walker_size;  // of what an automatic camera frames on scenery that it leaves out; otherwise 0
};
uniform Camera camera;

vec3 toward_camera(vec3 position) { return camera.perspective ? normalize(camera.position - position) : camera.back; }

// How many world units one pixel spans at `position`.
float pixel_size(vec3 position) {
    float depth = camera.perspective ? dot(camera.position - position, camera.back) : 1.0;
    return 2.0 * camera.half_view.y * abs(depth) / camera.resolution.y;
}
