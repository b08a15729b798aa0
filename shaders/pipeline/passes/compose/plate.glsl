// The rounded plate behind a caption. Lengths are in pixels, and colours are sRGB with straight alpha.
uniform vec4 plate;  // its centre, and half its width and height
uniform float plate_radius;

float plate_coverage(vec2 pixel) {
    vec2 outside = max(abs(pixel - plate.xy) - (plate.zw - plate_radius), 0.0);
    return clamp(max(plate_radius, 0.5) + 0.5 - length(outside), 0.0, 1.0);
}

// Lays a colour that covers a share of the pixel over a premultiplied one.
vec4 over(vec4 color, float coverage, vec4 under) {
    float alpha = color.a * coverage;
    return vec4(color.rgb, 1) * alpha + under * (1.0 - alpha);
}
