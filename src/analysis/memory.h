/* What pointers point at, who else can change it, and whether two of them can overlap. */
#ifndef SPVKIT_ANALYSIS_MEMORY_H
#define SPVKIT_ANALYSIS_MEMORY_H

#include "analysis/pointer_flow.h"

typedef enum MemoryKind {
    MEMORY_VOLATILE = 1, /* every access must stay: as a decoration says, or it is not understood */
    MEMORY_SHARED,       /* others can change it, which shows at barriers, atomics and calls */
    MEMORY_PRIVATE,      /* only this invocation reaches it */
    MEMORY_CONSTANT      /* the same for the whole invocation */
} MemoryKind;

typedef struct MemoryFacts {
    const Module *m;
    BitSet volatile_ids; /* what is decorated so, and what holds such a type */
    bool any_volatile;
    bool outputs_are_shared;
    bool traces_rays;
} MemoryFacts;

MemoryFacts memory_facts(const Module *m, Arena *arena);

MemoryKind memory_kind(const MemoryFacts *facts, Id root);

/* Whether a built-in tells where the invocation runs, which a ray tracing call can change. */
bool memory_builtin_names_hardware(uint32_t builtin);

bool memory_may_alias(const Module *m, Id a, Id b);

#endif
