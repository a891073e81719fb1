#version 450
// None of these copies is made.
// RUN: -O
// VERIFY:
// CHECK: OpFunction
// CHECK-NOT: OpVariable
layout(local_size_x = 4) in;
layout(constant_id = 0) const int LENGTH = 3;
struct Light { vec4 color; uint range; };
layout(binding = 0, row_major) uniform U { mat3 turn; Light lights[4]; uvec4 bits[2]; };
layout(binding = 1) buffer B { uint words[64]; int grid[3][2]; uint picks[4]; vec4 results[4][8]; };
layout(push_constant) uniform P { uint row; uint table[4]; };
shared uint tile[4];

uint pick(uint from[4], uint k) { return from[k]; }

void main()
{
    uint lane = gl_LocalInvocationIndex, k = picks[lane] & 3u;
    tile[lane] = words[lane];
    barrier();

    uint strided[4], spec[LENGTH], ranges[4];
    for (uint i = 0u; i < 4u; i++)
        strided[i] = words[(row & 3u) * 8u + 2u * i + 1u];
    results[lane][0].x = strided[k];
    for (int i = 0; i < LENGTH; i++)
        spec[i] = words[i];
    results[lane][0].y = spec[k % LENGTH];
    for (int i = 3; i >= 0; i--)
        ranges[i] = lights[i].range;
    results[lane][0].z = ranges[k];

    float converted[2][3];
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 2; j++)
            converted[j][i] = float(grid[i][j]);
    results[lane][1].x = converted[k & 1u][k % 3u];

    uvec4 low = bits[0], high = bits[1];
    uint flat_copy[8] = uint[](low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w);
    results[lane][2].x = flat_copy[k + lane];

    mat3 m = turn;
    results[lane][3].xyz = m[k % 3u];
    results[lane][4].x = pick(tile, k);
    results[lane][4].y = pick(table, row & 3u);
}
