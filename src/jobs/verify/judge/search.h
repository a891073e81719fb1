/* Finding inputs for a compute shader that takes its sizes from integers in uniforms.
 *
 * Seeded values seldom suit one. They make it hang or divide by zero, or they are too small for its
 * loops to be entered. So, as a fuzzer would, this changes a few at a time, runs the probe, and
 * keeps the sets that lead somewhere new. B has no say in it. */
#ifndef SPVKIT_JOBS_VERIFY_JUDGE_SEARCH_H
#define SPVKIT_JOBS_VERIFY_JUDGE_SEARCH_H

#include "jobs/verify/plan/inputs.h"

typedef struct Findings {
    RoundVec rounds;      /* in which A ends and writes something */
    uint32_t good_blocks; /* that such rounds come to, with nothing undefined */
    uint32_t lost_blocks; /* that only runs which were stopped or went out of bounds came to */
    IdVec short_lengths;  /* of the arrays that were overrun, in the probe's module */
} Findings;

/* Runs the probe on a round. Returns how many numbers it wrote, and sets `*after` to the memory. */
typedef uint32_t (*RunProbe)(void *user, const Round *round, uint32_t allowance,
                             const uint8_t **after);

Findings search_inputs(const Plan *plan, RunProbe run, void *user);

#endif
