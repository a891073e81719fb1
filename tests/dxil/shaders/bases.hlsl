// dxc: -T vs_6_8 -E main
// Each vertex marks its own place, which the draw's bases must not move.
RWStructuredBuffer<uint> Out : register(u0);

float4 main(uint vertex : SV_VertexID, uint instance : SV_InstanceID,
            int firstVertex : SV_StartVertexLocation, uint firstInstance : SV_StartInstanceLocation) : SV_Position {
    Out[instance * 8 + vertex] = 1000 + firstInstance * 10 + firstVertex;
    return 0;
}
