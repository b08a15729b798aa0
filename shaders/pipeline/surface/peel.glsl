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

bool is_kept(vec2 clip, ivec2 pixel, int i, float tolerance) {
    float depth = 0.5 + 0.5 * clip.x / clip.y, gap = depth - texelFetch(peel_depth, pixel, i).r;
#ifdef FADING_SOLID
    bool is_own = texelFetch(nearest_owners, pixel, i).r == solid_number();
    if (is_own && depth - texelFetch(nearest_depth, pixel, i).r > tolerance) return false;
#endif
    int side = int(gap > tolerance) - int(gap < -tolerance);
    return side >= peel_sides.x && side <= peel_sides.y;
}

// Tells whether any sample is left.
bool peel() {
    // The rasteriser rounds its depth differently, and more so where the surface is steep.
    float tolerance = 2e-6 + 0.01 * fwidth(gl_FragCoord.z);
    ivec2 pixel = ivec2(gl_FragCoord.xy);
#ifdef MSAA_SAMPLES
    int kept = 0;
    for (int i = 0; i < MSAA_SAMPLES; i++) {
        kept |= is_kept(interpolateAtSample(f_depth, i), pixel, i, tolerance) ? 1 << i : 0;
    }
    gl_SampleMask[0] = kept;
    return kept != 0;
#else
    return is_kept(f_depth, pixel, 0, tolerance);
#endif
}
#else
bool peel() { return true; }
#endif
