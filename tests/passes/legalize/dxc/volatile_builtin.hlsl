// dxc: -T lib_6_3 -fspv-target-env=vulkan1.2
// The call may move the invocation to another lane.
RWStructuredBuffer<uint> Out : register(u0);
struct Data { uint x; };

[shader("raygeneration")]
void main() {
    Data data = {WaveGetLaneIndex()};
    CallShader(0, data);
    Out[data.x] = WaveGetLaneIndex();
}
