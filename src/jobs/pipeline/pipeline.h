/* Whole-pipeline optimization. stage.h explains how interfaces are seen, and plan.h how they
 * change. */
#ifndef SPVKIT_JOBS_PIPELINE_PIPELINE_H
#define SPVKIT_JOBS_PIPELINE_PIPELINE_H

#include "driver/recipe.h"
#include "jobs/pipeline/boundary.h"

enum {
    PIPELINE_MOST_STAGES = 5
};

typedef struct Pipeline {
    Context *context;
    const spk_pipeline_options *options;
    Module **modules;
    uint32_t module_count;
    Stage stages[PIPELINE_MOST_STAGES]; /* in the order that they run */
    uint32_t stage_count;
} Pipeline;

/* Chooses the entry points, and drops the other graphics ones (select.c). Fails the job if they do
 * not form a pipeline. */
Pipeline *pipeline_select(Context *context, Module **modules, uint32_t count,
                          const spk_pipeline_options *options, bool only_checks);

static inline PassSettings pipeline_settings(const Pipeline *pipeline)
{
    const Recipe *recipe = pipeline->options->recipe;
    return recipe ? recipe->settings : (PassSettings){0};
}

/* These two fail the job on a mismatch. The second expects modules that were optimized alone. */
void pipeline_check(Pipeline *pipeline);
void pipeline_optimize(Pipeline *pipeline);

/* Reports (report.c) */

/* A descriptor, or with NEED_ATTRIBUTE for its set a vertex attribute. */
typedef struct Need {
    uint32_t set, number;
} Need;

#define NEED_ATTRIBUTE UINT32_MAX

/* What an entry point costs. */
typedef struct Usage {
    uint32_t model, name_hash;
    uint32_t instructions, bindings;
    uint32_t locations[DIRECTION_COUNT];
    uint32_t first_need, need_count;
} Usage;

/* For each graphics entry point of a module. */
typedef struct Usages {
    VEC(Usage) entry_points;
    VEC(Need) needs;
} Usages;

Usages pipeline_measure(const Module *m);

/* Here and below, `before` has one for each module as it was read. */
bool pipeline_declared_attribute(const Pipeline *pipeline, const Usages *before, uint32_t location);

/* Either text may be NULL. */
void pipeline_report(Pipeline *pipeline, const Usages *before, Text *table, Text *json);

/* Fails the job on an option that can have no effect on these stages (options.c). */
void pipeline_check_options(const Pipeline *pipeline, const Usages *before);

#endif
