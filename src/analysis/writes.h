/* Whether memory can change between two instructions, of which the first dominates the second.
 *
 * Instructions are numbered in structured order. What can run between the two without the first
 * running again has a number between theirs, or is in a loop that is around the second alone. A
 * barrier, an atomic or a volatile access counts as a write to all memory that others can reach. */
#ifndef SPVKIT_ANALYSIS_WRITES_H
#define SPVKIT_ANALYSIS_WRITES_H

#include "analysis/memory.h"
#include "analysis/places.h"

typedef struct Write {
    uint32_t memory; /* a variable of this invocation's own, or a class of others */
    uint32_t position;
    Id pointer; /* zero for anywhere in that memory */
} Write;

/* It lives as long as one pass, and serves for any number of functions. */
typedef struct Writes {
    const MemoryFacts *memory;
    IndexMap positions; /* from 1; labels have them too */

    /* For the function in hand. */
    const Cfg *cfg;
    Arena *arena;
    VEC(Write) list; /* by memory, then by position */
} Writes;

static inline Writes writes_make(const MemoryFacts *memory)
{
    return (Writes){.memory = memory, .positions = {.arena = memory->m->arena}};
}

void writes_list(Writes *w, const Cfg *cfg, Arena *arena);

/* Zero for an instruction that is newer than the list. */
static inline uint32_t writes_position(const Writes *w, Id id)
{
    return map_get(&w->positions, id);
}

/* The position that all comes before which can run between `from` and `to`. */
uint32_t writes_horizon(const Writes *w, BlockIndex from, Id to);

/* Whether anything from position `first` up to `end` may change the place. Each write that is
 * looked at takes one from the budget, and without any the answer is yes. */
bool writes_may_change(const Writes *w, const Place *place, uint32_t first, uint32_t end,
                       uint32_t *budget);

#endif
