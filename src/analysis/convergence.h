/* Which instructions depend on who else runs them, and where that set of invocations changes.
 *
 * Dominance does not tell. In this "waterfall" loop the sample dominates all that follows, and each
 * invocation runs it once, but only inside the loop do they agree on the descriptor:
 *
 *     for (;;) {
 *         uint first = subgroupBroadcastFirst(index);
 *         if (first == index) { color = texture(textures[first], uv); break; }
 *     }
 *
 * A pass asks here before it moves, reuses or regroups code across the end of a construct. */
#ifndef SPVKIT_ANALYSIS_CONVERGENCE_H
#define SPVKIT_ANALYSIS_CONVERGENCE_H

#include "analysis/uniformity.h"

/* Whether a pointer or handle may come from an index that has to be dynamically uniform: one into
 * descriptors or push constants that is neither constant nor NonUniform. */
bool convergence_needs_uniform_index(const Module *m, Id resource);

/* Whether invocations that come to the header's merge block by one edge may have come apart, in
 * different iterations or for different selectors. */
bool convergence_regroups(const Cfg *cfg, BlockIndex header);

/* Whether invocations that run `later` together also ran `earlier`, which dominates it, together.
 */
bool convergence_carries(const Cfg *cfg, BlockIndex earlier, BlockIndex later);

/* It lives as long as one pass, and does no work until a question needs it. */
typedef struct Convergence {
    const Module *m;
    bool is_fixed; /* by a mode, for all code */
    MemoryFacts memory;
    Uniformity uniformity;
    const Cfg *cfg;
    Arena *arena;
    bool is_analysed;
} Convergence;

Convergence convergence_make(const Module *m);

/* The function must not change between this and the questions about it. */
void convergence_enter_function(Convergence *c, const Cfg *cfg, Arena *arena);

/* Whether a block on the only way to the header's merge block could run at the merge instead. */
bool convergence_allows_delay(Convergence *c, BlockIndex block, BlockIndex header);

#endif
