/* The bytes that a run starts from. */
#ifndef SPVKIT_JOBS_VERIFY_PLAN_INPUTS_H
#define SPVKIT_JOBS_VERIFY_PLAN_INPUTS_H

#include "jobs/verify/plan/plan.h"

/* One set of inputs. */
typedef struct Round {
    uint32_t number;       /* seeds the numbers, and picks the variant of specialization */
    const uint64_t *knobs; /* for each of Plan.knobs; NULL leaves them seeded too */
    PointKind fault;       /* what undefined thing A is known to do with them */
    const uint32_t *log;   /* the probe's, if these were the first to get somewhere */
} Round;

typedef VEC(Round) RoundVec;

/* Each seeded number depends only on the seed, the round's number, its resource, its offset and its
 * cell. `address` is where the device sees the first byte. */
void inputs_fill(const Plan *plan, const Round *round, uint64_t address, uint8_t *memory);

void inputs_read_knobs(const Plan *plan, const uint8_t *memory, uint64_t *knobs);

/* Sets the word that READING_JITTERED takes its errors from. */
void inputs_choose_jitter(const Plan *plan, uint32_t attempt, uint8_t *memory);

#endif
