/* Which floats of a stage show their last bits.
 *
 * Work that changes stage is rounded in another way. Vulkan allows that, and mostly nobody can
 * tell, but a floor on a pixel grid or a hash turns the last bit into another picture. */
#ifndef SPVKIT_JOBS_PIPELINE_SENSITIVITY_H
#define SPVKIT_JOBS_PIPELINE_SENSITIVITY_H

#include "jobs/pipeline/origins.h"

typedef enum Sensitivity {
    SENSITIVE_NOWHERE,
    SENSITIVE_AT_AN_EDGE, /* a comparison, or where a function's domain ends */
    SENSITIVE_EVERYWHERE
} Sensitivity;

/* Whether a traced scalar is a sum that may be there for its rounding, as both are in (x + C) - C,
 * which puts x on a grid. Such a sum is no more affine than a floor is. */
bool sum_may_quantize(Stage *stage, Origin origin);

/* Of a scalar that origin_trace gives. The stage must be surveyed, and is analysed on first use. */
Sensitivity sensitivity_of(Stage *stage, Origin origin);

/* The greatest among the reads of an input cell. */
Sensitivity sensitivity_of_input(Stage *stage, uint32_t cell);

/* Interpolation adds noise, which can carry a value over an edge that it lay on. */
static inline bool sensitivity_forbids_rounding(Sensitivity sensitivity, bool is_interpolated)
{
    return sensitivity >= (is_interpolated ? SENSITIVE_AT_AN_EDGE : SENSITIVE_EVERYWHERE);
}

#endif
