#include "base/vec.h"

#include "base/context.h"

void *vec_grow(Arena *arena, const void *data, uint32_t count, uint32_t *capacity, size_t needed,
               size_t item_size)
{
    if (needed > UINT32_MAX / 2)
        fail_out_of_memory(arena->context);
    size_t grown = MAX(needed, MAX((size_t)*capacity * 2, 8));
    void *storage = arena_alloc(arena, arena_array_size(grown, item_size));
    if (count)
        memcpy(storage, data, count * item_size);
    *capacity = (uint32_t)grown;
    return storage;
}

void words_append(Arena *arena, WordVec *vec, const uint32_t *words, uint32_t count)
{
    if (!count)
        return;
    vec_reserve(arena, vec, count);
    memcpy(vec->data + vec->count, words, count * sizeof *words);
    vec->count += count;
}
