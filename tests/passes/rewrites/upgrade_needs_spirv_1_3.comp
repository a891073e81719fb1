#version 450
// ENV: vulkan1.0
// RUN: --upgrade-memory-model
// ERROR: Vulkan's needs SPIR-V 1.3
void main() {}
