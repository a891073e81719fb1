/* Running an instruction where it might not have run. */
#ifndef SPVKIT_PASSES_SPECULATION_H
#define SPVKIT_PASSES_SPECULATION_H

#include "analysis/memory.h"

enum {
    COST_FORBIDDEN = 1 << 16
};

/* Roughly in simple operations; COST_FORBIDDEN if it is not safe. */
uint32_t speculation_cost(const MemoryFacts *memory, Id id);

#endif
