// Pointers into local arrays and structs that step, are cast, are chosen and are compared.
typedef struct {
    int x, y, z;
} Point;

static int sum_range(const int *first, const int *end)
{
    int sum = 0;
    for (; first != end; first++)
        sum = sum * 3 + *first;
    return sum;
}

static int *larger(int *a, int *b)
{
    return *a > *b ? a : b;
}

__attribute__((noinline)) static int next_of(const int *element)
{
    return element[1];
}

kernel void test(global int *out, global const int *in)
{
    out += 8 * get_global_id(0);
    in += 8 * get_global_id(0);
    int pair[2];
    pair[0] = in[0];
    pair[1] = in[1];
    out[0] = *(&pair[0] + 1);

    int row[4];
    row[0] = in[1], row[1] = in[2], row[2] = in[3], row[3] = in[4];
    out[1] = sum_range(&row[1], row + 4);

    int grid[2][2];
    grid[0][0] = 1, grid[0][1] = 2, grid[1][0] = in[5], grid[1][1] = in[6];
    out[2] = (&grid[0][0])[in[7] & 3];

    Point point;
    point.x = in[0], point.y = in[2], point.z = in[4];
    out[3] = next_of(&point.y);

    int a = in[0], b = in[1];
    *larger(&a, &b) = 5;
    out[4] = a * 16 + b;

    int words[2];
    words[0] = in[2], words[1] = in[3];
    ((uchar *)words)[5] = 0x5a;
    out[5] = words[1];

    int back[3];
    back[0] = in[4], back[1] = in[5], back[2] = in[6];
    int *last = &back[2];
    last[-2] += 1;
    out[6] = back[0];
    out[7] = last - back;
}
