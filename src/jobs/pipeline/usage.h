/* What entry points cost and need. It is measured on the input too, and lives in a prepared module,
 * so it holds no pointer but those of the two vectors. */
#ifndef SPVKIT_JOBS_PIPELINE_USAGE_H
#define SPVKIT_JOBS_PIPELINE_USAGE_H

#include "analysis/resources.h"
#include "jobs/pipeline/stage.h"

/* A descriptor, or with NEED_ATTRIBUTE for its set a vertex attribute. */
typedef struct Need {
    uint32_t set, number;
    DescriptorKind kind;
    uint32_t count;
} Need;

#define NEED_ATTRIBUTE UINT32_MAX

typedef struct Usage {
    uint32_t model, name_hash;
    uint32_t instructions, bindings;
    uint32_t locations[DIRECTION_COUNT];
    uint32_t first_need, need_count;
    bool has_push_constants;
} Usage;

/* For some entry points of a module. */
typedef struct Usages {
    VEC(Usage) entry_points;
    VEC(Need) needs;
} Usages;

Usages usages_measure(const Module *m, IdVec entry_points);

/* That of the stage's entry point; all zero if there is none. */
Usage usages_find(const Usages *usages, const Stage *stage);

typedef struct UsageMeter UsageMeter;
UsageMeter *usage_meter(const Module *m);

/* Those that an entry point statically uses, which includes what it lists. */
IdVec usage_variables(UsageMeter *meter, Id entry_point);

/* Adds its needs to `usages`. */
Usage usage_measure(UsageMeter *meter, Id entry_point, const IdVec *variables, Usages *usages);

bool usage_has_need(const Usages *usages, const Usage *usage, uint32_t set, uint32_t number);

#endif
