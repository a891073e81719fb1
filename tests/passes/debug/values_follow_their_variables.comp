#version 460
// The members of `pair` get values with indices, the one in the loop after its phi. The inlined code
// is scoped inside both of its callers.
// RUN: -O
// COMPILE: -gV
// CHECK-DAG: [[PAIR_NAME:%[0-9]+]] = OpString "pair"
// CHECK-DAG: [[PAIR:%[0-9]+]] = {{.*}} DebugLocalVariable [[PAIR_NAME]]
// CHECK-DAG: [[OUTER:%[0-9]+]] = {{.*}} DebugInlinedAt %{{[a-z_0-9]+}} %{{[0-9]+}}{{$}}
// CHECK-DAG: [[INNER:%[0-9]+]] = {{.*}} DebugInlinedAt %{{[a-z_0-9]+}} %{{[0-9]+}} [[OUTER]]
// CHECK: %main = OpFunction
// CHECK-NOT: {{OpVariable|DebugDeclare|OpBranch}}
// CHECK: DebugFunctionDefinition %{{[0-9]+}} %main
// CHECK-NOT: DebugFunctionDefinition
// CHECK: DebugValue [[PAIR]] %uint_7 %{{[0-9]+}} %{{u?}}int_0
// CHECK: [[PHI:%[0-9]+]] = OpPhi %float
// CHECK-NOT: OpLoopMerge
// CHECK: DebugValue [[PAIR]] [[PHI]] %{{[0-9]+}} %{{u?}}int_1
// CHECK: DebugScope %{{[0-9]+}} [[INNER]]
// CHECK: OpFMul
// CHECK-NOT: DebugFunctionDefinition
layout(binding = 0) buffer Data { float value; uint count; };
struct Pair { uint first; float second; };
float square(float x) { return x * x; }
float next(float x) { return square(x) + 2.0; }
void main()
{
    Pair pair;
    pair.first = 7u;
    pair.second = value;
    while (pair.second < 100.0)
        pair.second = next(pair.second);
    value = pair.second;
    count = pair.first;
}
