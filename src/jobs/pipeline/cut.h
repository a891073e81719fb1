/* Choosing which terms of the later stage pass between the two. What lies before them is then the
 * earlier stage's work. */
#ifndef SPVKIT_JOBS_PIPELINE_CUT_H
#define SPVKIT_JOBS_PIPELINE_CUT_H

#include "jobs/pipeline/tally.h"
#include "jobs/pipeline/terms.h"

typedef struct CutProblem {
    const Boundary *boundary;
    const Terms *terms;
    BitSet needed;          /* the terms that something else than a term uses */
    const bool *is_steady;  /* for each input cell */
    Tally others;           /* the lanes that are no terms */
    bool may_pass_uniforms; /* the earlier stage has sites for them */
} CutProblem;

/* The decorations that an operation is passed with. */
uint32_t cut_class(const Term *term);

/* The operations to pass, ascending. They take no more locations than the cells that they replace,
 * and leave the later stage less to do. */
WordVec cut_choose(const CutProblem *problem);

#endif
