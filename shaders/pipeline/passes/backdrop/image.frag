// An image or a frame of a video that covers the picture. Where it is transparent, it lies on black.
uniform sampler2D cover_image;
uniform vec2 cover_shown;  // the share of its width and height that is in the picture
uniform vec2 resolution;
in vec2 at;
out vec4 result;

void main() {
    vec2 uv = 0.5 + 0.5 * at * cover_shown, pixel = cover_shown / resolution;
    float texels = pixel.y * float(textureSize(cover_image, 0).y);  // to a pixel
    // Four reads of a finer mip level keep a large image sharper than one read would. At its own size they coincide.
    vec2 reach = 0.25 * pixel * clamp(2.0 * (texels - 1.0), 0.0, 1.0);
    float level = max(log2(texels) - 1.0, 0.0);
    vec3 sum = vec3(0);
    for (int i = 0; i < 4; i++) sum += textureLod(cover_image, uv + reach * (vec2(i & 1, i >> 1) * 2.0 - 1.0), level).rgb;
    result = vec4(0.25 * sum, 1);
}
