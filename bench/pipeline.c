/* spk_pipeline beside -O on each stage: ours for the time, and libSPIRV-Tools-opt's for the size.
 * Files named NAME.STAGE.spv form a pipeline. */
#include <inttypes.h>
#include <stdio.h>

#include "api/job.h"
#include "api/load.h"
#include "bench.h"
#include "jobs/pipeline/pipeline.h"

typedef struct Totals {
    uint64_t instructions, bytes;
    uint64_t attributes, varyings; /* in locations; the second as the earlier stage declares them */
} Totals;

typedef struct Set {
    InputVec stages;
    uint64_t together, alone; /* the best times */
} Set;

typedef VEC(Set) SetVec;

typedef struct Tally {
    spk_input module;
    Totals *totals;
} Tally;

static void count_locations(Context *context, void *argument)
{
    const Tally *tally = argument;
    const Module *m = load_module(context, &tally->module);
    Usages usages = usages_measure(m, pipeline_chosen_entry_points(m, &(spk_pipeline_options){0}));
    vec_foreach(const Usage, usage, &usages.entry_points) {
        if (usage->model == ExecutionModelVertex)
            tally->totals->attributes += usage->locations[INPUTS];
        if (usage->model != ExecutionModelFragment)
            tally->totals->varyings += usage->locations[OUTPUTS];
    }
}

static void add_module(Bench *bench, Totals *totals, const void *data, size_t size)
{
    Sample sample = {0};
    sample_output(&sample, data, size);
    totals->instructions += sample.instructions;
    totals->bytes += size;
    job_run(bench->context, count_locations, &(Tally){{data, size, NULL}, totals}, NULL);
}

/* These two return the time, or zero for a failure. `totals` may be NULL. */
static uint64_t run_together(Bench *bench, const Set *set, const spk_recipe *recipe, uint32_t flags,
                             Totals *totals)
{
    spk_buffer outputs[PIPELINE_MOST_STAGES];
    Sample sample = {0};
    sample_start(&sample);
    spk_status status = spk_pipeline(
        bench->context, set->stages.data, set->stages.count,
        &(spk_pipeline_options){sizeof(spk_pipeline_options), .flags = flags, .recipe = recipe},
        outputs, NULL, NULL);
    sample_stop(&sample);
    for (uint32_t i = 0; status == SPK_OK && i < set->stages.count; i++) {
        if (totals)
            add_module(bench, totals, outputs[i].data, outputs[i].size);
        spk_buffer_free(bench->context, &outputs[i]);
    }
    return status == SPK_OK ? sample.nanoseconds : 0;
}

static uint64_t run_alone(Bench *bench, const Set *set, const spk_recipe *recipe, Totals *totals)
{
    uint64_t time = 0;
    vec_foreach(const spk_input, stage, &set->stages) {
        spk_buffer output;
        Sample sample = {0};
        sample_start(&sample);
        spk_optimize(bench->context, recipe, stage, &output);
        sample_stop(&sample);
        time += sample.nanoseconds;
        if (totals)
            add_module(bench, totals, output.data, output.size);
        spk_buffer_free(bench->context, &output);
    }
    return time;
}

static bool run_peer(Bench *bench, const Set *set, Totals *totals)
{
    bool succeeded = true;
    vec_foreach(const spk_input, stage, &set->stages) {
        spv_binary output;
        if (peer_optimize(bench, stage, (const char *[]){"-O"}, 1, false, &(Sample){0}, &output))
            add_module(bench, totals, output->code, output->wordCount * 4);
        else
            succeeded = false;
        spvBinaryDestroy(output);
    }
    return succeeded;
}

static size_t stem_length(Arena *arena, const char *path)
{
    const char *stem = arena_string(arena, path, strlen(path) - strlen(".spv"));
    return strlen(stem) - strlen(path_extension(stem));
}

