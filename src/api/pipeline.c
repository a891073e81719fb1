#include "jobs/pipeline/pipeline.h"
#include "api/job.h"
#include "api/load.h"
#include "api/result.h"

/* One allocation: the arrays and the name follow the structure. */
struct spk_prepared {
    spk_allocator allocator;
    size_t size;
    Usages before;
    spk_input module;
};

typedef struct PipelineCall {
    const spk_input *inputs;
    const spk_prepared *const *prepared; /* in place of those */
    size_t count;
    const spk_pipeline_options *given;
    spk_buffer *outputs, *table, *report;
    spk_pipeline_report **described;
    spk_prepared **result;

    spk_pipeline_options options;
    Module **modules;
    Usages *before;
} PipelineCall;

static bool wants_report(const PipelineCall *call)
{
    return call->table || call->report || call->described;
}

static void start(Context *context, PipelineCall *call)
{
    spk_pipeline_options *options = &call->options;
    job_options(context, options, sizeof *options, call->given);
    job_check_flags(context, options->flags | options->required_flags, SPK_PIPELINE_NO_FRAGMENT);
    job_require_strings(context, options->entry_points, options->entry_point_count, "entry_points");
    job_require_strings(context, options->specializations, options->specialization_count,
                        "specializations");
    if (options->vertex_default_count)
        job_require(context, options->vertex_defaults, "vertex_defaults");
    if (!call->count || call->count > PIPELINE_MOST_STAGES)
        fail(context, SPK_INVALID_ARGUMENT, "a pipeline has 1 to %u modules, not %zu",
             (unsigned)PIPELINE_MOST_STAGES, call->count);
    if (!call->prepared)
        job_require(context, call->inputs, "inputs");
    call->modules = arena_array(&context->arena, Module *, call->count);
    call->before = arena_zeroed(&context->arena, Usages, call->count);
}

static void load_and_specialize(Context *context, PipelineCall *call)
{
    const spk_pipeline_options *options = &call->options;
    Recipe *specs = arena_array(&context->arena, Recipe, options->specialization_count);
    for (size_t k = 0; k < options->specialization_count; k++) {
        const char *flag = arena_printf(&context->arena, "--spec=%s", options->specializations[k]);
        specs[k] = recipe_of_flag(context, flag, (PassSettings){0});
    }
    for (size_t i = 0; i < call->count; i++) {
        call->modules[i] = load_module(context, &call->inputs[i]);
        /* A prepared module may be given other entry points later. */
        const spk_pipeline_options *choice = call->result ? &(spk_pipeline_options){0} : options;
        if (wants_report(call) || call->result || options->vertex_default_count)
            call->before[i] = usages_measure(
                call->modules[i], pipeline_chosen_entry_points(call->modules[i], choice));
    }
    for (size_t k = 0; k < options->specialization_count; k++) {
        bool is_used = false;
        for (size_t i = 0; i < call->count; i++) {
            context->input_name = call->modules[i]->name;
            is_used |= recipe_run(&specs[k], call->modules[i]);
        }
        context->input_name = NULL;
        if (!is_used && !call->result && !(options->flags & SPK_PIPELINE_ONE_OF_MANY))
            report(context, SPK_WARNING, "no stage has the specialization constant of '%s'",
                   options->specializations[k]);
    }
}

static void load_and_optimize_each(Context *context, PipelineCall *call)
{
    uint32_t flags = load_relax_for(context, call->options.recipe);
    load_and_specialize(context, call);
    for (size_t i = 0; i < call->count; i++) {
        context->input_name = call->modules[i]->name;
        if (call->options.recipe)
            recipe_run_before_packing(call->options.recipe, call->modules[i]);
        else
            recipe_run_flag(call->modules[i], "-O", (PassSettings){0});
    }
    context->flags = flags;
}

static void load_prepared(Context *context, PipelineCall *call)
{
    for (size_t i = 0; i < call->count; i++) {
        const spk_prepared *prepared = call->prepared[i];
        job_require(context, prepared, "modules");
        context->input_name = prepared->module.name;
        call->modules[i] = binary_read(
            context, binary_load(context, prepared->module.data, prepared->module.size));
        call->before[i] = prepared->before;
    }
}

static Pipeline *select_stages(Context *context, const PipelineCall *call, bool only_checks)
{
    Pipeline *pipeline =
        pipeline_select(context, call->modules, (uint32_t)call->count, &call->options, only_checks);
    pipeline_check_options(pipeline, call->before);
    return pipeline;
}

static void output_text(Context *context, const spk_pipeline_report *report,
                        void (*write)(const spk_pipeline_report *, Text *), spk_buffer *output)
{
    Text text = {.arena = &context->arena};
    write(report, &text);
    job_output(context, output, text.data, text.size);
}

static void output_reports(Context *context, const PipelineCall *call, const Pipeline *pipeline)
{
    Arena *memory = &context->arena;
    if (call->described) {
        *call->described = result_create(context, sizeof **call->described);
        memory = result_memory(*call->described);
    }
    spk_pipeline_report report = pipeline_report_stages(pipeline, call->before, memory);
    if (call->described || call->report)
        pipeline_report_layout(context, &report, memory);
    if (call->described)
        **call->described = report;
    if (call->table)
        output_text(context, &report, pipeline_write_table, call->table);
    if (call->report)
        output_text(context, &report, pipeline_write_json, call->report);
}

