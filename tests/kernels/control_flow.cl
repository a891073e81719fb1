// Flow that no shader may have: jumps into loops, out of several at once, and between cases.
static int enter_in_the_middle(int x, bool skip)
{
    int steps = 0;
    if (skip)
        goto middle;
top:
    x = x * 3 + 1;
middle:
    x >>= 1;
    if (++steps < 5 && x > 2)
        goto top;
    return x * 8 + steps;
}

static int unrolled_by_hand(int count, int x)
{
    int rounds = (count + 2) / 3;
    switch (count % 3) {
    case 0:
        do {
            x = x * 2 + 1;
        case 2:
            x ^= rounds;
        case 1:
            x += 7;
        } while (--rounds > 0);
    }
    return x;
}

static int find(global const int *values, int wanted)
{
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            if (((values[i] + values[j]) & 7) == wanted)
                return i * 4 + j;
    return -1;
}

kernel void test(global int *out, global const int *in)
{
    out += 8 * get_global_id(0);
    in += 8 * get_global_id(0);
    out[0] = enter_in_the_middle(in[0], true);
    out[1] = enter_in_the_middle(in[1], false);
    out[2] = enter_in_the_middle(in[2], in[3] & 1);
    out[3] = unrolled_by_hand(7, in[4]);
    out[4] = unrolled_by_hand((in[5] & 7) + 1, in[6]);
    out[5] = find(in, 3);
    out[6] = in[7] % 5 ? 1000 / (in[7] % 5) : 1;
    out[7] = find(in + 4, in[0] & 7);
}
