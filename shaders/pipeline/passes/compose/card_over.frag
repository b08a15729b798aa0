// Lays the card of a transition, and its shadow, over the next shot. All three pictures are sRGB with straight alpha.
uniform sampler2D outgoing;
uniform sampler2D incoming;
uniform sampler2D card;
uniform sampler2D card_shadow;
uniform float shadow_strength;
uniform float begun;    // how far the card has taken over from the outgoing picture; without BEGINNING, wholly
uniform float left;     // how much of the card has not yet faded
uniform float arrived;  // how much of the next shot shows
in vec2 at;
out vec4 result;

vec4 premultiplied(sampler2D picture) {
    vec4 color = texelFetch(picture, ivec2(gl_FragCoord.xy), 0);
    return vec4(color.rgb, 1) * color.a;
}

void main() {
    vec4 front = premultiplied(card) * left, behind = premultiplied(incoming) * arrived;
    behind.rgb *= 1.0 - shadow_strength * left * textureLod(card_shadow, 0.5 * at + 0.5, 0.0).r;
    vec4 color = front + behind * (1.0 - front.a);
#ifdef BEGINNING
    color = mix(premultiplied(outgoing), color, begun);
#endif
    result = color.a < 0.5 / 255.0 ? vec4(0) : vec4(color.rgb / color.a, color.a);
}
