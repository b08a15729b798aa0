// Lays a canvas of flat things over a colour. It blends in sRGB codes, as CSS does.
uniform sampler2D canvas;  // premultiplied, with the top row first

vec4 canvas_here() {
    return texelFetch(canvas, ivec2(gl_FragCoord.x, float(textureSize(canvas, 0).y) - gl_FragCoord.y), 0);
}

// `under` and the result are sRGB with straight alpha.
vec4 laid_over(vec4 front, vec4 under) {
    vec4 color = front + vec4(under.rgb, 1) * (under.a * (1.0 - front.a));
    return color.a < 0.5 / 255.0 ? vec4(0) : vec4(color.rgb / color.a, color.a);
}
