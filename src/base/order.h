/* A list that tells in constant time which of two items comes first, however it has grown.
 * Inserting takes amortized logarithmic time (Dietz and Sleator's simpler scheme). */
#ifndef SPVKIT_BASE_ORDER_H
#define SPVKIT_BASE_ORDER_H

#include "base/vec.h"

typedef struct OrderItem {
    uint64_t label; /* they rise, modulo 2^64, around a circle */
    uint32_t next;
} OrderItem;

/* A zeroed one is empty. Items are numbered from 1; item 0 stands before them all. */
typedef VEC(OrderItem) Order;

uint32_t order_insert_after(Arena *arena, Order *order, uint32_t item);

static inline bool order_precedes(const Order *order, uint32_t a, uint32_t b)
{
    uint64_t base = order->data[0].label;
    return order->data[a].label - base < order->data[b].label - base;
}

#endif
