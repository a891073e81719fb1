/* How users point at a specialization constant: by its id, or by the name that an input gave it. */
#ifndef SPVKIT_ANALYSIS_SPEC_KEYS_H
#define SPVKIT_ANALYSIS_SPEC_KEYS_H

#include "ir/module.h"

typedef struct SpecKey {
    const char *name; /* NULL for an id */
    uint32_t id;
} SpecKey;

/* False if the text is neither: what starts like a number must be an id. */
bool spec_key_parse(const char *text, SpecKey *key);

/* Makes the constants' names outlast stripping and merging. Only the first call counts. */
void spec_keys_keep_names(Module *m);

/* Whether the key stands for this instruction. The names must have been kept. */
bool spec_key_picks(const Module *m, SpecKey key, Id constant);

/* False for anything but a specialization constant that has a SpecId. */
bool find_spec_id(const Module *m, Id id, uint32_t *spec_id);

#endif
