/* What memory is known to hold, for a walk over a function's blocks in structured order.
 *
 * Accesses go into one log in the order of the walk. Every path from a block to one that it
 * dominates runs through blocks that the walk visits between the two, unless it takes a back edge.
 * So a remembered value still holds if nothing later in the log may have changed it, and the start
 * of a loop forgets all that can change. */
#ifndef SPVKIT_EDIT_KNOWN_MEMORY_H
#define SPVKIT_EDIT_KNOWN_MEMORY_H

#include "analysis/cfg.h"
#include "analysis/memory.h"

typedef struct MemoryEvent {
    Id pointer; /* zero: anything may have been read */
    Id value;   /* that the pointer then held */
    Id store;   /* zero for a read */
    BlockIndex block;
} MemoryEvent;

typedef struct KnownMemory {
    Module *m;
    MemoryFacts facts;
    IndexMap latest; /* from a pointer to its last event, if that event names it */

    /* For the function in hand. */
    const Cfg *cfg;
    Arena *arena;
    VEC(MemoryEvent) log;       /* from 1 */
    VEC(MemoryEvent) constants; /* loads of memory that never changes */
    uint32_t first_valid;
} KnownMemory;

KnownMemory known_memory_make(Module *m);
void known_memory_enter_function(KnownMemory *known, const Cfg *cfg, Arena *arena);

/* For a loop header, a barrier, a call or any other instruction that may write anywhere. */
void known_memory_forget(KnownMemory *known);

/* For an instruction that may read anywhere. */
void known_memory_note_read(KnownMemory *known);

/* Returns the value that a load would give, or else remembers the load and returns zero. If the
 * value is part of a known one, the load becomes an extract and is returned itself. */
Id known_memory_load(KnownMemory *known, BlockIndex block, Id load);

/* Erases the store if it changes nothing, or an earlier one that it overwrites unseen. Returns
 * whether it erased either. */
bool known_memory_store(KnownMemory *known, BlockIndex block, Id store);

#endif
