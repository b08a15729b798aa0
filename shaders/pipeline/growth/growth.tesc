// Decides how many roots a cell has at its distance. The tessellator then makes that many points.
#include "pipeline/growth/root.glsl"

layout(vertices = 1) out;
in Given { Cell cell; } given[];
out Patch { Cell cell; vec3 counts; } cells[];  // roots at full density, roots to draw, points in a row

float area(vec3 a, vec3 b, vec3 c) { return 0.5 * length(cross(b - a, c - a)); }

void main() {
    Cell cell = given[0].cell;
    vec3 a = deformed_at(cell, vec3(1, 0, 0)).at.position, b = deformed_at(cell, vec3(0, 1, 0)).at.position;
    vec3 c = deformed_at(cell, vec3(0, 0, 1)).at.position, middle = deformed_at(cell, vec3(1.0 / 3.0)).at.position;
    mat3 rest = mat3(object.world_from_object) * rest_corners(cell);
    float surface = area(a, b, middle) + area(b, c, middle) + area(c, a, middle);
#ifdef POSED
    mat3 posed = mat3(object.world_from_object) * cell.positions;
    surface *= area(rest[0], rest[1], rest[2]) / max(area(posed[0], posed[1], posed[2]), 1e-30);
#endif
    float full = growth.density * min(surface, MOST_STRETCH * area(rest[0], rest[1], rest[2]));

    float radius = max(distance(a, middle), max(distance(b, middle), distance(c, middle)));
    float share = min(1.0, FADE * density_falloff(distance(middle, camera.position) - 1.25 * radius));
    // A cell too small for a whole root has one by chance.
    float count = min(ceil(full * share - random(ivec3(cell.tag.x, 0, 0)).x), cell.tag.y);
    float row = max(clamp(count, 2.0, 8.0), ceil(count / 64.0));
    cells[gl_InvocationID].cell = cell;
    cells[gl_InvocationID].counts = vec3(full, count, row);
    gl_TessLevelOuter[0] = count > 0.0 ? ceil(count / row - 0.001) : 0.0;
    gl_TessLevelOuter[1] = row - 1.0;
}
