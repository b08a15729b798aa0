// From 0 to 1, fixed to the pixel grid and as unlike its neighbours as it can be.
float dither(vec2 pixel) {
    uvec2 p = uvec2(pixel);
    return float((p.x * 3242174889u + p.y * 2447445414u) >> 8u) / 16777216.0;
}

// 0, 1/2, 3/4 or 1/4: each 2 by 2 block has all four.
float quad_dither(vec2 pixel) {
    ivec2 odd = ivec2(pixel) & 1;
    return float(2 * (odd.x ^ odd.y) + odd.y) / 4.0;
}
