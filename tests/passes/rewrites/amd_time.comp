#version 460
#extension GL_AMD_gcn_shader : require
#extension GL_ARB_gpu_shader_int64 : require
// RUN: --amd-ext-to-khr
// CHECK-NOT: SPV_AMD
// CHECK: OpReadClockKHR %ulong %uint_3
layout(binding = 0) buffer Data { uint64_t now; };
void main() { now = timeAMD(); }
