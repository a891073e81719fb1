#version 460
// No path that runs goes out of range, but folding finds indices of 4 and -1 on those that do not.
// RUN: -O
// RUN: -O --skip-validation
// VERIFY:
// CHECK-NOT: OpLoopMerge
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uint values[4]; };
void main()
{
    uint lane = gl_LocalInvocationIndex, sum = 0u;
    uint array[4] = uint[](lane, 2u, 3u, 4u);
    uvec4 vector = uvec4(5u, lane, 6u, 7u);
    [[unroll]] for (int i = -1; i <= 4; i++) {
        if (uint(i) <= lane) {
            array[i] += vector[i];
            sum = sum * 3u + array[i] + (vector + sum)[i];
        }
    }
    values[lane] = sum;
}
