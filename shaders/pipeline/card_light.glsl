/*---
summary: Shades the card of a transition as it bends, and leaves its colours exact where it still faces the camera.
detail: 0
---*/

const vec3 LIGHT = vec3(-0.36, 0.48, 0.8);

void shade(inout Surface surface, Params params) {
    float turned_away = sat(1.0 - surface.normal.z), lit = dot(surface.normal, LIGHT) - LIGHT.z;
    surface.color *= clamp(1.0 + 0.75 * lit - 0.2 * turned_away, 0.16, 1.0);
    // A sheen, so that the shape of a dark picture shows too.
    surface.color += 0.05 * smoothstep(0.0, 0.2, lit) + 0.012 * sat(4.0 * turned_away);
}
