#version 460
// Loads, stores, atomics, lengths and samples, also in a loop's condition and with two arrays at once.
// RUN: --replace-desc-array-access-using-var-index
// RUN-SPLIT: -O --replace-desc-array-access-using-var-index
// VERIFY:
// CHECK: OpSwitch %{{[0-9]+}} %{{[0-9]+}} 0 %{{[0-9]+}} 1 %{{[0-9]+}} 2 %{{[0-9]+$}}
// CHECK-NOT: OpAccessChain %{{[^ ]+}} %{{buffers|images|filters}} %{{[0-9]}}
// SPLIT: OpFunction
// SPLIT-NOT: OpAccessChain %{{[^ ]+}} %{{buffers|images|filters}} %{{[0-9]}}
layout(binding = 0) buffer Data { uint count; vec4 color; uint values[]; } buffers[3];
layout(binding = 1) uniform texture2D images[2];
layout(binding = 2) uniform sampler filters[2];
layout(binding = 3) uniform Settings { uint pick; };
void main()
{
    uint i = pick % 3, j = pick / 3 % 2;
    for (uint n = 0; n < (buffers[i].count & 3); n++)
        atomicAdd(buffers[j].values[n], buffers[i].values.length());
    buffers[i].color = textureLod(sampler2D(images[j], filters[i & 1]), vec2(0.25), 0);
}
