#version 450
#extension GL_GOOGLE_include_directive : require
#include "scene.glsl"

#ifdef WHOLE
#include "noise.glsl"
#include "shade.glsl"
#else
float noise(float x) { return 0.0; }
vec3 shade(Light light, inout float total) { return vec3(0.0); }
#endif

void main()
{
    float total = weights[7] + frame.time;
    vec3 sum = shade(scene.lights[0], total) + shade(scene.lights[1], total);
    color = vec4(sum * float(TAPS), total + noise(gl_FragCoord.x + uv.x));
}
