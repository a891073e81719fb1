#version 450
// Each element of an array of input attachments reads an attachment of its own.
// RUN: --descriptor-scalar-replacement
// CHECK-DAG: OpDecorate %inputs_0_ InputAttachmentIndex 2
// CHECK-DAG: OpDecorate %inputs_1_ InputAttachmentIndex 3
layout(input_attachment_index = 2, binding = 0) uniform subpassInput inputs[2];
layout(location = 0) out vec4 color;
void main() { color = subpassLoad(inputs[0]) - subpassLoad(inputs[1]); }
