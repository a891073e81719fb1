/* Conditions in a normal form, so that two spellings of one test can be recognized. */
#ifndef SPVKIT_JOBS_DXIL_STRUCTURE_CONDITIONS_H
#define SPVKIT_JOBS_DXIL_STRUCTURE_CONDITIONS_H

#include "edit/builder.h"

typedef struct Condition {
    uint32_t op; /* OpIEqual, OpULessThan or OpSLessThan; zero if `left` is some other bool */
    Id left, right;
    bool is_negated;
} Condition;

Condition condition_of(const Module *m, Id value, bool is_negated);

/* Whether an instruction gives the same wherever it is, for the same operands. */
bool is_repeatable(const Module *m, Id id);

/* False also if that cannot be told. */
bool conditions_agree(Module *m, Condition a, Condition b);

/* A bool that is true if the condition holds. */
Id build_condition(Builder *b, Condition condition);

#endif
