/* The bytes that a run starts from. */
#ifndef SPVKIT_VERIFY_INPUTS_H
#define SPVKIT_VERIFY_INPUTS_H

#include "verify/plan.h"

/* Each number depends only on the seed, the round, its resource, its offset and its cell.
 * `address` is where the device sees the first byte. */
void inputs_fill(const Plan *plan, uint32_t round, uint64_t address, uint8_t *memory);

/* Sets the word that READING_JITTERED takes its errors from. */
void inputs_choose_jitter(const Plan *plan, uint32_t attempt, uint8_t *memory);

#endif