static void run_pipeline(Context *context, void *argument)
{
    PipelineCall *call = argument;
    job_require(context, call->outputs, "outputs");
    start(context, call);
    if (call->prepared)
        load_prepared(context, call);
    else
        load_and_optimize_each(context, call);
    Pipeline *pipeline = select_stages(context, call, false);
    pipeline_optimize(pipeline);
    for (size_t i = 0; i < call->count; i++) {
        context->input_name = call->modules[i]->name;
        if (!(context->flags & SPK_SKIP_VALIDATION))
            check_output(call->modules[i]);
        output_module(call->modules[i], &call->outputs[i]);
    }
    if (wants_report(call))
        output_reports(context, call, pipeline);
}

static spk_status run_with_outputs(spk_context *context, PipelineCall *call)
{
    size_t count = call->outputs ? call->count : 0;
    for (size_t i = 0; i < count; i++)
        call->outputs[i] = (spk_buffer){0};
    if (call->table)
        *call->table = (spk_buffer){0};
    if (call->described)
        *call->described = NULL;
    spk_status status = job_run(context, run_pipeline, call, call->report);
    if (status != SPK_OK && context) {
        for (size_t i = 0; i < count; i++)
            spk_buffer_free(context, &call->outputs[i]);
        spk_buffer_free(context, call->table);
    }
    if (status != SPK_OK && call->described) {
        result_destroy(*call->described);
        *call->described = NULL;
    }
    return status;
}

spk_status spk_pipeline(spk_context *context, const spk_input *inputs, size_t count,
                        const spk_pipeline_options *options, spk_buffer *outputs, spk_buffer *table,
                        spk_buffer *report)
{
    return run_with_outputs(
        context, &(PipelineCall){inputs, NULL, count, options, outputs, table, .report = report});
}

spk_status spk_pipeline_finish(spk_context *context, const spk_prepared *const *modules,
                               size_t count, const spk_pipeline_options *options,
                               spk_buffer *outputs, spk_buffer *table, spk_buffer *report)
{
    return run_with_outputs(
        context, &(PipelineCall){NULL, modules, count, options, outputs, table, .report = report});
}

spk_status spk_pipeline_with_report(spk_context *context, const spk_input *inputs, size_t count,
                                    const spk_pipeline_options *options, spk_buffer *outputs,
                                    spk_pipeline_report **report)
{
    return run_with_outputs(
        context, &(PipelineCall){inputs, NULL, count, options, outputs, .described = report});
}

spk_status spk_pipeline_finish_with_report(spk_context *context, const spk_prepared *const *modules,
                                           size_t count, const spk_pipeline_options *options,
                                           spk_buffer *outputs, spk_pipeline_report **report)
{
    return run_with_outputs(
        context, &(PipelineCall){NULL, modules, count, options, outputs, .described = report});
}

void spk_pipeline_report_destroy(spk_pipeline_report *report)
{
    result_destroy(report);
}

static void check(Context *context, void *argument)
{
    PipelineCall *call = argument;
    start(context, call);
    load_relax_for(context, call->options.recipe);
    load_and_specialize(context, call);
    pipeline_check(select_stages(context, call, true));
}

spk_status spk_pipeline_check(spk_context *context, const spk_input *inputs, size_t count,
                              const spk_pipeline_options *options)
{
    return job_run(context, check, &(PipelineCall){inputs, NULL, count, .given = options}, NULL);
}

static void *take(char **next, const void *data, size_t size)
{
    void *copy = size ? memcpy(*next, data, size) : NULL;
    *next += size;
    return copy;
}

static void prepare(Context *context, void *argument)
{
    PipelineCall *call = argument;
    job_require(context, call->result, "prepared");
    start(context, call);
    load_and_optimize_each(context, call);
    if (context->error_count)
        return;

    const Module *m = call->modules[0];
    Words words = binary_write(m);
    binary_restore_byte_order(words);
    Usages before = call->before[0];
    size_t usage_bytes = before.entry_points.count * sizeof(Usage);
    size_t need_bytes = before.needs.count * sizeof(Need);
    size_t module_bytes = words.count * sizeof *words.data;
    size_t name_bytes = m->name ? strlen(m->name) + 1 : 0;
    size_t size = sizeof(spk_prepared) + usage_bytes + need_bytes + module_bytes + name_bytes;

    spk_prepared *prepared = *call->result = context_allocate(context, size);
    *prepared = (spk_prepared){context->allocator, size, before, {.size = module_bytes}};
    char *next = (char *)(prepared + 1);
    prepared->before.entry_points.data = take(&next, before.entry_points.data, usage_bytes);
    prepared->before.needs.data = take(&next, before.needs.data, need_bytes);
    prepared->module.data = take(&next, words.data, module_bytes);
    prepared->module.name = take(&next, m->name, name_bytes);
}

spk_status spk_pipeline_prepare(spk_context *context, const spk_input *input,
                                const spk_pipeline_options *options, spk_prepared **prepared)
{
    if (prepared)
        *prepared = NULL;
    PipelineCall call = {input, NULL, 1, options, .result = prepared};
    return job_run(context, prepare, &call, NULL);
}

void spk_prepared_destroy(spk_prepared *prepared)
{
    if (prepared)
        prepared->allocator.release(prepared->allocator.user, prepared, prepared->size);
}
