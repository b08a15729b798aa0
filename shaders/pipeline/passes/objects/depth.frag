// The distance along the view to the nearest opaque surface or solid floor, in scene units.
#include "pipeline/passes/objects/scene.glsl"
#include "pipeline/passes/floor/floor.glsl"

uniform SceneSampler depth_buffer;
uniform vec3 view_depth;  // distance = (x + y * depth) / (1 + z * depth)
in vec2 at;
out vec4 result;

const float BACKDROP_DISTANCE = 1e30;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float depth = 1.0;
    if (in_scene_rect(pixel)) {  // the nearest sample counts, so that the pixels along an outline belong to the object
        depth = sample_of(depth_buffer, pixel, 0).r;
#ifdef MSAA_SAMPLES
        for (int i = 1; i < MSAA_SAMPLES; i++) depth = min(depth, sample_of(depth_buffer, pixel, i).r);
#endif
    }
    float away = depth < 1.0 ? (view_depth.x + view_depth.y * depth) / (1.0 + view_depth.z * depth) : BACKDROP_DISTANCE;
#ifdef SOLID_FLOOR
    vec4 spot = on_floor(at);
    if (spot.w > 0.0) away = min(away, dot(camera.position - spot.xyz, camera.back));
#endif
    result = vec4(away);
}
