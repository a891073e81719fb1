/* A table whose keys are runs of words. A key is put together in place, then looked up. */
#ifndef SPVKIT_JOBS_LINK_KEYS_H
#define SPVKIT_JOBS_LINK_KEYS_H

#include "base/map.h"
#include "base/vec.h"

typedef struct KeyTable {
    Arena *arena;
    HashTable slots;
    WordVec pool;  /* for each entry its value, its key's length and its key */
    uint32_t open; /* where the key that is being put together starts */
} KeyTable;

KeyTable keys_make(Arena *arena);

static inline void keys_put(KeyTable *table, const uint32_t *words, uint32_t count)
{
    words_append(table->arena, &table->pool, words, count);
}

void keys_put_text(KeyTable *table, const char *text, size_t length);

/* Ends the key and gives its value, which starts as zero. The pointer lasts until the next put. */
uint32_t *keys_find(KeyTable *table);

/* The first id that was offered for the key, which may be this one. */
static inline uint32_t keys_first(KeyTable *table, uint32_t id)
{
    uint32_t *first = keys_find(table);
    return *first ? *first : (*first = id);
}

#endif
