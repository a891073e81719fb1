/* The places at which a stage has all of a vertex's or a primitive's outputs in hand, so that it
 * can compute more from them. Each vertex passes one, even if an output is left undefined there:
 * the later stage may have been selecting that one away. */
#ifndef SPVKIT_JOBS_PIPELINE_SITES_H
#define SPVKIT_JOBS_PIPELINE_SITES_H

#include "jobs/pipeline/origins.h"

typedef struct Site {
    Id before;      /* code goes in front of this */
    Id vertex;      /* the index into the outer array, if there is one */
    uint32_t store; /* of a mesh stage: the place of `before` among the stores */
} Site;

typedef struct Sites {
    Stage *stage;
    VEC(Site) all;      /* empty if there are none, or too many */
    const Cell *anchor; /* of a mesh stage: the built-in whose stores they follow */
} Sites;

/* For the outputs of one rate. */
Sites sites_find(Stage *stage, bool per_primitive);

/* Whether an output's value can be had at each site. It may move them, so ask before using any. */
bool sites_admit(Sites *sites, const Cell *output);

/* That value, for an output that was admitted. */
Id sites_read(const Sites *sites, uint32_t site, const Cell *output, Builder *b);

#endif
