/* Whole-pipeline optimization. stage.h explains how interfaces are seen, and plan.h how they
 * change. */
#ifndef SPVKIT_JOBS_PIPELINE_PIPELINE_H
#define SPVKIT_JOBS_PIPELINE_PIPELINE_H

#include "driver/recipe.h"
#include "jobs/pipeline/boundary.h"
#include "jobs/pipeline/usage.h"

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

/* A module's graphics entry points: those that the options name, if they name any of its own. */
IdVec pipeline_chosen_entry_points(const Module *m, const spk_pipeline_options *options);

static inline PassSettings pipeline_settings(const Pipeline *pipeline)
{
    const Recipe *recipe = pipeline->options->recipe;
    return recipe ? recipe->settings : (PassSettings){0};
}

/* Whether the last stage that is given can be the last before rasterization. */
static inline bool pipeline_may_end_without_fragment(const Pipeline *pipeline)
{
    return stage_of(pipeline->stages[pipeline->stage_count - 1].model) &
           (STAGE_VERTEX | STAGE_EVALUATION | STAGE_GEOMETRY | STAGE_MESH_EXT);
}

/* These two fail the job on a mismatch. The second expects modules that were optimized alone. */
void pipeline_check(Pipeline *pipeline);
void pipeline_optimize(Pipeline *pipeline);

/* Reports (report.c) */

/* Here and below, `before` has one for each module as it was read. */
bool pipeline_declared_attribute(const Pipeline *pipeline, const Usages *before, uint32_t location);

/* All that it points at is in `result`. The second fills in the rest (layout.c). */
spk_pipeline_report pipeline_report_stages(const Pipeline *p, const Usages *before, Arena *result);
void pipeline_report_layout(Context *context, spk_pipeline_report *report, Arena *result);

/* report_text.c */
void pipeline_write_table(const spk_pipeline_report *report, Text *table);
void pipeline_write_json(const spk_pipeline_report *report, Text *text);

/* Fails the job on an option that can have no effect on these stages (options.c). */
void pipeline_check_options(const Pipeline *pipeline, const Usages *before);

#endif
