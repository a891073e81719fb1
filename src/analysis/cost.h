/* What code costs on a GPU. Each pass that has a choice asks here.
 *
 * The model is a device that computes one 32-bit component at a time for each invocation, and has a
 * scalar unit beside that for uniform integers. The unit of cost is one such addition. Taking
 * composites apart and putting them together only names registers, so it is free. */
#ifndef SPVKIT_ANALYSIS_COST_H
#define SPVKIT_ANALYSIS_COST_H

#include "analysis/uniformity.h"

enum {
    COST_SIMPLE = 1,
    COST_TRANSCENDENTAL = 4, /* a reciprocal, root, logarithm, power of two or sine */
    COST_MEMORY = 8,         /* up to four components of a buffer or of shared memory */
    COST_IMAGE = 16,
    COST_LOCATION = 9,  /* the most work on one component that is worth a location between stages */
    COST_MOST = 1 << 16 /* of one instruction or type, so that sums of them do not overflow */
};

/* The 32-bit registers that a value of this type takes; none for a handle or a logical pointer. */
uint32_t cost_of_components(const Module *m, Id type);

/* Of running an instruction once, on operands that vary. */
uint32_t cost_of(const Module *m, Id id);

/* The same, where its result is known to diverge no more than this. */
uint32_t cost_at(const Module *m, Id id, Divergence divergence);

/* Of a selection's jumps and masks, beyond the code in its arms. */
uint32_t cost_of_branch(Divergence condition);

/* Of writing one component in a stage and reading it in the next. */
static inline uint32_t cost_of_passing(bool is_interpolated)
{
    return (is_interpolated ? 3 : 2) * COST_SIMPLE;
}

enum {
    COST_ALL_RUNS = 1 << 12
};

/* Of the times that `dominator` runs, in how many out of COST_ALL_RUNS a block of the same loop
 * does. Each way out of a selection is taken to be as likely as any other. */
uint32_t cost_share_of_runs(const Cfg *cfg, BlockIndex block, BlockIndex dominator);

/* A value is live from the place that makes it up to its last use, in any numbering of places. */
typedef struct LiveRange {
    uint32_t from, to, registers;
} LiveRange;

/* The most registers that these hold at once. */
uint32_t cost_of_live_ranges(const LiveRange *ranges, uint32_t count, Arena *arena);

#endif
