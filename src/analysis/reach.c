/* An entry is twice an item, or twice a function plus one. */
#include "analysis/reach.h"

enum {
    LONGEST_COPIED_LIST = 128
};

CallReach reach_make(const Module *m, Arena *arena)
{
    CallReach reach = {
        arena, {.arena = arena}, .start = 1, .seen = bitset_make(arena, 2 * m->id_count)};
    words_append(arena, &reach.pool, WORDS(0, 0)); /* the empty list, and the first one's count */
    return reach;
}

static void add_once(CallReach *reach, WordVec *list, uint32_t entry)
{
    if (bitset_add(&reach->seen, entry))
        vec_push(reach->arena, list, entry);
}

static void add_list(CallReach *reach, WordVec *list, uint32_t start)
{
    for (uint32_t i = 1; i <= reach->pool.data[start]; i++)
        add_once(reach, list, reach->pool.data[start + i]);
}

void reach_add_item(CallReach *reach, uint32_t item)
{
    add_once(reach, &reach->pool, 2 * item);
}

void reach_add_callee(CallReach *reach, Id callee)
{
    uint32_t start = map_get(&reach->lists, callee);
    if (start && reach->pool.data[start] <= LONGEST_COPIED_LIST)
        add_list(reach, &reach->pool, start);
    else
        add_once(reach, &reach->pool, 2 * callee + 1);
}

void reach_end_function(CallReach *reach, Id function)
{
    for (uint32_t i = reach->start + 1; i < reach->pool.count; i++)
        bitset_remove(&reach->seen, reach->pool.data[i]);
    reach->pool.data[reach->start] = reach->pool.count - reach->start - 1;
    map_set(&reach->lists, function, reach->start);
    reach->start = reach->pool.count;
    vec_push(reach->arena, &reach->pool, 0);
}

void reach_collect(CallReach *reach, const Id *functions, uint32_t count, WordVec *items)
{
    for (uint32_t i = 0; i < count; i++)
        add_once(reach, &reach->work, 2 * functions[i] + 1);
    for (uint32_t i = 0; i < reach->work.count; i++) {
        uint32_t entry = reach->work.data[i];
        if (entry % 2)
            add_list(reach, &reach->work, map_get(&reach->lists, entry / 2));
        else
            vec_push(reach->arena, items, entry / 2);
    }
    while (reach->work.count)
        bitset_remove(&reach->seen, vec_pop(&reach->work));
}
