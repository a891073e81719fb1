#version 450
// target: vulkan1.3
#extension GL_KHR_memory_scope_semantics : require
#extension GL_GOOGLE_include_directive : require
#pragma use_vulkan_memory_model
// A luminance histogram under the Vulkan memory model, in an array of specialized size.
#include "common.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(constant_id = 0) const uint BIN_BITS = 4;
const uint BINS = 1u << (BIN_BITS & 7u);

layout(set = 0, binding = 0) uniform sampler2D frame;
layout(set = 0, binding = 1, std430) queuefamilycoherent buffer Histogram { uint bins[]; };
layout(set = 0, binding = 2, r32ui) uniform queuefamilycoherent uimage2D brightest;
shared uint local_bins[BINS];

void main()
{
    for (uint i = gl_LocalInvocationIndex; i < BINS; i += 64u)
        local_bins[i] = 0u;
    barrier();
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy) % textureSize(frame, 0);
    uint bin = min(uint(saturate(luminance(texelFetch(frame, pixel, 0).rgb)) * BINS), BINS - 1u);
    atomicAdd(local_bins[bin], 1u, gl_ScopeWorkgroup, 0, gl_SemanticsRelaxed);
    imageAtomicMax(brightest, pixel / 8, bin, gl_ScopeQueueFamily, 0, gl_SemanticsRelaxed);
    barrier();
    for (uint i = gl_LocalInvocationIndex; i < BINS; i += 64u)
        atomicAdd(bins[i], local_bins[i], gl_ScopeQueueFamily, 0, gl_SemanticsRelaxed);
}
