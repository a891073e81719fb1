/* The bytes that a run starts from. */
#ifndef SPVKIT_VERIFY_INPUTS_H
#define SPVKIT_VERIFY_INPUTS_H

#include "verify/plan.h"

/* Each number depends only on the seed, the round, its resource, its offset and its cell.
 * `address` is where the device sees the first byte. */
void inputs_fill(const Plan *plan, uint32_t round, uint64_t address, uint8_t *memory);

/* Moves each float that is not a whole number by a little more than rounding errors would. Each
 * `attempt` picks other directions, and each odd one is the opposite of the one before. */
void inputs_nudge(const Plan *plan, uint32_t attempt, uint8_t *memory);

#endif
