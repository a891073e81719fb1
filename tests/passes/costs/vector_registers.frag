// Side by side, the four calls would hold four times the registers.
// RUN: -O
// CHECK-COUNT-4: OpExtInst %float {{.*}} Sin
// CHECK: OpCompositeConstruct %v4float
#version 450
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 o;
float field(vec4 p) {
    vec4 q = sin(p * 3.0), r = cos(p * 5.0), s = fract(p * 7.0);
    float d = length(q * r + s);
    return (sin(d * q.x + r.y) * s.z + q.y * r.z) * (s.w + q.w) + r.x * s.x + (q.z - r.w) * s.y;
}
void main() { o = vec4(field(v + 0.1), field(v + 0.2), field(v + 0.3), field(v + 0.4)); }
