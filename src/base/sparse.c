#include "base/sparse.h"

static uint32_t hash_pair(uint32_t first, uint32_t second)
{
    return hash_mix(hash_mix(0, first), second);
}

static HashSlot *find(const SparseMap *map, uint32_t first, uint32_t second)
{
    uint32_t hash = hash_pair(first, second);
    HashSlot *slot = hash_first(&map->places, hash);
    for (; slot->value; slot = hash_next(&map->places, slot, hash)) {
        const SparseEntry *entry = &map->entries.data[slot->value - 1];
        if (entry->first == first && entry->second == second)
            break;
    }
    return slot;
}

uint32_t sparse_get(const SparseMap *map, uint32_t first, uint32_t second)
{
    uint32_t place = map->entries.count ? find(map, first, second)->value : 0;
    return place ? map->entries.data[place - 1].value : 0;
}

uint32_t *sparse_at(SparseMap *map, uint32_t first, uint32_t second)
{
    if (!map->entries.count)
        map->places = hash_make(map->arena, 0);
    HashSlot *slot = find(map, first, second);
    if (slot->value)
        return &map->entries.data[slot->value - 1].value;
    vec_push(map->arena, &map->entries, (SparseEntry){first, second, 0});
    hash_fill(&map->places, slot, hash_pair(first, second), map->entries.count);
    return &vec_last(&map->entries).value;
}

bool sparse_add(SparseMap *map, uint32_t first, uint32_t second)
{
    uint32_t *value = sparse_at(map, first, second);
    bool is_new = !*value;
    *value = 1;
    return is_new;
}
