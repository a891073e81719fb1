// dxc: -T cs_6_0
// DXC loads a copied array's counters as one, and gives an element's copy all of them.
RWStructuredBuffer<uint> queues[3] : register(u0);
cbuffer Modes : register(b4) { uint mode; };

[numthreads(1, 1, 1)]
void main() {
#ifdef TWIN
    queues[1][0] = queues[1].IncrementCounter();
    queues[mode % 3][1] = queues[mode % 3].IncrementCounter();
#else
    RWStructuredBuffer<uint> all[3] = queues;
    all[1][0] = all[1].IncrementCounter();
    RWStructuredBuffer<uint> one = queues[mode % 3];
    one[1] = one.IncrementCounter();
#endif
}
