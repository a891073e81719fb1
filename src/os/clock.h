/* Clocks in nanoseconds, each from an arbitrary start. */
#ifndef SPVKIT_OS_CLOCK_H
#define SPVKIT_OS_CLOCK_H

#include "base/base.h"

/* The time that the calling thread has run. Windows counts it in steps of about 16 ms. */
uint64_t clock_cpu(void);

/* Never goes back. */
uint64_t clock_wall(void);

#endif
