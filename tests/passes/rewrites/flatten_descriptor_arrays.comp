#version 460
// Elements keep the order of rows, whether their indices are constant or not.
// RUN: --skip-validation --legalize-multidim-array
// The input is not valid for Vulkan.
// INPUT-VAL: none
// CHECK: %inputs = OpVariable %_ptr_StorageBuffer__arr_Input_uint_6 StorageBuffer
// REFERENCE: layout(binding = 0) buffer Data { uint row, column, fixed_value, chosen; };
// REFERENCE: layout(binding = 1) buffer Input { uint value; } inputs[6];
// REFERENCE: void main() {
// REFERENCE:     fixed_value = inputs[3].value - inputs[2].value;
// REFERENCE:     chosen = inputs[row % 2 * 3 + column % 3].value;
// REFERENCE: }
layout(binding = 0) buffer Data { uint row, column, fixed_value, chosen; };
layout(binding = 1) buffer Input { uint value; } inputs[2][3];
void main()
{
    fixed_value = inputs[1][0].value - inputs[0][2].value;
    chosen = inputs[row % 2][column % 3].value;
}
