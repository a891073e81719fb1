/* Everything that is decided before the first run: which resources there are, what kind of number
 * lies at each of their bytes, and which stages surround the given ones. Both sides have a say,
 * A first, and both get the same bytes. */
#ifndef SPVKIT_JOBS_VERIFY_PLAN_PLAN_H
#define SPVKIT_JOBS_VERIFY_PLAN_PLAN_H

#include "jobs/verify/plan/given.h"
#include "jobs/verify/plan/probe.h"

/* What a number is for, which decides the values that it is given. */
typedef enum Role {
    ROLE_UNCLAIMED,
    ROLE_TAIL,    /* a later byte of a number */
    ROLE_FIXED,   /* always as in Plan.fixed */
    ROLE_BLANK,   /* the same, and means that nothing was written */
    ROLE_ADDRESS, /* Plan.fixed has the offset that it points at */
    ROLE_PARAMETER,
    ROLE_DATA,
    ROLE_RAW,      /* an integer that may hold a float's bits */
    ROLE_STEERING, /* this and the next two are each tamer than those before */
    ROLE_PICKING,
    ROLE_BOUND, /* a float that bounds a loop */
    ROLE_COUNTER,
    ROLE_TEXEL,
    ROLE_DIAGONAL, /* of a matrix */
    ROLE_OFF_DIAGONAL,
    ROLE_LOW, /* x or y of a vertex at the edge or in the middle of the picture */
    ROLE_HIGH,
    ROLE_MIDDLE,
    ROLE_VARYING,
    ROLE_FOURTH /* the w of a vertex */
} Role;

static inline Role integer_role(uint32_t hints, Role otherwise)
{
    return hints & HINT_PICKS ? ROLE_PICKING : hints & HINT_STEERS ? ROLE_STEERING : otherwise;
}

/* There is one for each byte. Only a number's first has a scalar. */
typedef struct Cell {
    uint8_t scalar, role;
} Cell;

/* The landmarks of the number at an offset. */
typedef struct Tested {
    uint32_t offset, count;
    const double *values;
} Tested;

typedef struct Record Record;

/* What a resource is to the user. */
typedef struct Meaning {
    const char *label;
    const char *address; /* what --value calls it, if it is a buffer */
    const char *picture; /* the stem of its pictures' names, if it is an image */
    uint32_t key;        /* seeds its contents */
    const Module *m;     /* with `type`, for a buffer */
    Id type;
    bool is_pointee;      /* of an address in another buffer */
    const Record *record; /* what each vertex or pixel of it holds */
} Meaning;

/* Where transform feedback puts a number, and where it is moved to be compared. */
typedef struct Capture {
    uint32_t stream, source, target, size;
} Capture;

typedef struct PlanSide {
    Side *side;
    VkColorComponentFlags write_masks[MAX_ATTACHMENTS];
    VEC(Capture) captures;
    uint32_t strides[MAX_STREAMS];
} PlanSide;

typedef struct Plan {
    Context *context;
    Arena *arena;
    const Physical *physical;
    const Settings *settings;
    PlanSide sides[SIDE_COUNT];
    Workload workload;
    FeatureSet features;          /* that the device must enable */
    const char *unwanted_feature; /* that it must not; or NULL */
    VEC(Meaning) meanings;        /* by Resource.index */
    VEC(Cell) cells;
    VEC(uint8_t) fixed;
    VEC(Tested) tested;
    GivenBytesVec given;
    BitSet is_given;      /* the offsets of the numbers that the user chose, which are in `fixed` */
    WordVec knobs;        /* those of the integers in uniforms that a search may choose */
    const Probe *probe;   /* NULL unless there is to be a search */
    uint32_t invocations; /* about how many elements a buffer should have */
    Resource *captured;   /* the vertices that the last stage made */
    Resource *jitter;     /* see readings.h */
    uint32_t jitter_binding;
} Plan;

enum {
    BLANK_BYTE = 0xC1,
    MOST_VARIANTS = 3 /* sets of specialization constants */
};

/* Edits the sides' modules to fit the plan, and adds the stages that they lack. Fails if the device
 * cannot run it. */
Plan *plan_make(const Physical *physical, const Request *request, Side sides[SIDE_COUNT]);

/* The code of a side as its modules now stand. Variant 0 specializes nothing. */
Program plan_program(const Plan *plan, uint32_t side, uint32_t variant);

uint32_t plan_round_count(const Plan *plan);

/* In specialize.c. */
uint32_t plan_variant_count(const Plan *plan);
VkSpecializationInfo plan_specialization(const Plan *plan, const Stage *stage, uint32_t variant);

/* In feedback.c: gathers the vertices of a finished run into `plan->captured`. */
void plan_gather_captures(const Plan *plan, uint32_t side, uint8_t *memory);

static inline const Meaning *plan_meaning(const Plan *plan, const Resource *resource)
{
    return &plan->meanings.data[resource->index];
}

/* The rest is for the files that make a plan. */

static inline Stage *plan_stage(const Plan *plan, uint32_t side, StageKind kind)
{
    return plan->sides[side].side->stages[kind];
}

/* `resource` has all but its index and offset, and an image need not have its size. */
Resource *plan_add_resource(Plan *plan, Resource resource, Meaning meaning);

/* Says what lies at an offset, unless a byte of it has been spoken for or is out of bounds. */
bool plan_claim(Plan *plan, const Resource *resource, uint64_t offset, Scalar scalar, Role role);

/* Claims what is left of a resource. */
void plan_claim_rest(Plan *plan, const Resource *resource, Scalar scalar, Role role);

static inline uint8_t *plan_fixed(const Plan *plan, const Resource *resource, uint32_t offset)
{
    return plan->fixed.data + resource->offset + offset;
}

/* Returns the number of a new binding of one buffer. */
uint32_t plan_bind_buffer(Plan *plan, Resource *buffer, VkDescriptorType type,
                          VkShaderStageFlags stages);

/* An image that covers the framebuffer. */
Resource plan_attachment(const Plan *plan, Format format, VkImageUsageFlags usage);

/* A variable that holds a block, as one stage sees it. */
typedef struct BlockView {
    const Stage *stage;
    Id variable, type;
} BlockView;

typedef VEC(BlockView) BlockViewVec;

/* In buffers.c: a buffer that is big enough for each view, with its cells claimed. */
Resource *plan_add_buffer(Plan *plan, BufferName name, const BlockViewVec *views, Role role,
                          Meaning meaning);

void plan_descriptors(Plan *plan);   /* in bindings.c */
void plan_graphics(Plan *plan);      /* in graphics.c */
void plan_probe(Plan *plan);         /* in probe.c */
void plan_features(Plan *plan);      /* in needs.c */
void plan_check_limits(Plan *plan);  /* in limits.c */
void plan_check_formats(Plan *plan); /* in formats.c */

/* In matrices.c. */
void plan_check_matrices(const Plan *plan, const char *who, const Stage *stage);

#endif
