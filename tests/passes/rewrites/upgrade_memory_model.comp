#version 460
// ENV: vulkan1.1
// RUN: --upgrade-memory-model
// VERIFY:
// CHECK: OpCapability VulkanMemoryModel
// CHECK: OpExtension "SPV_KHR_vulkan_memory_model"
// CHECK: OpMemoryModel Logical Vulkan
// CHECK-NOT: {{Coherent|Volatile}}
// CHECK: OpFunction
// CHECK: [[PLAIN:%[0-9]+]] = OpLoad %uint %{{[0-9]+$}}
// CHECK: OpStore %tile [[PLAIN]] MakePointerAvailable|NonPrivatePointer %uint_2
// CHECK: OpLoad %uint %tile MakePointerVisible|NonPrivatePointer %uint_2
// CHECK: OpStore {{.*}} MakePointerAvailable|NonPrivatePointer %uint_5
// CHECK: OpMemoryBarrier %uint_5
// CHECK: OpLoad %uint {{.*}} Volatile
// CHECK: OpAtomicIAdd %uint %{{[0-9]+}} %uint_5 %uint_32768
// CHECK: OpImageRead {{.*}} MakeTexelVisible|NonPrivateTexel %uint_5
// CHECK: OpImageWrite {{.*}} MakeTexelAvailable|NonPrivateTexel %uint_5
layout(binding = 0) buffer Data { uint plain; coherent uint seen; volatile uint changing; };
layout(binding = 1, r32ui) coherent uniform uimage2D image;
shared uint tile;
void main()
{
    tile = plain;
    barrier();
    seen = tile;
    memoryBarrierBuffer();
    atomicAdd(changing, changing);
    imageStore(image, ivec2(0), imageLoad(image, ivec2(1)));
}
