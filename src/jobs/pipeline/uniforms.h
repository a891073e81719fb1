/* Computing in a later stage a value that is the same for the whole draw. */
#ifndef SPVKIT_JOBS_PIPELINE_UNIFORMS_H
#define SPVKIT_JOBS_PIPELINE_UNIFORMS_H

#include "jobs/pipeline/boundary.h"

typedef struct UniformMover UniformMover;

/* It serves until the earlier stage changes. */
UniformMover *uniforms_start(const Boundary *boundary);

/* Whether a scalar of the earlier stage is such a value, cheap, and in reach of the later one. With
 * `exact` it must be a plain load. */
bool uniforms_can_move(UniformMover *mover, Origin origin, bool exact);

/* Computes one for which that holds. */
Id uniforms_move(UniformMover *mover, Origin origin, Builder *b);

#endif
