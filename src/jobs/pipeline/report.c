/* What each stage cost before, and what it needs now, as the public structures. */
#include "analysis/constants.h"
#include "analysis/describe.h"
#include "base/sparse.h"
#include "jobs/pipeline/pipeline.h"

typedef struct Needs {
    const Usages *all;
    Usage usage;
    SparseMap places; /* their sets and numbers, after index_needs */
} Needs;

static Needs needs_before(const Pipeline *p, const Stage *stage, const Usages *before)
{
    uint32_t i = 0;
    while (p->modules[i] != stage->m)
        i++;
    return (Needs){&before[i], .usage = usages_find(&before[i], stage)};
}

bool pipeline_declared_attribute(const Pipeline *pipeline, const Usages *before, uint32_t location)
{
    Needs first = needs_before(pipeline, pipeline->stages, before);
    return usage_has_need(first.all, &first.usage, NEED_ATTRIBUTE, location);
}

static const spk_stage_totals *make_totals(Arena *result, const Usage *usage)
{
    return DESCRIPTION(result, spk_stage_totals, usage->locations[INPUTS],
                       usage->locations[OUTPUTS], usage->bindings, usage->instructions);
}

/* An item for each vector in each location, since that is how a pipeline's state is given. */
static const spk_slot *const *list_slots(Describer *d, const Stage *stage, uint32_t storage,
                                         size_t *count)
{
    const Module *m = d->m;
    SlotVec slots = {0};
    VEC(const spk_slot *) list = {0};
    interface_slots(m, stage->entry_point, storage, m->arena, &slots);
    vec_foreach(const InterfaceSlot, slot, &slots) {
        if (slot->built_in != INTERFACE_NONE)
            continue;
        Id named = slot->member == IR_NO_MEMBER ? slot->variable
                                                : interface_type(m, stage->model, slot->variable);
        vec_push(d->result, &list,
                 DESCRIPTION(d->result, spk_slot, describe_name(d, named, slot->member),
                             describe_data_type(d, ir_scalar_type(m, slot->type)), slot->location,
                             slot->component, slot->component_count, slot->index, slot->flags));
    }
    *count = list.count;
    return list.data;
}

static void add_resources(const Describer *d, const IdVec *variables, spk_stage_report *report)
{
    VEC(const spk_binding *) bindings = {0};
    vec_foreach(const Id, variable, variables) {
        Descriptor descriptor;
        if (ir_storage_of(d->m, *variable) == StorageClassPushConstant) {
            spk_push_range *range = DESCRIPTION(d->result, spk_push_range, .stages = report->stage);
            describe_block_range(d->m, *variable, &range->offset, &range->size);
            report->push_constants = range;
        } else if (descriptor_view(d->m, *variable, &descriptor)) {
            vec_push(d->result, &bindings,
                     DESCRIPTION(d->result, spk_binding, describe_name(d, *variable, IR_NO_MEMBER),
                                 descriptor.set, descriptor.binding,
                                 describe_resource_kind(descriptor.kind), descriptor.count,
                                 report->stage));
        }
    }
    report->bindings = bindings.data;
    report->binding_count = bindings.count;
}

static void index_needs(Needs *needs, Arena *arena)
{
    needs->places.arena = arena;
    for (uint32_t i = 0; i < needs->usage.need_count; i++) {
        const Need *need = &needs->all->needs.data[needs->usage.first_need + i];
        sparse_add(&needs->places, need->set, need->number);
    }
}

/* The need at that place of `ours`, unless `theirs` has it too. */
static const Need *need_apart(const Needs *ours, uint32_t index, const Needs *theirs)
{
    const Need *need = &ours->all->needs.data[ours->usage.first_need + index];
    return sparse_get(&theirs->places, need->set, need->number) ? NULL : need;
}

static const spk_binding *const *list_bindings_apart(Arena *result, const Needs *ours,
                                                     const Needs *theirs, size_t *count)
{
    VEC(const spk_binding *) list = {0};
    for (uint32_t i = 0; i < ours->usage.need_count; i++) {
        const Need *need = need_apart(ours, i, theirs);
        if (need && need->set != NEED_ATTRIBUTE)
            vec_push(result, &list,
                     DESCRIPTION(result, spk_binding, NULL, need->set, need->number,
                                 describe_resource_kind(need->kind), need->count,
                                 stage_vulkan_bit(stage_kind(ours->usage.model))));
    }
    *count = list.count;
    return list.data;
}

static void add_changes(Arena *result, const Needs *before, const Needs *after,
                        spk_stage_report *report)
{
    WordVec attributes = {0};
    for (uint32_t i = 0; i < before->usage.need_count; i++) {
        const Need *need = need_apart(before, i, after);
        if (need && need->set == NEED_ATTRIBUTE)
            vec_push(result, &attributes, need->number);
    }
    report->removed_attributes = attributes.data;
    report->removed_attribute_count = attributes.count;
    report->removed_bindings =
        list_bindings_apart(result, before, after, &report->removed_binding_count);
    report->gained_bindings =
        list_bindings_apart(result, after, before, &report->gained_binding_count);
    report->gained_push_constants =
        after->usage.has_push_constants && !before->usage.has_push_constants;
}

static const spk_stage_report *report_stage(const Stage *stage, Needs before, Arena *result)
{
    const Module *m = stage->m;
    Describer d = describer_make(m, result);
    UsageMeter *meter = usage_meter(m);
    constants_keep_values(m, true);
    IdVec variables = usage_variables(meter, stage->entry_point);
    Usages now = {0};
    Needs after = {&now, .usage = usage_measure(meter, stage->entry_point, &variables, &now)};
    spk_stage_report *report = DESCRIPTION(
        result, spk_stage_report, describe_text(&d, m->name),
        describe_text(&d, ir_view_entry_point(m, stage->entry_point).name), stage->model,
        stage_vulkan_bit(stage_kind(stage->model)), .before = make_totals(result, &before.usage),
        .after = make_totals(result, &after.usage));
    report->inputs = list_slots(&d, stage, StorageClassInput, &report->input_count);
    report->outputs = list_slots(&d, stage, StorageClassOutput, &report->output_count);
    add_resources(&d, &variables, report);
    index_needs(&before, m->arena);
    index_needs(&after, m->arena);
    add_changes(result, &before, &after, report);
    constants_keep_values(m, false);
    return report;
}

spk_pipeline_report pipeline_report_stages(const Pipeline *p, const Usages *before, Arena *result)
{
    const spk_stage_report **stages = arena_array(result, const spk_stage_report *, p->stage_count);
    for (uint32_t i = 0; i < p->stage_count; i++)
        stages[i] = report_stage(&p->stages[i], needs_before(p, &p->stages[i], before), result);
    return (spk_pipeline_report){SPK_PIPELINE_REPORT_REVISION, stages,
                                 .stage_count = p->stage_count};
}
