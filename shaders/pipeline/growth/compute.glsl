// What the two compute shaders share. They need more than OpenGL 4.1, so this must come first.
#extension GL_ARB_compute_shader : require
#extension GL_ARB_shader_storage_buffer_object : require
#extension GL_ARB_shading_language_420pack : require
#define COMPUTE

// Each strip has room for STRIP_VERTICES vertices of VERTEX_COLUMNS columns, which strip.vert reads.
layout(std430, binding = 1) buffer VertexBuffer { uvec4 vertex_columns[]; };
layout(std430, binding = 2) buffer LengthBuffer { int strip_lengths[]; };

uniform int strip_count;
