#version 460
// The buffer and the product are known to debug information only. Printing is kept unless stripped.
// RUN: -O
// COMPILE: -gV
// CHECK-NOT: Binding 1
// CHECK: %main = OpFunction
// CHECK-NOT: {{OpVariable|OpIMul|OpFunctionCall}}
// CHECK: OpIAdd
// CHECK: OpExtInst %void %{{[0-9]+}} {{1|DebugPrintf}} %
#extension GL_EXT_debug_printf : require
layout(binding = 0) buffer Used { uint used; };
layout(binding = 1) buffer Unused { uint unused; };
uint next(uint x) { return x + 1u; }
void main()
{
    uint product = unused * used;
    debugPrintfEXT("%u", next(used));
}
