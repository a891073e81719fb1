/* A place in memory as a base and its indices, each of them a sum such as `4 * row + column + 1`.
 * Two places can then be compared although different instructions compute them. */
#ifndef SPVKIT_ANALYSIS_PLACES_H
#define SPVKIT_ANALYSIS_PLACES_H

#include "ir/module.h"

enum {
    MOST_TERMS = 5,
    DEEPEST_PLACE = 12
};

/* An index in one word: a constant, or this bit and what it is that varies. */
#define STEP_VARIES 0x80000000u

typedef struct Steps {
    uint32_t count, at[DEEPEST_PLACE];
} Steps;

/* A term is a value, or a step that varies, or that step's remainder or quotient by `period`. */
typedef struct Term {
    uint32_t of, scale;
    uint16_t period;
    bool is_quotient;
} Term;

/* The sum wraps at 32 bits. A value of another width is a term that stands alone. */
typedef struct Index {
    uint32_t offset, count;
    Term terms[MOST_TERMS];
    Id value; /* that holds the sum already, if one does */
} Index;

typedef struct Place {
    Id base;
    uint32_t depth;
    Index indices[DEEPEST_PLACE];
} Place;

/* Values that stand for steps, as a loop's counter does for any element. */
typedef struct Bindings {
    uint32_t count;
    Id values[DEEPEST_PLACE];
    uint32_t steps[DEEPEST_PLACE];
} Bindings;

/* The indices of the chains that lead to a pointer; one that varies is its value, less casts.
 * Returns the pointer that they start from, or zero if there are too many. */
Id steps_of_pointer(const Module *m, Id pointer, Steps *steps);

/* The type that the first `count` steps lead to. */
Id steps_type(const Module *m, Id type, const Steps *steps, uint32_t count);

/* Whether they differ in a constant. */
bool steps_diverge(const Steps *a, const Steps *b);

/* These are false if the result would be too long. */
bool place_of_pointer(const Module *m, Id pointer, const Bindings *bindings, Place *place);
bool place_append(Place *place, uint32_t step);
bool index_add_term(Index *index, Term term);

/* Whether they differ in their offsets at most. */
bool places_are_parallel(const Place *a, const Place *b);

/* The type that the first `depth` indices lead to; zero if a struct's is not a constant. */
Id place_type(const Module *m, const Place *place, uint32_t depth);

/* How many of the indices choose among buffer descriptors. */
uint32_t place_descriptor_depth(const Module *m, const Place *place);

bool place_may_overlap(const Module *m, const Place *place, Id pointer);

#endif
