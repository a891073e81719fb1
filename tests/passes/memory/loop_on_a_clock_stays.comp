#version 460
// The loop's effect is the time that it takes.
// RUN: -O
// RUN: -Os
// CHECK: OpLabel
// CHECK: OpReadClockKHR
// CHECK: OpLabel
// CHECK: OpReadClockKHR
// CHECK: OpLoopMerge
// CHECK: OpReadClockKHR
#extension GL_EXT_shader_realtime_clock : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer O { uint waited; };
void main() {
    uint t0 = clockRealtime2x32EXT().x;
    while (clockRealtime2x32EXT().x - t0 < 20000u) {}
    waited = uint(clockRealtime2x32EXT().x - t0 >= 20000u);
}
