/* Turning each phi and select of resources into phis and selects of numbers: a *tag* that tells the
 * variable, and an index for each level of arrays in it.
 *
 *     t = c ? maps[i] : sky;        tag = c ? 0 : 1;  index = i;
 *
 * The old instructions stay, for whoever moves their uses. */
#ifndef SPVKIT_PASSES_LEGALIZE_CHOICES_H
#define SPVKIT_PASSES_LEGALIZE_CHOICES_H

#include "passes/legalize/holders.h"

enum {
    MOST_LEVELS = 4,    /* of arrays; they count from the innermost, whatever the variable */
    MOST_OPTIONS = 256, /* variables in one choice */
    INDEX_VARIES = 1    /* no constant has this id */
};

typedef struct Alternative {
    Id variable;
    uint32_t tag;
    Id indices[MOST_LEVELS]; /* a constant, INDEX_VARIES, or zero where there is none */
} Alternative;

typedef struct Choice {
    Id id;
    VEC(Alternative) alternatives;
    bool is_untraced; /* it may be something other than a variable of the module */
    Id tag, indices[MOST_LEVELS];
} Choice;

typedef struct Choices {
    Module *m;
    Arena *arena;
    VEC(Choice) all;
    IndexMap places; /* from a phi or select to its place in `all`, plus one */
    IndexMap tags;   /* from a variable to its tag, plus one */
    uint32_t tag_count;
} Choices;

/* For a pruned function. Nothing is changed if it has no choice. */
Choices choices_number(Module *m, Id function, Arena *arena);

/* NULL for any other value, and for a choice that could not be numbered. */
const Choice *choices_find(const Choices *c, Id value);

/* False only if two choices never give these two variables at once. */
bool choices_may_meet(const Choices *c, const Choice *a, Id a_variable, const Choice *b,
                      Id b_variable);

#endif
