// The time as animations see it: held, wrapped or turned back.
struct Clock {
    float time;
    float phase;
    float duration;
    float period;  // the time at which the phase is 1
    bool loops;
};
#ifdef PIECES
Clock clock;  // the piece's own: see pipeline/piece.glsl
#else
uniform Clock clock;
#endif

// `rate` in cycles a second, rounded in a loop so that it has no seam.
float whole_cycles(float rate) {
    return clock.loops ? sign(rate) * max(1.0, floor(abs(rate) * clock.period + 0.5)) / clock.period : rate;
}
