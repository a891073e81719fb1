/* Specialization for callers that have the values as numbers. */
#ifndef SPVKIT_PASSES_REWRITE_SPECIALIZE_H
#define SPVKIT_PASSES_REWRITE_SPECIALIZE_H

#include "ir/module.h"
#include "spvkit/variants.h"

/* As --spec. A value that makes an array's length less than one fails the job. */
void specialize_by_bits(Module *m, const spk_spec_value *values, size_t count);

/* Changes one constant's default. A value of the wrong form fails the job, which names `key`. */
void specialize_default(Module *m, Id constant, const char *key, const char *value);

#endif
