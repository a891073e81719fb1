/* Where one stage's outputs meet the next one's inputs, and what is done there. */
#ifndef SPVKIT_JOBS_PIPELINE_BOUNDARY_H
#define SPVKIT_JOBS_PIPELINE_BOUNDARY_H

#include "jobs/pipeline/stage.h"
#include "spvkit/pipeline.h"

/* The stage whose inputs these are is at INPUTS. A NULL stage is the application, which
 * supplies the vertex attributes and takes the colors at the locations that are declared. After
 * any other stage than the fragment stage it is the rasterizer, with no shader to follow. */
typedef struct Boundary {
    Stage *stages[DIRECTION_COUNT];
    const spk_pipeline_options *options;
    Arena *arena;
    bool pins_attributes; /* those that are supplied stay, read or not */
    bool has_hoisted;     /* work has moved to the earlier stage, and must not come back */
} Boundary;

static inline PortSet *boundary_side(const Boundary *boundary, Direction direction)
{
    return &boundary->stages[direction]->sides[direction];
}

static inline bool boundary_is_rasterized(const Boundary *boundary)
{
    return boundary->stages[INPUTS] && boundary->stages[INPUTS]->model == ExecutionModelFragment;
}

static inline const Cell *boundary_output_of(const Boundary *boundary, uint32_t input)
{
    uint32_t partner = boundary_side(boundary, INPUTS)->cells.data[input].partner;
    return &boundary_side(boundary, OUTPUTS)->cells.data[partner];
}

/* These four take an input's cell. */

/* The decorations that decide how it is passed. */
static inline uint32_t cell_class(const Boundary *boundary, const Cell *input)
{
    return input->flags & (CELL_RATE | (boundary_is_rasterized(boundary) ? SLOT_INTERPOLATION : 0));
}

static inline bool cell_is_interpolated(const Boundary *boundary, const Cell *input)
{
    return boundary_is_rasterized(boundary) &&
           !(input->flags & (SLOT_FLAT | SLOT_PER_VERTEX | SLOT_PER_PRIMITIVE));
}

/* It has a location and an output, and all that both stages do with it is known. */
bool cell_is_understood(const Boundary *boundary, const Cell *input);

/* That, and it has 32 bits of full precision and is not Invariant. */
bool cell_is_plain(const Boundary *boundary, const Cell *input);

/* For each input cell, whether it is interpolated though equal on all vertices (steady.c). */
const bool *boundary_find_steady(const Boundary *boundary);

static inline bool pipeline_supplies_attribute(const spk_pipeline_options *options,
                                               uint32_t location)
{
    return !(options->flags & SPK_PIPELINE_KNOWN_VERTEX_INPUTS) ||
           (location < 64 && options->vertex_inputs >> location & 1);
}

/* What a step leaves for the passes to do in a stage. */
typedef enum Cleanup {
    CLEANUP_NONE,
    CLEANUP_DECLARATIONS, /* nothing, but its survey is stale */
    CLEANUP_USES,         /* remove dead code */
    CLEANUP_VALUES,       /* fold first */
    CLEANUP_SCALARS,      /* and make vectors of new scalar arithmetic */
    CLEANUP_ALL           /* there may be variables to promote or loops to unroll */
} Cleanup;

typedef struct Cleanups {
    Cleanup of[DIRECTION_COUNT];
} Cleanups;

/* Matching (match.c) */

/* Gives each declared cell its partner. */
void boundary_pair(const Boundary *boundary);

typedef enum CheckScope {
    CHECK_DECLARED, /* all of Vulkan's rules */
    CHECK_READ,     /* only what optimizing cannot mend; both stages must be surveyed */
    CHECK_RESULT    /* as the first, without warnings */
} CheckScope;

/* Reports each mismatch, and returns whether there was none. */
bool boundary_check(const Boundary *boundary, CheckScope scope);

/* Decorates the inputs of a mesh stage's per-primitive outputs, which HLSL cannot say. */
Cleanups boundary_mend_rates(const Boundary *boundary);

/* The steps. Each needs the stages surveyed and paired. */

/* Unrolls the loops that index its arrays (loops.c). */
Cleanups boundary_unroll(const Boundary *boundary);

/* Makes the later stage use what is known of its inputs, in place of reading them (propagate.c). */
Cleanups boundary_propagate(const Boundary *boundary);

/* Has the earlier stage do work of the later one. Pruning and packing must follow (hoist.c). */
Cleanups boundary_hoist(const Boundary *boundary);

/* Removes what is not read, and leaves the rest in its place (plan.c). */
Cleanups boundary_prune(const Boundary *boundary);

/* Moves what is left into the fewest locations (pack.c). */
Cleanups boundary_pack(const Boundary *boundary);

/* Whether that would leave the highest location no higher than it is. */
bool boundary_packs_in_its_room(const Boundary *boundary);

#endif
