// What grains and outlines share. Both are meshes that are derived from the object's own, and go through its deformers.
#include "pipeline/deform/attributes.glsl"
#include "pipeline/deform/deform.glsl"

in vec4 hook_inputs;  // see geometry/grains.py and strokes.py

float world_from_object_scale() { return object.size / max(object.rest.size, 1e-30); }

#ifdef FEEDBACK
// Tells gpu/queries/derived.py where a vertex is, and how far round it anything is drawn.
void report(Vertex vertex, float reach) {
    bool is_finite = all(lessThan(abs(vec4(vertex.position, reach)), vec4(1e30)));
    feedback_position = vec4(is_finite ? vertex.position : object.world_from_object[3].xyz, 0);
    feedback_answer = vec4(is_finite ? reach : 0.0, 0, 0, 0);
}
#endif
