// How a texel of the blurred SSAO target is packed. One gather then reads four of them, which llvmpipe does in about a
// quarter of the time of four fetches. The first word has the nearness, and the shares of the sky and of the first light
// that are hidden; a scene with more lights has a second word, for the second light. Where nothing was drawn all is 0.

// A distance from 0 to infinity as a number from 1 to 0.
float nearness(float distance_) { return 1.0 / (1.0 + max(distance_, 0.0)); }

uvec2 packed_ssao(vec3 shade, float distance_) {
    uvec3 codes = uvec3(clamp(1.0 - shade, 0.0, 1.0) * 255.0 + 0.5);
    return uvec2(uint(nearness(distance_) * 65535.0 + 0.5) << 16u | codes.x << 8u | codes.y, codes.z);
}

// These two unpack the same word of four texels.
vec4 unpacked_nearness(uvec4 words) { return vec4(ivec4(words >> 16u)) * (1.0 / 65535.0); }

vec4 unpacked_byte(uvec4 words, uint shift) { return vec4(ivec4(words >> shift & 255u)); }
