/* Three containers keyed by numbers: a dense map, a bit set and a hash table. */
#ifndef SPVKIT_BASE_MAP_H
#define SPVKIT_BASE_MAP_H

#include "base/arena.h"

/* From an index to a word, zero unless set. It grows on demand, so it also serves for
 * instructions that are made after it. */
typedef struct IndexMap {
    uint32_t *values;
    uint32_t size;
    Arena *arena;
} IndexMap;

IndexMap map_make(Arena *arena, uint32_t size);
void map_grow(IndexMap *map, uint32_t index);

static inline uint32_t map_get(const IndexMap *map, uint32_t index)
{
    return index < map->size ? map->values[index] : 0;
}

/* The values, for direct use up to `size`. They last until the map grows again. */
static inline uint32_t *map_cover(IndexMap *map, uint32_t size)
{
    if (size > map->size)
        map_grow(map, size);
    return map->values;
}

static inline void map_set(IndexMap *map, uint32_t index, uint32_t value)
{
    if (index >= map->size)
        map_grow(map, index);
    map->values[index] = value;
}

/* A set of indices that grows on demand. */
typedef struct BitSet {
    IndexMap words;
} BitSet;

static inline BitSet bitset_make(Arena *arena, uint32_t size)
{
    return (BitSet){map_make(arena, size / 32 + 1)};
}

static inline bool bitset_has(const BitSet *set, uint32_t index)
{
    return map_get(&set->words, index / 32) >> (index % 32) & 1;
}

/* Returns whether `index` is new to the set. */
static inline bool bitset_add(BitSet *set, uint32_t index)
{
    uint32_t word = map_get(&set->words, index / 32), bit = 1u << (index % 32);
    map_set(&set->words, index / 32, word | bit);
    return !(word & bit);
}

static inline void bitset_remove(BitSet *set, uint32_t index)
{
    map_set(&set->words, index / 32, map_get(&set->words, index / 32) & ~(1u << (index % 32)));
}

/* An open-addressed table of non-zero words, such as ids, whose keys the caller keeps:
 *
 *     HashSlot *slot = hash_first(&table, hash);
 *     while (slot->value && !matches(slot->value))
 *         slot = hash_next(&table, slot, hash);
 *     if (!slot->value)
 *         hash_fill(&table, slot, hash, value);
 */
typedef struct HashSlot {
    uint32_t hash, value;
} HashSlot;

typedef struct HashTable {
    HashSlot *slots;
    uint32_t mask, count;
    Arena *arena;
} HashTable;

HashTable hash_make(Arena *arena, uint32_t expected_count);
void hash_grow(HashTable *table);

static inline HashSlot *hash_probe(const HashTable *table, uint32_t index, uint32_t hash)
{
    for (;; index++) {
        HashSlot *slot = &table->slots[index & table->mask];
        if (!slot->value || slot->hash == hash)
            return slot;
    }
}

/* The first slot that holds this hash, or the empty one where it belongs. */
static inline HashSlot *hash_first(const HashTable *table, uint32_t hash)
{
    return hash_probe(table, hash, hash);
}

static inline HashSlot *hash_next(const HashTable *table, const HashSlot *slot, uint32_t hash)
{
    return hash_probe(table, (uint32_t)(slot - table->slots) + 1, hash);
}

/* Fills the empty slot that a search ended on. Slot pointers are invalid afterwards. */
static inline void hash_fill(HashTable *table, HashSlot *slot, uint32_t hash, uint32_t value)
{
    *slot = (HashSlot){hash, value};
    if (++table->count > table->mask / 2)
        hash_grow(table);
}

static inline uint32_t hash_mix(uint32_t hash, uint32_t word)
{
    hash = (hash ^ word) * 0x9E3779B1u;
    return hash ^ hash >> 15;
}

static inline uint32_t hash_words(uint32_t hash, const uint32_t *words, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        hash = hash_mix(hash, words[i]);
    return hash;
}

uint32_t hash_bytes(const void *data, size_t size);

#endif
