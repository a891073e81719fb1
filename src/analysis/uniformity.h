/* Which values are the same in the invocations that compute them together, and which blocks run
 * with only some of the invocations that entered their function.
 *
 * All starts uniform, and divergence spreads until nothing changes: from inputs and memory to what
 * is computed from them, from a branch to the blocks that it guards and to the phis where its paths
 * meet, and from a loop's exit to what is used after the loop:
 *
 *     for (i = 0; i < lane; i++)
 *         use(i);     uniform: whoever is still in the loop is in the same iteration
 *     use(i);         varies: each invocation left in an iteration of its own
 *
 * Invocations are taken to meet again at merge blocks and continue targets, as devices have them
 * do. Only maximal reconvergence promises it, and only the results of subgroup operations and of
 * loads from writable memory rest on it; those are never better than UNIFORM_IN_SUBGROUP. */
#ifndef SPVKIT_ANALYSIS_UNIFORMITY_H
#define SPVKIT_ANALYSIS_UNIFORMITY_H

#include "analysis/cfg.h"
#include "analysis/memory.h"

/* What is computed from several values has the greatest of theirs. */
typedef enum Divergence {
    UNIFORM_DYNAMICALLY, /* in the whole workgroup or draw */
    UNIFORM_IN_SUBGROUP,
    UNIFORM_IN_QUAD, /* found only where there are Surroundings */
    DIVERGENT
} Divergence;

typedef struct BlockDivergence BlockDivergence;

/* What analysis/module_uniformity.h knows beyond one function. A call is at least as divergent as
 * its arguments, and the maps give for a function one more than the Divergence that it adds. */
typedef struct Surroundings {
    IndexMap results; /* zero if that is not known */
    IndexMap stops;   /* of the decision to end the invocation; zero if it never does */
    BitSet fragment_variables;
} Surroundings;

/* It lives as long as one pass, and serves for any number of functions. */
typedef struct Uniformity {
    const MemoryFacts *memory;
    const Surroundings *surroundings; /* if not NULL, the caller sets the parameters' values */
    IndexMap values;
    const BitSet *uniform_inputs; /* variables that the caller knows to be so; may be NULL */

    /* For the function in hand. */
    const Cfg *cfg;
    BlockDivergence *blocks;
    bool changed, loop_changed; /* in this round */
} Uniformity;

Uniformity uniformity_make(const MemoryFacts *memory);

/* The answers hold for this function until it changes or another is analysed. */
void uniformity_analyse(Uniformity *u, const Cfg *cfg, Arena *arena);

/* Of a value among the invocations that use it together in `block`. */
Divergence uniformity_of_value(const Uniformity *u, Id value, BlockIndex block);

/* Of the decision to run this block, among the invocations that entered the function together. */
Divergence uniformity_of_block(const Uniformity *u, BlockIndex block);

/* For a call that may end the invocation, one more than the divergence of that; else zero. */
uint32_t uniformity_of_stop(const Uniformity *u, const Inst *inst, BlockIndex block);

/* Of the path and the iteration by which invocations come from a header to its merge block. */
Divergence uniformity_of_exit(const Uniformity *u, BlockIndex header);

#endif
