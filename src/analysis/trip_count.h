/* How often a loop goes round, found by running its exit test on constants. That takes each width,
 * signedness, wrap-around and kind of step as the device would. */
#ifndef SPVKIT_ANALYSIS_TRIP_COUNT_H
#define SPVKIT_ANALYSIS_TRIP_COUNT_H

#include "analysis/cfg.h"
#include "analysis/float_freedom.h"

enum {
    TRIP_COUNT_UNKNOWN = 0x7FFFFFFF
};

/* How many times at most the back edge is taken, if that is known and no more than `most`. The
 * iterations that it ran to find out are added to `work`. */
uint32_t trip_count(const FloatFreedoms *floats, const Cfg *cfg, BlockIndex loop, uint32_t most,
                    uint64_t *work);

#endif
