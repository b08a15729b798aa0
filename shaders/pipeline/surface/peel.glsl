// Depth peeling: keeping only the MSAA samples of a fragment that lie on, behind or in front of a layer that is already known.
// Everitt 2001, "Interactive Order-Independent Transparency".
#ifdef FADING_SOLID
uniform int nearest_number;

// A number of the solid's own, which a float holds exactly. Pieces that fade one by one are each a solid.
float solid_number() {
#ifdef FADING_PIECES
    return float((nearest_number * 8191 + f_piece.x) & 0xffffff);
#else
    return float((nearest_number * 8191) & 0xffffff);
#endif
}
#endif

int samples_on = 0, samples_kept = -1;  // masks, which `peel` sets

#ifdef PEELS
#ifdef MSAA_SAMPLES
uniform sampler2DMS peel_depth;
uniform sampler2DMS nearest_depth;  // see nearest.frag
uniform sampler2DMS nearest_owners;
#else
uniform sampler2D peel_depth;
uniform sampler2D nearest_depth;
uniform sampler2D nearest_owners;
#endif
uniform ivec2 peel_sides;  // the first and the last side to keep: -1 is in front of that layer, 0 on it and 1 behind it
in vec2 f_depth;

void test_sample(vec2 clip, ivec2 pixel, int i, float tolerance) {
    float depth = 0.5 + 0.5 * clip.x / clip.y, gap = depth - texelFetch(peel_depth, pixel, i).r;
    int side = int(gap > tolerance) - int(gap < -tolerance);
    bool is_kept = side >= peel_sides.x && side <= peel_sides.y;
#ifdef FADING_SOLID
    bool is_own = texelFetch(nearest_owners, pixel, i).r == solid_number();
    is_kept = is_kept && !(is_own && depth - texelFetch(nearest_depth, pixel, i).r > tolerance);
#endif
    samples_on |= side == 0 ? 1 << i : 0;
    samples_kept |= is_kept ? 1 << i : 0;
}

// Tells whether any sample is left.
bool peel() {
    // The rasteriser rounds its depth differently, and more so where the surface is steep.
    float tolerance = 2e-6 + 0.01 * fwidth(gl_FragCoord.z);
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    samples_kept = 0;
#ifdef MSAA_SAMPLES
    for (int i = 0; i < MSAA_SAMPLES; i++) test_sample(interpolateAtSample(f_depth, i), pixel, i, tolerance);
    gl_SampleMask[0] = samples_kept;
#else
    test_sample(f_depth, pixel, 0, tolerance);
#endif
    return samples_kept != 0;
}
#else
bool peel() { return true; }
#endif
