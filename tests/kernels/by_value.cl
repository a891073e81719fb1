// Structs that are passed by value, which become ByVal pointers, and returned through a pointer.
typedef struct {
    int count;
    int items[5];
} List;

typedef struct {
    char tag;
    long weight;
    List list;
} Node;

static int drain(List list)
{
    int sum = 0;
    while (list.count > 0)
        sum += list.items[--list.count];
    return sum;
}

static List with_first(List list, int first)
{
    list.items[0] = first;
    return list;
}

static int spoil_twice(Node node, Node same)
{
    node.tag = 99;
    node.list.items[1] = same.tag;
    return node.tag + same.tag + same.list.items[1] + drain(node.list) + node.list.count;
}

static void through_both(List copy, List *original)
{
    original->count = 2;
    copy.count += 10;
    original->items[4] = copy.count;
}

kernel void test(global int *out, global const int *in)
{
    out += 8 * get_global_id(0);
    in += 8 * get_global_id(0);
    List list = {5, {in[0], in[1], in[2], in[3], in[4]}};
    out[0] = drain(list);
    out[1] = list.count;
    out[2] = drain(with_first(list, 7)) + list.items[0];

    Node node = {3, in[5], list};
    out[3] = spoil_twice(node, node);
    out[4] = node.tag + node.list.items[1];
    for (int i = 0; i < 3; i++)
        out[5] += drain(list);
    through_both(list, &list);
    out[6] = list.count;
    out[7] = list.items[4];
}
