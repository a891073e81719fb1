/* How many locations packing will give the plain cells of a boundary, so that a step can ask what a
 * lane more or less would cost. */
#ifndef SPVKIT_JOBS_PIPELINE_TALLY_H
#define SPVKIT_JOBS_PIPELINE_TALLY_H

#include "jobs/pipeline/plan.h"

enum {
    TALLY_CLASSES = (SLOT_INTERPOLATION | CELL_RATE) + 1
};

/* By cell_class. A steady lane may stay in its class or become flat. */
typedef struct Tally {
    uint16_t fixed[TALLY_CLASSES], steady[TALLY_CLASSES];
} Tally;

/* Whether an input cell is plain, and the plan lets it go anywhere. */
bool tally_counts(const Plan *plan, uint32_t cell);

static inline uint16_t *tally_lanes(Tally *tally, uint32_t flags, bool is_steady)
{
    return is_steady ? &tally->steady[flags] : &tally->fixed[flags];
}

/* Makes flat as many steady lanes as it can at no cost in locations. The rest fill their class's
 * last vector, and are left in `steady`. */
void tally_flatten(Tally *tally);

uint32_t tally_locations(const Tally *tally);

#endif
