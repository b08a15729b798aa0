// A cross-fade, which mixes the two pictures' sRGB codes as a video editor does.

vec4 transition(vec2 uv) {
    return mix(getFromColor(uv), getToColor(uv), progress);
}
