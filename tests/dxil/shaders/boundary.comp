#version 450
layout(local_size_x = 1) in;
layout(binding = 0) writeonly buffer Out { mat2x3 matrices[4]; int numbers[5]; };

struct State { int steps; bool done; mat2x3 columns; mat2x3 rows; };

layout(binding = 1) uniform Settings { vec4 row[1]; };

mat2x3 update(inout State state, mat2x3 m, out mat2x3 copy, inout bool flag,
              ivec2 a, uvec2 b, ivec2 c, out int pair[2])
{
    state.steps = (state.steps >> 1) + floatBitsToInt(row[0].x) * 2 + a.x;
    state.done = !state.done;
    state.columns[0][1] = m[1][0];
    state.rows = state.columns;
    copy = m;
    copy[0][2] = 7;
    flag = !flag;
    pair = int[](a.y + int(b.x), c.y);
    m[0][1] = 9;
    return m;
}

void main()
{
    mat2x3 m = mat2x3(1, 2, 3, 4, 5, 6), copy;
    State state = State(-8, false, m + 10, m + 20);
    bool flag = true;
    int pair[2];
    matrices[0] = update(state, m, copy, flag, ivec2(-1, -2), uvec2(3, 4), ivec2(5, -6), pair);
    matrices[1] = copy;
    matrices[2] = state.columns;
    matrices[3] = state.rows;
    numbers = int[](state.steps, int(state.done), int(flag), pair[0], pair[1]);
}
