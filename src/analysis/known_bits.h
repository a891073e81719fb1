/* Which bits and bounds of an integer or a bool are known, and which edges are never taken.
 *
 * Facts come from how a value is computed and from the tests that lead to where it is used:
 *
 *     f = flags | 16;               bit 4 of f is set
 *     if (x > 7) x = 7;             x is at most 7 on either edge, and so after them
 *     for (i = 0; i < 8; i++)       i is 0 to 7 in the body
 *
 * Nothing is assumed of undefined values, specialization constants or promises not to wrap. Values
 * are looked at on demand and remembered, and each question may look at only so many. */
#ifndef SPVKIT_ANALYSIS_KNOWN_BITS_H
#define SPVKIT_ANALYSIS_KNOWN_BITS_H

#include "analysis/cfg.h"
#include "spirv/evaluate/ranges.h"

typedef struct Claim Claim;
typedef struct Remembered Remembered;

/* It lives as long as one pass, and serves for any number of functions. */
typedef struct KnownBits {
    const Module *m;
    IndexMap newest_claims, newest_ranges; /* of each value, as places below, plus one */
    uint32_t workgroup[3];                 /* the greatest size; zero where it is not known */
    bool has_workgroup;                    /* that has been looked up */

    /* For the function in hand. */
    const Cfg *cfg;
    Arena *arena;
    VEC(Claim) claims;
    VEC(Remembered) ranges;
    BlockIndex *chosen_by;  /* for each block, the last branch that was found to take it */
    uint32_t *dead_entries; /* and how many edges to it were found not to be taken */
    bool *block_is_dead, *edge_is_dead; /* the second is parallel to the CFG's `succs` */
    uint32_t budget, depth, open_loops;
} KnownBits;

KnownBits known_bits_make(const Module *m);

/* In between, the function must not change. Its blocks are entered in order, and questions are
 * about those that have been. */
void known_bits_begin(KnownBits *k, const Cfg *cfg, Arena *arena);
void known_bits_end(KnownBits *k);

/* Returns whether the block can run. */
bool known_bits_enter_block(KnownBits *k, BlockIndex block);

/* The range of the selector of a block's branch. Edges that it rules out count no longer. */
Range known_bits_decide_branch(KnownBits *k, BlockIndex block);

/* Of one lane of an integer or bool, for a use in `block`. */
Range known_bits_of(KnownBits *k, Id value, uint32_t lane, BlockIndex block);

/* A switch's case: its literal, and the place of its label among the args. */
typedef struct SwitchCase {
    uint64_t literal;
    uint32_t label_at;
} SwitchCase;

/* Steps from a zeroed case to the first, and on. False after the last. */
bool switch_next_case(const Module *m, const Inst *branch, SwitchCase *each);

/* Whether a selector in this range is sure to match some case. */
bool switch_covers(const Module *m, const Inst *branch, const Range *selector);

#endif
