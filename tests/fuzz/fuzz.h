/* What the fuzz targets share. Each fuzz_NAME.c defines LLVMFuzzerTestOneInput and
 * LLVMFuzzerCustomMutator, and is linked with libFuzzer or with replay.c. */
#ifndef SPVKIT_FUZZ_FUZZ_H
#define SPVKIT_FUZZ_FUZZ_H

#include "base/base.h"
#include "spvkit/spvkit.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

/* A number below `bound`, which must not be zero. Any value of `*state` is a good seed. */
uint32_t fuzz_random(uint64_t *state, size_t bound);

/* Aborts, which both drivers report as a finding. */
void fuzz_require(bool condition, const char *promise);

/* A context whose diagnostics are read to their ends and dropped. */
spk_context *fuzz_context(void);

/* Gives a module in any form to every job that takes one, with validation and without. */
void fuzz_module(spk_context *context, const void *data, size_t size);

/* Changes binary SPIR-V an instruction or operand at a time, mostly into what still parses. */
size_t fuzz_mutate_module(uint8_t *data, size_t size, size_t max_size, unsigned seed);

#endif
