// In the branch, a driver that unrolls the loop would compute the sine four times.
// RUN: -O
// VERIFY:
// CHECK: OpLoopMerge
// CHECK: Sin
// CHECK: OpSelectionMerge
#version 450
layout(location = 0) in vec4 v;
layout(location = 0) out float o;
void main() {
    float sum = 0.0;
    for (int i = 0; i < 4; i++) {
        float wave = sin(v.x);
        if (v[i] > 0.5) sum += pow(v[i], wave);
    }
    o = sum;
}
