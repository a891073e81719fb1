#version 450
layout(local_size_x = 1) in;
layout(binding = 0) writeonly buffer Out { uint words[3]; int numbers[3]; };

struct Counts { uint a; int b; };

uint update(int n, inout uint word, out ivec2 pair, inout Counts counts)
{
    word = (word - 3) & 0xFFFF;
    pair = ivec2((n & 255) - 128, n << 31 >> 16);
    counts = Counts(-n & 0xFFFF, (n & 255) - 7);
    return (n - 9) & 0xFFFF;
}

void main()
{
    uint word = 1;
    ivec2 pair;
    Counts counts = Counts(0, 0);
    uint result = update(5, word, pair, counts);
    words = uint[](result, word, counts.a);
    numbers = int[](pair.x, pair.y, counts.b);
}
