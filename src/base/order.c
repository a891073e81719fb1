#include "base/order.h"

/* How far `to` lies after `from`. From an item to itself is once around the circle. */
static uint64_t distance(const OrderItem *items, uint32_t from, uint32_t to)
{
    return from == to ? UINT64_MAX : items[to].label - items[from].label;
}

/* Spreads out the shortest run after `item` that is sparse enough, so that a gap follows it. */
static void make_room(OrderItem *items, uint32_t item)
{
    uint64_t count = 1;
    uint32_t end = items[item].next;
    for (; distance(items, item, end) <= count * count; count++)
        end = items[end].next;
    uint64_t step = distance(items, item, end) / count, label = items[item].label;
    for (uint32_t at = items[item].next; at != end; at = items[at].next)
        items[at].label = label += step;
}

uint32_t order_insert_after(Arena *arena, Order *order, uint32_t item)
{
    if (!order->count)
        vec_push(arena, order, (OrderItem){0});
    make_room(order->data, item);
    OrderItem fresh = order->data[item];
    fresh.label += distance(order->data, item, fresh.next) / 2;
    vec_push(arena, order, fresh);
    return order->data[item].next = order->count - 1;
}
