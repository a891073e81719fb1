#include "jobs/link/keys.h"

enum {
    VALUE = -2, /* relative to a key's first word */
    LENGTH = -1
};

static void open_key(KeyTable *table)
{
    keys_put(table, WORDS(0, 0));
    table->open = table->pool.count;
}

KeyTable keys_make(Arena *arena)
{
    KeyTable table = {.arena = arena, .slots = hash_make(arena, 60)};
    open_key(&table);
    return table;
}

void keys_put_text(KeyTable *table, const char *text, size_t length)
{
    for (size_t done = 0; done < length; done += sizeof(uint32_t)) {
        uint32_t word = 0;
        memcpy(&word, text + done, MIN(length - done, sizeof word));
        vec_push(table->arena, &table->pool, word);
    }
}

uint32_t *keys_find(KeyTable *table)
{
    uint32_t start = table->open, length = table->pool.count - start;
    uint32_t *key = table->pool.data + start, hash = hash_words(length, key, length);
    HashSlot *slot = hash_first(&table->slots, hash);
    for (; slot->value; slot = hash_next(&table->slots, slot, hash)) {
        uint32_t *known = table->pool.data + slot->value;
        if (known[LENGTH] == length && memcmp(known, key, length * sizeof *key) == 0) {
            table->pool.count = start;
            return &known[VALUE];
        }
    }
    key[LENGTH] = length;
    hash_fill(&table->slots, slot, hash, start);
    open_key(table);
    return table->pool.data + start + VALUE;
}
