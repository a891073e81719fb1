/* Where hit objects are kept.
 *
 * In DXIL a hit object is a value. In SPIR-V it is a variable that cannot be copied. So a function
 * has a pool of such variables, and the value only says which of them it is. A new hit object takes
 * the lowest that no live value names; with one at a time, the pool is a single variable. */
#ifndef SPVKIT_JOBS_DXIL_LOWER_HIT_OBJECTS_H
#define SPVKIT_JOBS_DXIL_LOWER_HIT_OBJECTS_H

#include "jobs/dxil/lower/translator.h"

/* The two integers of the value. */
enum {
    HIT_SLOT,
    HIT_RECORD /* its index in the shader table plus one, or zero; only if any is rebound */
};

/* For the function that has just been begun. */
void dx_plan_hit_objects(Translator *t);

/* The slot for the hit object that this call makes. */
Id dx_free_hit_slot(Translator *t, const LlvmValue *call);

Id dx_hit_object_in(Translator *t, Id slot);

#endif
