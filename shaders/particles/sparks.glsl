/*---
summary: Tapers a box into a streak that is white-hot at first, and cools to its own colour.
detail: 0
---*/

void deform(inout Point point, Params params) { point.position.xz *= point.rest.y > 0.0 ? 1.0 : 0.3; }

void shade(inout Surface surface, Params params) {
    float head = 0.5 + surface.rest.y / object.rest.size, heat = square(1.0 - clock.phase) * (0.3 + 0.7 * head);
    surface.emissive += 3.0 * heat * mix(surface.color, sqrt(surface.color), 0.5 * heat) + 0.3 * heat * heat;
    surface.color *= mix(0.55, 1.0, head);
}
