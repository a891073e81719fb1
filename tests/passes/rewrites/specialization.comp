#version 460
// RUN-DEFAULT: "--set-spec-const-default-value=1:7 2:0.5"
// DEFAULT: OpDecorate %COUNT SpecId 1
// DEFAULT-DAG: %COUNT = OpSpecConstant %uint 7
// DEFAULT-DAG: %SCALE = OpSpecConstant %float 0.5
// RUN-FIXED: --set-spec-const-default-value=1:7 --freeze-spec-const --fold-spec-const-op-composite
// FIXED-NOT: Spec
// FIXED: OpConstant %uint 21
// FIXED-NOT: Spec
layout(constant_id = 1) const uint COUNT = 2;
layout(constant_id = 2) const float SCALE = 3;
layout(binding = 0) buffer Data { uint count; float scale; };
void main()
{
    count = COUNT * 3;
    scale = SCALE;
}
