/* Arithmetic on integers of which only some bits and bounds are known.
 *
 * Each result covers all that the operation can give, wrapping around included. Where SPIR-V or
 * Vulkan leaves it undefined for any of the operands' values, nothing is known of it: a test that
 * guards against such a result must not be decided. A bool is an integer of one bit. */
#ifndef SPVKIT_SPIRV_EVALUATE_RANGES_H
#define SPVKIT_SPIRV_EVALUATE_RANGES_H

#include "spirv/grammar.h"

typedef struct Interval {
    uint64_t low, high;
} Interval;

typedef struct Range {
    uint64_t zeros, ones; /* the bits that are known to be so */
    Interval as[2];       /* unsigned, and signed with the sign bit flipped, which sorts alike */
    uint32_t width;       /* 1 to 64 */
} Range;

Range range_unknown(uint32_t width);
Range range_exactly(uint32_t width, uint64_t bits);
Range range_between(uint32_t width, uint64_t low, uint64_t high); /* unsigned */

static inline bool range_is_exact(const Range *range)
{
    return range->as[0].low == range->as[0].high;
}

bool range_has(const Range *range, uint64_t bits);
bool range_covers(const Range *outer, const Range *inner);

/* Whether it has no more than `most` values. It may say no although that is so. */
bool range_has_at_most(const Range *range, uint32_t most);

/* What holds for both. */
Range range_join(const Range *a, const Range *b);

/* As range_join, but what `next` has moved is given up at once, so that a loop soon settles. */
Range range_widen(const Range *before, const Range *next);

/* The part of `x` for which `x op y` holds, or all of it if there is none. */
Range range_where(const Range *x, uint32_t op, const Range *y);

/* The same for `(x & mask) op y`. */
Range range_where_masked(const Range *x, uint64_t mask, uint32_t op, const Range *y);

/* For a core opcode and for one of GLSL.std.450, with a result of `width` bits. These say how many
 * operands they need, which is zero for what they do not know. */
uint32_t range_core_operands(uint32_t op);
uint32_t range_glsl_operands(uint32_t op);
Range range_of_core(uint32_t op, uint32_t width, const Range *operands);
Range range_of_glsl(uint32_t op, uint32_t width, const Range *operands);

enum {
    RANGE_MOST_OPERANDS = 4
};

static inline bool op_compares_integers(uint32_t op)
{
    return op >= OpIEqual && op <= OpSLessThanEqual;
}

/* The comparison that holds where `op` does not, and the one that takes its operands swapped. */
uint32_t comparison_negated(uint32_t op);
uint32_t comparison_swapped(uint32_t op);

#endif
