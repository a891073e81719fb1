#version 460
// The loop waits for another invocation, and that through a function.
// RUN: -O
// RUN: -Os
// CHECK: OpLoopMerge
layout(binding = 0) buffer Flags { volatile uint ready; };

bool is_ready() { return ready != 0u; }

void main()
{
    while (!is_ready()) {}
}
