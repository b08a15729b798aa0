// The sky. With UNDER_HORIZON it leaves out the clouds, the stars and the sun's disc, which cannot be there.
#include "lib/color.glsl"
#include "lib/noise.glsl"

uniform vec3 backdrop_top;
uniform vec3 backdrop_bottom;
uniform vec3 sky_sun;  // toward it
uniform vec3 sky_sun_color;
uniform vec3 sky_middle;
uniform vec3 sky_cloud;
uniform float sky_stars;
uniform mat3 sky_rays;  // from (x, y, 1) in the picture to a direction in the world

float cloud(vec2 p) {
    float shape = 0.53 * noise(p) + 0.27 * noise(p * 2.3 + 5.2) + 0.13 * noise(p * 5.1) + 0.07 * noise(p * 11.7);
    return smoothstep(0.5, 0.8, shape);
}

vec3 sky(vec3 ray) {
    float up = max(ray.y, 0.0), near_sun = sat(dot(ray, sky_sun) * 0.5 + 0.5);
    vec3 color = mix(backdrop_bottom, sky_middle, 1.0 - exp(-up * 11.0));
    color = mix(color, backdrop_top, smoothstep(0.04, 0.55, up));
    float angle = sqrt(2.0 - 2.0 * min(dot(ray, sky_sun), 1.0));
    color += sky_sun_color * (0.3 * pow(near_sun, 24.0) * exp(-up * 4.0) + 0.7 * exp(-angle * 7.0));
    color += sqrt(sky_sun_color) * (1.6 * exp(-angle * 22.0));

#ifndef UNDER_HORIZON
    vec2 overhead = ray.xz / (up + 0.16);
    float cover = cloud(overhead * vec2(1.1, 1.0) + 3.0) * smoothstep(0.01, 0.12, ray.y) * 0.85;
    color = mix(color, sky_cloud + sky_sun_color * 0.55 * pow(near_sun, 14.0), cover);

#ifdef STARS
    vec3 cell = ray * 90.0;
    vec4 star = random(ivec3(floor(cell)));
    float spark = ramp(0.16, 0.0, distance(fract(cell), 0.2 + 0.6 * star.xyz)) * pow(star.w, 7.0);
    color += sky_stars * spark * (1.0 - cover) * smoothstep(0.0, 0.15, ray.y);
#endif
    color += sky_sun_color * 25.0 * ramp(0.024, 0.012, angle) * (1.0 - 0.9 * cover) * smoothstep(-0.004, 0.004, ray.y);
#endif
    return compress_highlights(color * (1.0 - 0.3 * smoothstep(0.0, 0.6, -ray.y)), 0.8);
}

in vec2 at;
out vec4 result;

void main() { result = vec4(sky(normalize(sky_rays * vec3(at, 1))), 1); }