/* The corpus is sorted, so a pipeline's files are neighbours. */
static SetVec find_sets(Bench *bench)
{
    InputVec inputs = corpus_valid_modules(bench);
    spk_context *silent = spk_context_create(NULL);
    SetVec sets = {0};
    for (uint32_t first = 0, end; first < inputs.count; first = end) {
        const char *name = inputs.data[first].name;
        size_t length = stem_length(bench->arena, name);
        for (end = first + 1; end < inputs.count && end - first < PIPELINE_MOST_STAGES; end++)
            if (strncmp(inputs.data[end].name, name, length + 1) != 0)
                break;
        Set set = {{inputs.data + first, end - first, 0}, UINT64_MAX, UINT64_MAX};
        if (end - first > 1 &&
            spk_pipeline_check(silent, set.stages.data, end - first, NULL) == SPK_OK)
            vec_push(bench->arena, &sets, set);
    }
    spk_context_destroy(silent);
    return sets;
}

static void print_times(Bench *bench, const SetVec *sets, const spk_recipe *recipe)
{
    for (uint32_t round = 0; round < bench->rounds; round++) {
        vec_foreach(Set, set, sets) {
            uint64_t time = run_together(bench, set, recipe, 0, NULL);
            set->together = MIN(set->together, time);
        }
        vec_foreach(Set, set, sets) {
            uint64_t time = run_alone(bench, set, recipe, NULL);
            set->alone = MIN(set->alone, time);
        }
    }
    double together = 0, alone = 0, worst = 0;
    const char *worst_name = "";
    uint32_t over_twice = 0;
    vec_foreach(const Set, set, sets) {
        double ratio = (double)set->together / (double)set->alone;
        together += (double)set->together / 1e6;
        alone += (double)set->alone / 1e6;
        over_twice += ratio > 2;
        if (bench->prints_table)
            printf("  %10.1f us %6.2fx  %s\n", (double)set->together / 1e3, ratio,
                   set->stages.data->name);
        if (ratio > worst) {
            worst = ratio;
            worst_name = set->stages.data->name;
        }
    }
    printf("  %u pipelines take %.2f ms, and -O on their stages %.2f ms: %.2fx\n", sets->count,
           together, alone, together / alone);
    printf("  %u take over 2x; the most is %.2fx, on %s\n", over_twice, worst, worst_name);
}

static void print_totals(const char *name, const Totals *totals)
{
    printf("  %-26s %10" PRIu64 " %10" PRIu64 " %12" PRIu64 " %10" PRIu64 "\n", name,
           totals->attributes, totals->varyings, totals->instructions, totals->bytes);
}

static bool run(Bench *bench)
{
    SetVec sets = find_sets(bench);
    spk_recipe *recipe;
    if (!sets.count)
        printf("  there is no input for this job\n");
    if (!sets.count || spk_recipe_create(bench->context, &recipe) != SPK_OK ||
        spk_recipe_add(bench->context, recipe, "-O") != SPK_OK)
        return false;
    spk_set_flags(bench->context, SPK_SKIP_VALIDATION);

    Totals input = {0}, peer = {0}, alone = {0}, together = {0}, moved = {0};
    bool succeeded = true;
    vec_foreach(const Set, set, &sets) {
        vec_foreach(const spk_input, stage, &set->stages)
            add_module(bench, &input, stage->data, stage->size);
        run_alone(bench, set, recipe, &alone);
        if (!run_together(bench, set, recipe, 0, &together) ||
            !run_together(bench, set, recipe, SPK_PIPELINE_MOVE_UNIFORMS, &moved) ||
            (!bench->without_peer && !run_peer(bench, set, &peer))) {
            printf("  FAILED: %s\n", set->stages.data->name);
            succeeded = false;
        }
    }
    print_times(bench, &sets, recipe);
    printf("  %-26s %10s %10s %12s %10s\n", "", "attributes", "varyings", "instructions", "bytes");
    print_totals("input", &input);
    if (!bench->without_peer)
        print_totals("spirv-opt -O", &peer);
    print_totals("spvkit opt -O", &alone);
    print_totals("pipeline", &together);
    print_totals("pipeline --move-uniforms", &moved);
    return succeeded;
}

const Job pipeline_job = {"pipeline", "whole pipelines, beside -O on each stage", false, run};
