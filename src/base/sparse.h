/* From a pair of numbers to a word, zero unless set. It takes room by what it holds and not by how
 * high the numbers are, so it suits what is made anew for each function or entry point. */
#ifndef SPVKIT_BASE_SPARSE_H
#define SPVKIT_BASE_SPARSE_H

#include "base/map.h"
#include "base/vec.h"

typedef struct SparseEntry {
    uint32_t first, second, value;
} SparseEntry;

/* An empty one needs only its arena. */
typedef struct SparseMap {
    Arena *arena;
    HashTable places;
    VEC(SparseEntry) entries;
} SparseMap;

uint32_t sparse_get(const SparseMap *map, uint32_t first, uint32_t second);

/* Where the value is kept, until the next pair is added. */
uint32_t *sparse_at(SparseMap *map, uint32_t first, uint32_t second);

/* For a set. Returns whether the pair is new to it. */
bool sparse_add(SparseMap *map, uint32_t first, uint32_t second);

#endif
