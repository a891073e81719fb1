#version 460
// RUN: --freeze-spec-const
// CHECK-NOT: SpecId
// CHECK: %COUNT = OpConstant %uint 2
// RUN-FOLDED: --freeze-spec-const --fold-spec-const-op-composite
// FOLDED-NOT: OpSpecConstant
// REFERENCE: layout(binding = 0) buffer Data { uvec2 pair; };
// REFERENCE: void main() { pair += uvec2(6, 1); }
layout(constant_id = 1) const uint COUNT = 2;
const uvec2 PAIR = uvec2(COUNT * 3, 1);
layout(binding = 0) buffer Data { uvec2 pair; };
void main() { pair += PAIR; }
