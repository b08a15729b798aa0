// Occlusion culling of small triangles, against the depth of what has been drawn so far.
#include "lib/camera.glsl"

#ifdef MSAA_SAMPLES
uniform sampler2DMS drawn_depth;

float drawn_depth_at(ivec2 pixel, int probe) { return texelFetch(drawn_depth, pixel, probe & (MSAA_SAMPLES - 1)).r; }
#else
uniform sampler2D drawn_depth;

float drawn_depth_at(ivec2 pixel, int probe) { return texelFetch(drawn_depth, pixel, 0).r; }
#endif

uniform sampler2D color_behind_growth;
uniform float probe_density;

const float MOST_PROBES = 48.0;  // a triangle that needs more is drawn
const int PROBES_AT_ONCE = 4;

// Tests a few points of a triangle in clip space, so one that it drops may have covered some small gaps. Large triangles
// get more points, and so do those whose sRGB `color` differs much from what such a gap would show.
bool may_show(vec4 a, vec4 b, vec4 c, vec3 color) {
    vec3 half_size = 0.5 * vec3(camera.resolution, 1);
    vec3 last = c.xyz / c.w, first = (a.xyz / a.w - last) * half_size, second = (b.xyz / b.w - last) * half_size;
    last = (last + 1.0) * half_size;
    float area = 0.5 * abs(first.x * second.y - first.y * second.x);
    vec4 behind = textureLod(color_behind_growth, 0.5 * last.xy / half_size.xy, 0.0);
    vec3 gap = behind.rgb + 0.7 * (1.0 - behind.a);  // the backdrop is not known here
    // How much one such sample in four would change a pixel. Samples are averaged in linear light, which is about the square.
    vec3 error = sqrt(mix(color * color, gap * gap, 0.25)) - color;
    float contrast = max(12.0 * length(error) - 0.5, 1.0);
#ifdef COMPUTE
    contrast *= 1.5;  // culling by tiers leaves more gaps than by slices, and on a GPU probes cost little
#endif
    float probes = ceil(contrast * (1.0 + probe_density * sqrt(area))), done = 0.0;
    bool shows = !(probes <= MOST_PROBES) || min(a.w, min(b.w, c.w)) <= 0.0;
    do {
        // Several go together, so that their waits for memory overlap. The last is repeated to fill its group.
        for (int member = 0; member < PROBES_AT_ONCE; member++) {
            float i = min(done + float(member), probes - 1.0) + 0.5;
            vec3 at = last + mix(first, second, fract(0.2 + 0.618 * i)) * (i / probes);
            float depth = drawn_depth_at(ivec2(clamp(at.xy, vec2(0), camera.resolution - 1.0)), int(i));
            shows = shows || depth >= at.z;
        }
        done += float(PROBES_AT_ONCE);
    } while (!shows && done < probes);
    return shows;
}
