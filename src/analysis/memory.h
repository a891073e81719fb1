/* What pointers point at, who else can change it, and whether two of them can overlap. */
#ifndef SPVKIT_ANALYSIS_MEMORY_H
#define SPVKIT_ANALYSIS_MEMORY_H

#include "ir/module.h"

typedef enum MemoryKind {
    MEMORY_VOLATILE = 1, /* every access must stay: volatile, coherent or not understood */
    MEMORY_SHARED,       /* others can change it, which shows at barriers, atomics and calls */
    MEMORY_PRIVATE,      /* only this invocation reaches it */
    MEMORY_CONSTANT      /* the same for the whole invocation */
} MemoryKind;

typedef struct MemoryFacts {
    const Module *m;
    BitSet volatile_ids; /* decorated objects, and the types that hold a decorated member */
    BitSet blocks;       /* the structs decorated Block */
    bool any_volatile;
    bool outputs_are_shared;
    bool traces_rays;
} MemoryFacts;

MemoryFacts memory_facts(const Module *m, Arena *arena);

/* The pointer that a chain of accesses starts from. It is a variable if that can be seen. */
Id memory_root(const Module *m, Id pointer);

MemoryKind memory_kind(const MemoryFacts *facts, Id root);

/* Whether a built-in tells where the invocation runs, which a ray tracing call can change. */
bool memory_builtin_names_hardware(uint32_t builtin);

bool memory_may_alias(const Module *m, Id a, Id b);

/* Whether a load, store or copy has no memory operands that order it or make it observable. */
bool memory_access_is_plain(const Inst *access);

/* Whether each index of the chains from the root is a constant within its composite. */
bool memory_is_in_bounds(const Module *m, Id pointer);

#endif
