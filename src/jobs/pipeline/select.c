/* Finding a pipeline's stages among the entry points of its modules. */
#include "jobs/pipeline/pipeline.h"

static bool is_named(const spk_pipeline_options *options, const char *name)
{
    for (size_t i = 0; i < options->entry_point_count; i++)
        if (strcmp(options->entry_points[i], name) == 0)
            return true;
    return false;
}

static bool has_entry_point(const Module *m, const char *name)
{
    ir_foreach(m, SECTION_ENTRY_POINTS, id)
        if (strcmp(ir_view_entry_point(m, id).name, name) == 0)
            return true;
    return false;
}

static void drop_stray_modes(Module *m)
{
    BitSet functions = bitset_make(m->arena, m->id_count);
    ir_foreach(m, SECTION_ENTRY_POINTS, id)
        bitset_add(&functions, ir_view_entry_point(m, id).function);
    ir_foreach(m, SECTION_EXECUTION_MODES, id)
        if (!bitset_has(&functions, ir_as_mode(m, id)->function))
            ir_erase(m, id);
}

IdVec pipeline_chosen_entry_points(const Module *m, const spk_pipeline_options *options)
{
    bool has_named = false;
    IdVec chosen = {0};
    ir_foreach(m, SECTION_ENTRY_POINTS, id)
        has_named |= is_named(options, ir_view_entry_point(m, id).name);
    ir_foreach(m, SECTION_ENTRY_POINTS, id) {
        EntryPointView entry = ir_view_entry_point(m, id);
        if (stage_of(entry.model) & STAGES_GRAPHICS &&
            (!has_named || is_named(options, entry.name)))
            vec_push(m->arena, &chosen, id);
    }
    return chosen;
}

/* Returns whether it dropped any. */
static bool drop_unnamed(Module *m, const spk_pipeline_options *options)
{
    IdVec chosen = pipeline_chosen_entry_points(m, options);
    uint32_t next = 0;
    bool dropped = false;
    ir_foreach(m, SECTION_ENTRY_POINTS, id) {
        if (next < chosen.count && chosen.data[next] == id) {
            next++;
        } else if (stage_of(ir_view_entry_point(m, id).model) & STAGES_GRAPHICS) {
            ir_erase(m, id);
            dropped = true;
        }
    }
    if (dropped)
        drop_stray_modes(m);
    return dropped;
}

static void expect_named_entry_points(const Pipeline *p)
{
    for (size_t i = 0; i < p->options->entry_point_count; i++) {
        bool found = false;
        for (uint32_t k = 0; k < p->module_count; k++)
            found |= has_entry_point(p->modules[k], p->options->entry_points[i]);
        if (!found)
            fail(p->context, SPK_INVALID_INPUT, "no input has an entry point '%s'",
                 p->options->entry_points[i]);
    }
}

static void expect_graphics(const Module *m)
{
    ir_foreach(m, SECTION_ENTRY_POINTS, id)
        if (stage_of(ir_view_entry_point(m, id).model) & STAGES_GRAPHICS)
            return;
    m->context->input_name = m->name;
    fail(m->context, SPK_INVALID_INPUT,
         "there is no vertex, tessellation, geometry, task, mesh or fragment entry point");
}

static void add_stage(Pipeline *p, Module *m, Id entry_point)
{
    EntryPointView entry = ir_view_entry_point(m, entry_point);
    const Stage *last = p->stage_count ? &p->stages[p->stage_count - 1] : NULL;
    const Stages mesh = STAGES_TASK | STAGES_MESH;
    if (last && (last->model == entry.model ||
                 (stage_of(entry.model) & mesh && !(stage_of(last->model) & mesh)))) {
        p->context->input_name = m->name;
        fail(p->context, SPK_INVALID_INPUT,
             "the %s entry point '%s' cannot be in one pipeline with the %s entry point '%s'%s%s%s",
             stage_name(stage_kind(entry.model)), entry.name, stage_name(stage_kind(last->model)),
             ir_view_entry_point(last->m, last->entry_point).name, last->m->name ? " of " : "",
             last->m->name ? last->m->name : "", last->m == m ? "; choose with --entry" : "");
    }
    p->stages[p->stage_count++] =
        (Stage){m, entry_point, entry.function, entry.model, .scalar_counts = {.arena = m->arena}};
}

Pipeline *pipeline_select(Context *context, Module **modules, uint32_t count,
                          const spk_pipeline_options *options, bool only_checks)
{
    Pipeline *p = arena_array(&context->arena, Pipeline, 1);
    *p = (Pipeline){context, options, modules, count, .stage_count = 0};
    context->input_name = NULL;
    expect_named_entry_points(p);
    for (uint32_t i = 0; i < count; i++) {
        ir_flatten_decoration_groups(modules[i]);
        if (drop_unnamed(modules[i], options) && !only_checks)
            recipe_run_flag(modules[i], "--dead-code", pipeline_settings(p));
        expect_graphics(modules[i]);
    }
    for (StageKind kind = KIND_VERTEX; kind <= KIND_FRAGMENT; kind++)
        for (uint32_t i = 0; i < count; i++)
            ir_foreach(modules[i], SECTION_ENTRY_POINTS, id)
                if (ir_view_entry_point(modules[i], id).model == stage_model(kind))
                    add_stage(p, modules[i], id);
    return p;
}
