// Runs an image shader as Shadertoy does. Our own names begin with vfx_, which effects/webgl.py keeps out of it.
#extension GL_ARB_shading_language_packing : enable
#define HW_PERFORMANCE 1
#define texture2D texture
uniform vec3 iResolution;
uniform float iTime;
uniform float iTimeDelta;
uniform float iFrameRate;
uniform int iFrame;
#define iGlobalTime iTime
#define iDate vec4(2000, 0, 1, iTime)
const vec4 iMouse = vec4(0);
const float iSampleRate = 44100.0;
// No channel has an input. Only code that never runs may name a sampler, so the compiler drops them.
const float iChannelTime[4] = float[](0.0, 0.0, 0.0, 0.0);
const vec3 iChannelResolution[4] = vec3[](vec3(0), vec3(0), vec3(0), vec3(0));
uniform sampler2D iChannel0, iChannel1, iChannel2, iChannel3;
out vec4 vfx_result;  // 8-bit sRGB codes, as on Shadertoy

// This comes first, so that no function of the file can hide one that it calls.
void vfx_write(vec4 color) { vfx_result = vec4(mix(color.rgb, vec3(0), isnan(color.rgb)), 1); }

#pragma file

void main() {
    vec4 vfx_color;
    vfx_zero_globals();
    vfx_entry(vfx_color, vec2(gl_FragCoord));
    vfx_write(vfx_color);
}
