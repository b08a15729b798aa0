// Blurs the shadows on the floor as far as they are out of focus.
#include "pipeline/passes/floor/floor.glsl"
#include "lib/blur.glsl"
#include "lib/lens.glsl"

uniform sampler2D source;  // a blur pyramid
in vec2 at;
out vec4 result;

void main() {
    float radius = abs(circle_of_confusion(dot(camera.position - on_floor(at).xyz, camera.back)));
    // A Gaussian of half a disc's radius spreads as much as the disc.
    result = gaussian_blur(source, at * 0.5 + 0.5, 0.5 * radius * float(textureSize(source, 0).y) / camera.resolution.y);
}
