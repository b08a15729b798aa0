// Runs a transition file. It sees sRGB codes, premultiplied if the clip is transparent.
// The names that are not part of the format begin with vfx_, so that they cannot meet the file's own.
uniform sampler2D vfx_from;
uniform sampler2D vfx_to;
uniform vec2 vfx_size;
uniform float progress;
uniform float ratio;
out vec4 vfx_result;

vec4 vfx_color(sampler2D picture, vec2 uv) {
#ifdef VFX_ALPHA
    // Filtered by hand, because the texels have straight alpha.
    vec2 at = uv * vfx_size - 0.5, low = floor(at);
    vec4 sum = vec4(0);
    for (int i = 0; i < 4; i++) {
        vec2 corner = vec2(i & 1, i >> 1), weight = 1.0 - abs(low + corner - at);
        vec4 texel = textureLod(picture, (low + corner + 0.5) / vfx_size, 0.0);
        sum += vec4(texel.rgb, 1) * texel.a * weight.x * weight.y;
    }
    return sum;
#else
    return textureLod(picture, uv, 0.0);
#endif
}

vec4 getFromColor(vec2 uv) { return vfx_color(vfx_from, uv); }
vec4 getToColor(vec2 uv) { return vfx_color(vfx_to, uv); }

vec4 vfx_texture2D(sampler2D picture, vec2 uv) { return texture(picture, uv); }
#define texture2D vfx_texture2D

#pragma file

void main() {
    vfx_zero_globals();  // see effects/zeroing.py
    vec4 vfx_mixed = transition(gl_FragCoord.xy / vfx_size);
#ifdef VFX_ALPHA
    vfx_result = vfx_mixed.a < 0.5 / 255.0 ? vec4(0) : vec4(vfx_mixed.rgb / vfx_mixed.a, vfx_mixed.a);
#else
    vfx_result = vec4(vfx_mixed.rgb, 1);
#endif
}
