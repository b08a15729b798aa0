// One caption: its plate, its text and its emoji, as premultiplied sRGB.
#include "pipeline/passes/compose/plate.glsl"

uniform vec4 plate_color;
uniform vec4 text_color;
uniform sampler2D ink;
uniform sampler2D emoji;  // premultiplied; one clear texel if the caption has none
uniform ivec2 corner;  // the pixel of both textures' first texel
out vec4 result;

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy) - corner;
    result = over(plate_color, plate_coverage(gl_FragCoord.xy), vec4(0));
    result = over(text_color, texelFetch(ink, texel, 0).r, result);
    vec4 picture = texelFetch(emoji, min(texel, textureSize(emoji, 0) - 1), 0) * text_color.a;
    result = picture + result * (1.0 - picture.a);
}
