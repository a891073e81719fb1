#version 460
// RUN: --spec 1=7 --spec 2=0.5 --spec 3=false
// RUN: "--set-spec-const-default-value=1:7 2:0.5 3:false" --freeze-spec-const
// CHECK-NOT: SpecId
// REFERENCE: layout(binding = 0) buffer Data { uint count; float scale; };
// REFERENCE: void main() { count += 21; scale *= 0.5; }
layout(constant_id = 1) const uint COUNT = 2;
layout(constant_id = 2) const float SCALE = 3;
layout(constant_id = 3) const bool SINGLE = true;
layout(binding = 0) buffer Data { uint count; float scale; };
void main()
{
    count += SINGLE ? COUNT : COUNT * 3;
    scale *= SCALE;
}
