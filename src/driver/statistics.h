/* What --stats counts. */
#ifndef SPVKIT_DRIVER_STATISTICS_H
#define SPVKIT_DRIVER_STATISTICS_H

#include "ir/module.h"

typedef enum Statistic {
    STATISTIC_BYTES,
    STATISTIC_INSTRUCTIONS, /* inside functions, lines and debug information aside */
    STATISTIC_FUNCTIONS,
    STATISTIC_BLOCKS,
    STATISTIC_LOOPS,
    STATISTIC_CALLS,
    STATISTIC_LOCAL_VARIABLES,
    STATISTIC_LOADS,
    STATISTIC_STORES,
    STATISTIC_GLOBALS,
    STATISTIC_COUNT
} Statistic;

typedef struct Statistics {
    uint32_t values[STATISTIC_COUNT];
} Statistics;

Statistics statistics_gather(const Module *m);
void statistics_print(const Statistics *before, const Statistics *after, Text *text);

#endif
