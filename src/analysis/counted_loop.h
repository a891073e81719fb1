/* Loops of the form `for (i = start; i < bound; i += step)`, for any comparison, with no other way
 * out and nothing but arithmetic before the test. */
#ifndef SPVKIT_ANALYSIS_COUNTED_LOOP_H
#define SPVKIT_ANALYSIS_COUNTED_LOOP_H

#include "analysis/cfg.h"
#include "analysis/memory.h"

typedef struct CountedLoop {
    BlockIndex header, test, latch, merge; /* the test is in the header or right after it */
    Id counter;                            /* a phi of the header */
    Id start, bound;                       /* made before the loop */
    Id step;                               /* a constant */
    Id comparison, next;
} CountedLoop;

bool counted_loop_find(const Cfg *cfg, BlockIndex header, CountedLoop *loop);

/* Whether the loop's controls say nothing about its iterations that a change could make false. */
bool loop_promises_nothing(const Cfg *cfg, BlockIndex header);

/* The phis and then the body, in order. False unless the test stands alone and the body is one
 * straight run of arithmetic and of loads and stores that may change places. Debug information is
 * not listed. */
bool counted_loop_list(const MemoryFacts *memory, const Cfg *cfg, const CountedLoop *loop,
                       Arena *arena, IdVec *code);

/* Whether two of those instructions may touch the same memory, and one of them writes it. */
bool loop_accesses_conflict(const Module *m, Id a, Id b);

/* The most scalars that such a list has to hold at once, of those that it makes. */
uint32_t loop_register_estimate(const Module *m, const IdVec *code);

#endif
