// The thin lens that gives depth of field.
uniform float lens_focus;   // the distance along the view that is sharp
uniform float lens_radius;  // of the disc, in pixels, into which a point infinitely far away is blurred
uniform float lens_widest;  // the most that a point near the camera is blurred

// The radius of a point's circle of confusion, in pixels. It is negative in front of the focus.
float circle_of_confusion(float depth) {
    return max(lens_radius * (1.0 - lens_focus / max(depth, 1e-3 * lens_focus)), -lens_widest);
}
