/* Finds the memory that a read of a local variable could be made from instead, because the local
 * is a copy of it. The copy may have been made in any mix of these ways:
 *
 *     t = rows[r];                                    t[k] is rows[r][k]
 *     t[0] = a[n].x; t[1] = a[n + 2].x;               t[k] is a[n + 2 * k].x
 *     for (i = 0; i < 8; i++) t[i] = float(a[i]);     t[k] is float(a[k])
 *     t = float[](m[0].x, m[0].y, m[1].x, m[1].y);    t[k] is m[k / 2][k % 2]
 *
 * The caller gives a local's stores and reads in the order of the code. */
#ifndef SPVKIT_ANALYSIS_COPIES_H
#define SPVKIT_ANALYSIS_COPIES_H

#include "analysis/writes.h"

/* Its steps that vary are numbered by their place among the read's. */
typedef struct Original {
    Place place;
    uint32_t conversion; /* the opcode that each number went through, if any */
    uint32_t alignment;  /* that the loads promised, if they did */
    bool is_non_uniform;
} Original;

typedef struct Fill Fill;
typedef struct Trace Trace;

typedef struct Copy {
    const Writes *writes;
    Arena *arena;
    Id local;
    VEC(Fill) fills; /* the stores so far */
    Trace *last;     /* of the last read, if there has been no store since */
    uint32_t budget; /* grows with each store and read, which keeps the work linear */
} Copy;

/* A quick test, which is false for most values that are no copy. */
bool copy_may_hold(const Module *m, Id value);

Copy copy_make(const Writes *writes, Id local, Arena *arena);

void copy_add_store(Copy *copy, Id store);

/* `steps` lead to what `read` reads. `next_store` is the first that is yet to be added, or zero.
 * The result is NULL unless the read may be made from there. A value in it that does not dominate
 * the read is the same in all rounds of a loop that has run, and can be computed again. */
const Original *copy_find_original(Copy *copy, Id read, const Steps *steps, Id next_store);

#endif
