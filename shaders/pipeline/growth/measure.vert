// Measures one cell after the deformers, by transform feedback. That decides how many roots it has.
#include "pipeline/growth/cell.glsl"

out vec4 feedback_sphere;  // its middle, and the distance to its farthest corner
out vec4 feedback_areas;   // deformed and undeformed, in the world, and then the cell's own random number

float area(vec3 a, vec3 b, vec3 c) { return 0.5 * length(cross(b - a, c - a)); }

void main() {
    Cell cell = cell_at(gl_VertexID);
    vec3 a = deformed_at(cell, vec3(1, 0, 0)).at.position, b = deformed_at(cell, vec3(0, 1, 0)).at.position;
    vec3 c = deformed_at(cell, vec3(0, 0, 1)).at.position, middle = deformed_at(cell, vec3(1.0 / 3.0)).at.position;
    mat3 rest = mat3(object.world_from_object) * cell.rests;
    float deformed = area(a, b, middle) + area(b, c, middle) + area(c, a, middle), undeformed = area(rest[0], rest[1], rest[2]);
#ifdef POSED
    mat3 posed = mat3(object.world_from_object) * cell.positions;
    deformed *= undeformed / max(area(posed[0], posed[1], posed[2]), 1e-30);
#endif
    feedback_sphere = vec4(middle, max(distance(a, middle), max(distance(b, middle), distance(c, middle))));
    feedback_areas = vec4(deformed, undeformed, random(ivec3(cell.tag, 0, 0)).x, 0);
}
