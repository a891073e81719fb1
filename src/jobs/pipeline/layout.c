/* The least pipeline layout that serves all stages, merged from what each of them needs. */
#include <stdlib.h>

#include "analysis/describe.h"
#include "analysis/layout.h"
#include "jobs/pipeline/pipeline.h"

enum {
    PUSH_ALIGNMENT = 4
};

typedef struct Listed {
    const spk_binding *binding;
    uint32_t order; /* so that the first name wins, whatever qsort does */
} Listed;

static int compare_listed(const void *left, const void *right)
{
    const Listed *a = left, *b = right;
    if (a->binding->set != b->binding->set)
        return compare_numbers(a->binding->set, b->binding->set);
    if (a->binding->binding != b->binding->binding)
        return compare_numbers(a->binding->binding, b->binding->binding);
    return compare_numbers(a->order, b->order);
}

static bool combined_sampler_serves(spk_resource_kind kind)
{
    return kind == SPK_RESOURCE_SAMPLER || kind == SPK_RESOURCE_SAMPLED_IMAGE ||
           kind == SPK_RESOURCE_COMBINED_IMAGE_SAMPLER;
}

static void merge_binding(Context *context, spk_binding *merged, const spk_binding *other)
{
    merged->name = merged->name ? merged->name : other->name;
    merged->count = merged->count && other->count ? MAX(merged->count, other->count) : 0;
    merged->stages |= other->stages;
    if (merged->kind == other->kind || merged->kind == SPK_RESOURCE_OTHER)
        return;
    bool combines = combined_sampler_serves(merged->kind) && combined_sampler_serves(other->kind);
    merged->kind = combines ? SPK_RESOURCE_COMBINED_IMAGE_SAMPLER : SPK_RESOURCE_OTHER;
    if (!combines)
        report(context, SPK_NOTE,
               "set %u, binding %u is used as two kinds of descriptor; its layout says 'other'",
               merged->set, merged->binding);
}

static void add_set_layouts(Context *context, spk_pipeline_report *pipeline, Arena *result)
{
    VEC(Listed) all = {0};
    for (size_t s = 0; s < pipeline->stage_count; s++)
        for (size_t i = 0; i < pipeline->stages[s]->binding_count; i++)
            vec_push(&context->arena, &all, (Listed){pipeline->stages[s]->bindings[i], all.count});
    if (!all.count)
        return;
    qsort(all.data, all.count, sizeof *all.data, compare_listed);

    const spk_binding **next = arena_array(result, const spk_binding *, all.count);
    VEC(const spk_set_layout *) sets = {0};
    spk_set_layout *set = NULL;
    spk_binding *merged = NULL;
    vec_foreach(const Listed, listed, &all) {
        const spk_binding *binding = listed->binding;
        if (!set || set->set != binding->set) {
            set = DESCRIPTION(result, spk_set_layout, next, .set = binding->set);
            vec_push(result, &sets, set);
        } else if (merged->binding == binding->binding) {
            merge_binding(context, merged, binding);
            continue;
        }
        *next++ = merged = arena_copy(result, binding, sizeof *binding);
        set->binding_count++;
    }
    pipeline->set_layouts = sets.data;
    pipeline->set_layout_count = sets.count;
}

/* Vulkan lets a stage be in one range only, which must hold all of its block. */
static void add_push_ranges(spk_pipeline_report *pipeline, Arena *result)
{
    spk_push_range **ranges = arena_array(result, spk_push_range *, pipeline->stage_count);
    size_t count = 0;
    for (size_t s = 0; s < pipeline->stage_count; s++) {
        const spk_push_range *block = pipeline->stages[s]->push_constants;
        if (!block || !block->size)
            continue;
        uint32_t offset = block->offset - block->offset % PUSH_ALIGNMENT;
        uint64_t end = layout_round_up((uint64_t)block->offset + block->size, PUSH_ALIGNMENT);
        uint32_t size = (uint32_t)MIN(end - offset, UINT32_MAX);
        size_t i = 0;
        while (i < count && (ranges[i]->offset != offset || ranges[i]->size != size))
            i++;
        if (i == count)
            ranges[count++] = DESCRIPTION(result, spk_push_range, .offset = offset, .size = size);
        ranges[i]->stages |= block->stages;
    }
    pipeline->push_ranges = (const spk_push_range *const *)ranges;
    pipeline->push_range_count = count;
}

void pipeline_report_layout(Context *context, spk_pipeline_report *report, Arena *result)
{
    context->input_name = NULL;
    add_set_layouts(context, report, result);
    add_push_ranges(report, result);
}
