// Depth peeling: keeping only the MSAA samples of a fragment that lie on, behind or in front of a layer that is already known.
// Everitt 2001, "Interactive Order-Independent Transparency".
#ifdef PEELS
#ifdef MSAA_SAMPLES
uniform sampler2DMS peel_depth;
#else
uniform sampler2D peel_depth;
#endif
uniform ivec2 peel_sides;  // the first and the last side to keep: -1 is in front of that layer, 0 on it and 1 behind it
in vec2 f_depth;

bool is_kept(vec2 clip, float known, float tolerance) {
    float gap = 0.5 + 0.5 * clip.x / clip.y - known;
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
        kept |= is_kept(interpolateAtSample(f_depth, i), texelFetch(peel_depth, pixel, i).r, tolerance) ? 1 << i : 0;
    }
    gl_SampleMask[0] = kept;
    return kept != 0;
#else
    return is_kept(f_depth, texelFetch(peel_depth, pixel, 0).r, tolerance);
#endif
}
#else
bool peel() { return true; }
#endif
