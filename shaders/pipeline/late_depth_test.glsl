// This must be the first thing in a fragment stage, and its `main` must call `ask_for_late_depth_test`.
//
// llvmpipe shades a block of four by four pixels in two halves. With MSAA and an early depth test, it shades both even
// if the triangle misses one or is hidden. With a late test it skips a half that the triangle misses. Writing the
// stencil reference makes the test late, and does nothing else, since no target has a stencil buffer.
#ifdef LATE_DEPTH_TEST
#extension GL_ARB_shader_stencil_export : require
void ask_for_late_depth_test() { gl_FragStencilRefARB = 0; }
#else
void ask_for_late_depth_test() {}
#endif
