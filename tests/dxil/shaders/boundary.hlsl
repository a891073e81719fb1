// dxc: -T lib_6_6
// An export with what DXIL's types lose, and a static that needs code to initialize it.

struct State { int steps; bool done; float2x3 columns; row_major float2x3 rows; };

cbuffer Settings : register(b1) { int bias; };
static int Total = bias * 2;

export float2x3 update(inout State state, float2x3 m, out float2x3 copy, inout bool flag,
                       int2 a, uint2 b, int2 c, out int pair[2]) {
    Total += a.x;
    state.steps = (state.steps >> 1) + Total;
    state.done = !state.done;
    state.columns[0][1] = m[1][0];
    state.rows = state.columns;
    copy = m;
    copy[0][2] = 7;
    flag = !flag;
    pair[0] = a.y + b.x;
    pair[1] = c.y;
    m[0][1] = 9;
    return m;
}
