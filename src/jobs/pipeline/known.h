/* What a stage can use in place of reading an input. */
#ifndef SPVKIT_JOBS_PIPELINE_KNOWN_H
#define SPVKIT_JOBS_PIPELINE_KNOWN_H

#include "jobs/pipeline/terms.h"

typedef enum KnownKind {
    KNOWN_NOTHING,
    KNOWN_CONSTANT,
    KNOWN_TWIN,   /* another input */
    KNOWN_SCALED, /* that times `scale`, plus `offset` */
    KNOWN_TERM    /* of the earlier stage */
} KnownKind;

typedef struct Known {
    KnownKind kind;
    uint64_t bits;
    uint32_t twin;
    float scale, offset;
    Terms *terms;
    TermId term;
} Known;

/* Of the inputs that nothing is known of, finds those that the later stage does better to compute,
 * from uniforms and from other inputs (derive.c). */
void boundary_derive(const Boundary *boundary, Known *known);

#endif
