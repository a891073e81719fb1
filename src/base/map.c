#include "base/map.h"

IndexMap map_make(Arena *arena, uint32_t size)
{
    return (IndexMap){arena_zeroed(arena, uint32_t, size), size, arena};
}

void map_grow(IndexMap *map, uint32_t index)
{
    uint64_t size = (uint64_t)index + index / 2 + 64;
    IndexMap grown = map_make(map->arena, (uint32_t)MIN(size, UINT32_MAX));
    if (map->size)
        memcpy(grown.values, map->values, map->size * sizeof *map->values);
    *map = grown;
}

HashTable hash_make(Arena *arena, uint32_t expected_count)
{
    uint32_t size = 16;
    while (size / 2 <= expected_count && size < 1u << 31)
        size *= 2;
    return (HashTable){arena_zeroed(arena, HashSlot, size), size - 1, 0, arena};
}

void hash_grow(HashTable *table)
{
    HashTable grown = hash_make(table->arena, table->count);
    for (uint32_t i = 0; i <= table->mask; i++) {
        if (!table->slots[i].value)
            continue;
        uint32_t index = table->slots[i].hash;
        while (grown.slots[index & grown.mask].value)
            index++;
        grown.slots[index & grown.mask] = table->slots[i];
    }
    grown.count = table->count;
    *table = grown;
}

uint32_t hash_bytes(const void *data, size_t size)
{
    const unsigned char *bytes = data;
    uint32_t hash = (uint32_t)size;
    for (; size >= 4; size -= 4, bytes += 4) {
        uint32_t word;
        memcpy(&word, bytes, 4);
        hash = hash_mix(hash, word);
    }
    while (size--)
        hash = hash_mix(hash, *bytes++);
    return hash_mix(hash, 0);
}
