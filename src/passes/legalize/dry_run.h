/* A bound on a loop's trips where analysis/trip_count.h finds none, because the counter passes
 * through branches or inner loops, or its test is mixed with what varies:
 *
 *     for (i = 0; i < min(n, 4) && !done; i++)
 *     while (p.y < 2) if (++p.x == 2) p = int2(0, p.y + 1);
 *
 * It runs all of the loop on ranges of numbers, one iteration after another, until the back edge is
 * out of reach. That is dear, so it is only for loops that have to be unrolled. */
#ifndef SPVKIT_PASSES_LEGALIZE_DRY_RUN_H
#define SPVKIT_PASSES_LEGALIZE_DRY_RUN_H

#include "analysis/known_bits.h"
#include "analysis/trip_count.h"

/* How often the back edge is taken at most, or TRIP_COUNT_UNKNOWN. `known` must have entered all
 * blocks. Each instruction that is run takes one from `budget`. */
uint32_t dry_run_trips(KnownBits *known, const FloatFreedoms *floats, BlockIndex loop,
                       uint32_t *budget);

#endif
