// dxc: -T vs_6_0 -E main
// The members of an array of structs take turns at locations, though DXIL has an array for each.

struct Light { float2 direction; float weights[2]; };

float4 main(Light given[2] : GIVEN, float4 position : POSITION, uint id : SV_VertexID,
            out Light passed[2] : PASSED, out float last : LAST) : SV_Position {
    passed = given;
    passed[id % 2].direction = given[id / 2 % 2].direction.yx;
    last = given[id % 2].weights[id / 2 % 2];
    return position;
}
