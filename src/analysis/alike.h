/* Whether two types are alike. Their decorations do not count. */
#ifndef SPVKIT_ANALYSIS_ALIKE_H
#define SPVKIT_ANALYSIS_ALIKE_H

#include "ir/module.h"

typedef enum Likeness {
    ALIKE_LOGICALLY,      /* as OpCopyLogical asks: only the identity of aggregates differs */
    ALIKE_BUT_FOR_LAYOUT, /* and their lengths are known, so that a value can be taken apart */
    ALIKE_BUT_FOR_NAMES,  /* the identity of any type may differ, that of a pointer too */
    ALIKE_AS_BUILT_INS    /* and so may signedness and the lengths of arrays */
} Likeness;

typedef struct TypePair {
    Id a, b;
} TypePair;

/* Starts as `(TypeMatcher){m, m, likeness, .arena = arena}`. It remembers what it has found alike,
 * until something is not. All but ALIKE_LOGICALLY can compare the types of two modules. */
typedef struct TypeMatcher {
    const Module *a_module, *b_module;
    Likeness likeness;
    Arena *arena;
    VEC(TypePair) pairs; /* the types and parts that are alike without being one, outermost first */
    HashTable places;    /* in `pairs`, plus one */
} TypeMatcher;

bool types_match(TypeMatcher *matcher, Id a, Id b);

/* The same for a single question. */
bool types_alike(const Module *a_module, Id a, const Module *b_module, Id b, Likeness likeness);

#endif
