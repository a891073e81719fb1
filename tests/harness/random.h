/* A seeded generator (SplitMix64), so that every run tries the same values. */
#ifndef SPVKIT_TESTS_HARNESS_RANDOM_H
#define SPVKIT_TESTS_HARNESS_RANDOM_H

#include <stdint.h>

static inline uint64_t random_bits(uint64_t *seed)
{
    uint64_t bits = *seed += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

#endif
