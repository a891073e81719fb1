#version 460
#extension GL_AMD_shader_ballot : require
#extension GL_ARB_gpu_shader_int64 : require
// RUN: --amd-ext-to-khr
// CHECK-NOT: SPV_AMD
// REFERENCE: #extension GL_KHR_shader_subgroup_arithmetic : require
// REFERENCE: layout(local_size_x = 4) in;
// REFERENCE: layout(binding = 0) buffer Data { uint given[4], found[4][5]; };
// REFERENCE: void main() {
// REFERENCE:     uint i = gl_LocalInvocationIndex;
// REFERENCE:     found[i] = uint[](given[3 - i], given[(i & 1 | 2) ^ 1], i == 2 ? 7 : given[i],
// REFERENCE:                       (i + 1) / 2, subgroupAdd(given[i]));
// REFERENCE: }
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uint given[4], found[4][5]; };
void main() {
    uint i = gl_LocalInvocationIndex, x = given[i];
    found[i] = uint[](swizzleInvocationsAMD(x, uvec4(3, 2, 1, 0)),
                      swizzleInvocationsMaskedAMD(x, uvec3(1, 2, 1)), writeInvocationAMD(x, 7u, 2u),
                      mbcntAMD(5ul), addInvocationsNonUniformAMD(x));
}
