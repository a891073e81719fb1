/* One side of a comparison: its shaders, and what is known about each before it runs. */
#ifndef SPVKIT_JOBS_VERIFY_PLAN_STAGE_H
#define SPVKIT_JOBS_VERIFY_PLAN_STAGE_H

#include "analysis/interface.h"
#include "analysis/resources.h"
#include "jobs/verify/vulkan/physical.h"
#include "jobs/verify/vulkan/scalar.h"
#include "spirv/stages.h"

/* The kinds of stage below this can be run. */
#define RUNNABLE_KINDS KIND_KERNEL

/* What a value is used for, as far as that limits the inputs that are safe or telling. */
typedef enum Hint {
    HINT_STEERS = 1 << 0,  /* it bounds a loop or indexes an array */
    HINT_BITCAST = 1 << 1, /* its bits are read or written as another kind of number */
    HINT_ADDRESS = 1 << 2, /* it becomes a pointer */
    HINT_SIZES = 1 << 3,   /* it is an array's length or a workgroup's size */
    HINT_LOOPS = 1 << 4,   /* it steers, and bounds a loop */
    HINT_PICKS = 1 << 5,   /* as it is, it indexes fewer elements than STEERING_LIMIT */
    HINT_TESTED = 1 << 6   /* never set: it follows the edges that keep a value about as it is */
} Hint;

enum {
    STEERING_LIMIT = 4 /* integers that steer stay below this */
};

/* A constant that the code compares an input with. Values around it lead down other paths. */
typedef struct Landmark {
    uint32_t node; /* of the input, in the stage's hints */
    double value;
} Landmark;

/* A stage has its module to itself, and planning edits it. */
typedef struct Stage {
    StageKind kind;
    Module *m;
    Id entry_point, function;
    bool is_supplied; /* by us; then the rest is empty */
    Flow access, hints;
    SlotVec inputs, outputs;
    VEC(Landmark) landmarks;
    bool discards;
    uint32_t layout_flags; /* SPK_SCALAR_BLOCK_LAYOUT and the like, that it is not valid without */
} Stage;

typedef struct Side {
    const char *name;
    Stage *stages[RUNNABLE_KINDS]; /* NULL where there is none */
} Side;

VkShaderStageFlagBits stage_bit(StageKind kind);

/* Fills in what is known about each stage, given its kind, module and entry point. */
void side_analyze(Side *side);

/* The nearest stage before `kind`, or NULL. */
Stage *side_stage_before(const Side *side, StageKind kind);

/* In hints.c. `next` is the stage after it, with its hints, or NULL. */
void stage_find_hints(Stage *stage, const Stage *next);

/* In landmarks.c. Needs the hints. */
void stage_find_landmarks(Stage *stage, const IdVec *functions);

/* In admit.c. Makes the module's declarations ones that the device takes, or fails with the reason.
 */
void stage_admit(Stage *stage, const Physical *physical, const char *side_name);

static inline bool stage_has_workgroups(const Stage *stage)
{
    return 1u << stage->kind & STAGES_WORKGROUP;
}

/* Cooperative matrices take them, and before SPIR-V 1.6 a pipeline has to ask. */
bool stage_needs_full_subgroups(const Stage *stage);

bool stage_has_mode(const Stage *stage, uint32_t mode);
uint32_t stage_mode_value(const Stage *stage, uint32_t mode); /* zero if it lacks the mode */

/* Whether the code reads or writes what the slot is part of. */
bool stage_uses_slot(const Stage *stage, const InterfaceSlot *slot);

/* The slot of a built-in that the stage uses, among its inputs or outputs; or NULL. */
const InterfaceSlot *stage_find_built_in(const Stage *stage, const SlotVec *slots,
                                         uint32_t built_in);

/* SCALAR_NONE unless the type is made of numbers that Scalar has. */
Scalar scalar_of_type(const Module *m, Id type);

#endif
