// Depth peeling: keeping only the MSAA samples of a fragment that lie on, or behind, a layer that is already known.
// Everitt 2001, "Interactive Order-Independent Transparency".
#ifdef PEELS
#ifdef MSAA_SAMPLES
uniform sampler2DMS peel_depth;
#else
uniform sampler2D peel_depth;
#endif
uniform bool peel_behind;  // whether to keep what is behind that layer, in place of what is on it
in vec2 f_depth;

bool is_kept(vec2 clip, float known, float tolerance) {
    float gap = 0.5 + 0.5 * clip.x / clip.y - known;
    return peel_behind ? gap > tolerance : abs(gap) <= tolerance;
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
