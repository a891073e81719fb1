/* Loading in one stage what another loads from a uniform block or from push constants. */
#ifndef SPVKIT_JOBS_PIPELINE_UNIFORMS_H
#define SPVKIT_JOBS_PIPELINE_UNIFORMS_H

#include "jobs/pipeline/boundary.h"

typedef struct UniformMover UniformMover;

/* From the stage at that side to the other. It serves until the first of them changes. */
UniformMover *uniforms_start(const Boundary *boundary, Direction from);

/* Whether a scalar of a load is such a value, and in reach of the other stage. */
bool uniforms_can_load(UniformMover *mover, Origin origin);

/* Loads one for which that holds. */
Id uniforms_load(UniformMover *mover, Origin origin, Builder *b);

#endif
