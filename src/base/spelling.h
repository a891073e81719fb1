/* Finding the name that a mistyped word was meant to be. */
#ifndef SPVKIT_BASE_SPELLING_H
#define SPVKIT_BASE_SPELLING_H

#include "base/base.h"

typedef struct Spelling {
    const char *word;
    size_t length;
    const char *best; /* the nearest candidate so far; NULL while none is near enough */
    size_t distance;
} Spelling;

Spelling spelling_start(const char *word, size_t length);
void spelling_consider(Spelling *spelling, const char *candidate);

#endif
