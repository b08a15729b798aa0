// A nearly Gaussian blur of any width at a fixed cost, read from the mip levels that `BlurPyramid` fills.

// One level, smoothed with a cubic B-spline from four bilinear reads.
// Sigg and Hadwiger 2005, "Fast Third-Order Texture Filtering".
vec4 b_spline_sample(sampler2D pyramid, vec2 uv, float level) {
    vec2 size = max(floor(vec2(textureSize(pyramid, 0)) / exp2(level) + 1e-3), 1.0);
    vec2 at = uv * size - 0.5, f = fract(at), g = 1.0 - f;
    vec2 first = g * g * g / 6.0, last = f * f * f / 6.0;
    vec2 low = first + 2.0 / 3.0 - f * f + 3.0 * last, high = 1.0 - low;
    vec2 a = (at - f + 0.5 - first / low) / size, b = (at - f + 1.5 + last / high) / size;
    return low.y * (low.x * textureLod(pyramid, a, level) + high.x * textureLod(pyramid, vec2(b.x, a.y), level))
        + high.y * (low.x * textureLod(pyramid, vec2(a.x, b.y), level) + high.x * textureLod(pyramid, b, level));
}

// Mixes two levels without smoothing them. It suits a picture that is shrunk, and would show blocks in one that is not.
vec4 trilinear_blur(sampler2D pyramid, vec2 uv, float sigma) {
    float scale = 1.0 + 3.0 * sigma * sigma, level = floor(0.5 * log2(scale));
    return mix(textureLod(pyramid, uv, level), textureLod(pyramid, uv, level + 1.0), (scale / exp2(2.0 * level) - 1.0) / 3.0);
}

// `sigma` is the standard deviation in texels of level 0, and at least 0.6.
vec4 wide_gaussian_blur(sampler2D pyramid, vec2 uv, float sigma) {
    // Smoothed as above, level k has the variance (7 * 4^k - 3) / 12. Two levels are mixed to give the one wanted.
    float scale = max((12.0 * sigma * sigma + 3.0) / 7.0, 1.0);
    float level = floor(0.5 * log2(scale)), between = (scale / exp2(2.0 * level) - 1.0) / 3.0;
    return mix(b_spline_sample(pyramid, uv, level), b_spline_sample(pyramid, uv, level + 1.0), between);
}

// The same for any `sigma`. At 0 it is a plain read.
vec4 gaussian_blur(sampler2D pyramid, vec2 uv, float sigma) {
    return mix(textureLod(pyramid, uv, 0.0), wide_gaussian_blur(pyramid, uv, sigma), min(3.0 * sigma * sigma, 1.0));
}
