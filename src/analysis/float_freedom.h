/* Which guarantees of floating-point arithmetic a module lets the optimizer give up. */
#ifndef SPVKIT_ANALYSIS_FLOAT_FREEDOM_H
#define SPVKIT_ANALYSIS_FLOAT_FREEDOM_H

#include "ir/module.h"

typedef enum FloatFreedom {
    FLOAT_IGNORE_ZERO_SIGN = 1 << 0,
    FLOAT_ASSUME_FINITE = 1 << 1, /* no infinities or NaNs */
    FLOAT_REASSOCIATE = 1 << 2,
    FLOAT_KEEP_DENORMALS = 1 << 3, /* an operation that would flush them may go */
    FLOAT_ROUND_TO_NEAREST = 1 << 4,

    /* What NoContraction and Invariant take away. */
    FLOAT_FAST_MATH = FLOAT_IGNORE_ZERO_SIGN | FLOAT_ASSUME_FINITE | FLOAT_REASSOCIATE
} FloatFreedom;

/* For 16, 32 and 64 bits. They hold for all of the module's entry points. */
typedef struct FloatFreedoms {
    uint8_t by_width[3];
} FloatFreedoms;

FloatFreedoms float_freedoms(const Module *m);

static inline uint32_t float_freedom_at(const FloatFreedoms *freedoms, uint32_t width)
{
    return width == 16 || width == 32 || width == 64 ? freedoms->by_width[width / 32] : 0;
}

/* For a result of this width, which some instructions round to 16 bits on the way. */
static inline bool float_rounds_to_nearest(const FloatFreedoms *freedoms, uint32_t width,
                                           bool through_half)
{
    return float_freedom_at(freedoms, width) &
           float_freedom_at(freedoms, through_half ? 16 : width) & FLOAT_ROUND_TO_NEAREST;
}

/* How the float result of `op`, which `id` computes, is rounded, as flags for evaluate_core. */
uint32_t float_rounding(const Module *m, Id id, uint32_t op);

#endif
