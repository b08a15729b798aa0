#include "pipeline/deform/attributes.glsl"
#include "pipeline/deform/deform.glsl"

void pass_flat_outputs() {}  // see effects/flat_inputs.py

void main() {
    pass_flat_outputs();
    deform(read_attributes());
}
