// One end of a stretch of tube; see geometry/curve.py.
struct End {
    vec4 point;     // w: the v of its UVs
    vec4 velocity;  // w: -1 or 1 on a round cap
    vec4 side;      // w: the radius
    vec4 mitre;
};
const float SIDES = 20.0, CAP_LEVEL = 6.0;
