#include "jobs/verify/plan/plan.h"

#include "format/binary/binary.h"
#include "ir/ir.h"

enum {
    ENOUGH_INVOCATIONS = 64,
    FEWEST_GROUPS = 2,
    MOST_GROUPS = 8,
    FEWEST_ROUNDS = 40,
    ROUNDS_PER_TESTED = 32,
    MOST_ROUNDS = 600
};

static uint64_t image_size(const Resource *image)
{
    uint64_t texels = 0;
    for (uint32_t level = 0; level < image->shape.levels; level++)
        texels += shape_texels(&image->shape, level);
    return (image->shape.samples > 1 ? 1 : texels) * format_size(image->format);
}

Resource *plan_add_resource(Plan *plan, Resource resource, Meaning meaning)
{
    Workload *workload = &plan->workload;
    uint64_t size = resource.kind == RESOURCE_IMAGE ? image_size(&resource) : resource.size;
    uint64_t room = (size + RESOURCE_ALIGNMENT - 1) / RESOURCE_ALIGNMENT * RESOURCE_ALIGNMENT;
    if (workload->size + room > MOST_RESOURCE_BYTES)
        fail(plan->context, SPK_UNSUPPORTED, "with %s, the resources take more than %d MiB",
             meaning.label, MOST_RESOURCE_BYTES >> 20);
    resource.index = workload->resources.count;
    resource.offset = workload->size;
    resource.size = (uint32_t)size;
    vec_reserve(plan->arena, &plan->cells, room);
    vec_reserve(plan->arena, &plan->fixed, room);
    memset(plan->cells.data + resource.offset, 0, (size_t)room * sizeof(Cell));
    memset(plan->fixed.data + resource.offset, BLANK_BYTE, (size_t)room);
    plan->cells.count = plan->fixed.count = workload->size += (uint32_t)room;

    Resource *added = arena_copy(plan->arena, &resource, sizeof resource);
    vec_push(plan->arena, &workload->resources, added);
    vec_push(plan->arena, &plan->meanings, meaning);
    return added;
}

bool plan_claim(Plan *plan, const Resource *resource, uint64_t offset, Scalar scalar, Role role)
{
    uint32_t size = scalar_size(scalar);
    if (!size || offset + size > resource->size)
        return false;
    Cell *cells = plan->cells.data + resource->offset + offset;
    for (uint32_t i = 0; i < size; i++)
        if (cells[i].role != ROLE_UNCLAIMED)
            return false;
    for (uint32_t i = 1; i < size; i++)
        cells[i].role = ROLE_TAIL;
    cells[0] = (Cell){(uint8_t)scalar, (uint8_t)role};
    return true;
}

void plan_claim_rest(Plan *plan, const Resource *resource, Scalar scalar, Role role)
{
    uint32_t size = scalar_size(scalar);
    for (uint32_t offset = 0; offset < resource->size; offset += size)
        if (!plan_claim(plan, resource, offset, scalar, role))
            for (uint32_t i = 0; i < size; i++)
                plan_claim(plan, resource, offset + i, SCALAR_U8, role);
}

uint32_t plan_bind_buffer(Plan *plan, Resource *buffer, VkDescriptorType type,
                          VkShaderStageFlags stages)
{
    Binding binding = {.type = type, .stages = stages, .count = 1};
    vec_push(plan->arena, &binding.resources, buffer);
    vec_push(plan->arena, &plan->workload.bindings, binding);
    return plan->workload.bindings.count - 1;
}

Resource plan_attachment(const Plan *plan, Format format, VkImageUsageFlags usage)
{
    const Workload *workload = &plan->workload;
    VkImageViewType type =
        workload->layers > 1 ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
    return (Resource){
        .kind = RESOURCE_IMAGE,
        .is_output = usage != VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT,
        .format = format,
        .shape = {type, workload->extent, workload->extent, 1, workload->layers, 1, 1},
        .usage = usage,
        .aspect = VK_IMAGE_ASPECT_COLOR_BIT};
}

/* A shader whose groups are one high is unlikely to tell rows of groups apart, and would race. */
static void plan_groups(Plan *plan, const Stage *stage)
{
    WorkgroupSize workgroup;
    workgroup_size(stage->m, stage->entry_point, &workgroup);
    uint32_t *groups = plan->workload.groups;
    uint64_t invocations = 1;
    for (uint32_t i = 3; i--;) {
        uint32_t size = MAX(MIN(workgroup.size[i], UINT16_MAX), 1);
        groups[i] = size > 1 ? FEWEST_GROUPS : 1;
        invocations = MIN(invocations * size, UINT32_MAX);
        if (i == 0 && stage->kind == KIND_COMPUTE)
            groups[i] =
                (uint32_t)MIN(MAX(ENOUGH_INVOCATIONS / invocations, FEWEST_GROUPS), MOST_GROUPS);
        else if (i == 0)
            groups[i] = FEWEST_GROUPS;
        if (plan->settings->groups[i])
            groups[i] = plan->settings->groups[i];
        invocations = MIN(invocations * groups[i], UINT32_MAX);
    }
    plan->invocations = (uint32_t)invocations;
}

/* A search costs a compilation, so a user who counts the rounds gets one only as a last resort. */
static bool wants_search(const Plan *plan)
{
    bool any_steers = false;
    vec_foreach(const uint32_t, knob, &plan->knobs)
        any_steers |= plan->cells.data[*knob].role == ROLE_STEERING;
    return plan->settings->must_search || (any_steers && !plan->settings->rounds);
}

Plan *plan_make(const Physical *physical, const Request *request, Side sides[SIDE_COUNT])
{
    Context *context = physical->context;
    Plan *plan = arena_zeroed(&context->arena, Plan, 1);
    *plan = (Plan){.context = context,
                   .arena = &context->arena,
                   .physical = physical,
                   .settings = &request->settings};
    plan->given = given_resolve(context, request, sides);
    plan->is_given = bitset_make(plan->arena, 0);
    for (uint32_t side = 0; side < SIDE_COUNT; side++)
        plan->sides[side].side = &sides[side];

    Stage *const *stages = sides[SIDE_A].stages;
    const Stage *launched = stages[KIND_TASK] ? stages[KIND_TASK] : stages[KIND_MESH];
    if (stages[KIND_COMPUTE] || launched)
        plan_groups(plan, launched ? launched : stages[KIND_COMPUTE]);
    if (!stages[KIND_COMPUTE])
        plan_graphics(plan);
    for (uint32_t kind = 0; kind < RUNNABLE_KINDS; kind++)
        plan->workload.stages |= stages[kind] ? (VkShaderStageFlags)stage_bit((StageKind)kind) : 0;
    plan_descriptors(plan);
    plan->jitter = plan_add_resource(plan, (Resource){.size = 4}, (Meaning){.label = "a seed"});
    plan->jitter_binding = plan_bind_buffer(plan, plan->jitter, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
                                            plan->workload.stages);
    if (stages[KIND_COMPUTE] && wants_search(plan))
        plan_probe(plan);
    plan_features(plan);
    plan_check_limits(plan);
    plan_check_formats(plan);
    return plan;
}

/* The more inputs decide which way the code goes, the more combinations there are to try. */
uint32_t plan_round_count(const Plan *plan)
{
    uint32_t rounds = FEWEST_ROUNDS + ROUNDS_PER_TESTED * plan->tested.count;
    return plan->settings->rounds ? plan->settings->rounds : MIN(rounds, MOST_ROUNDS);
}

Program plan_program(const Plan *plan, uint32_t side, uint32_t variant)
{
    Program program = {0};
    memcpy(program.write_masks, plan->sides[side].write_masks, sizeof program.write_masks);
    for (uint32_t kind = 0; kind < RUNNABLE_KINDS; kind++) {
        const Stage *stage = plan_stage(plan, side, (StageKind)kind);
        if (!stage)
            continue;
        program.stages[program.stage_count++] =
            (ProgramStage){.stage = stage_bit(stage->kind),
                           .flags = stage_needs_full_subgroups(stage)
                                        ? VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT
                                        : 0,
                           .code = binary_write(stage->m),
                           .entry_name = ir_view_entry_point(stage->m, stage->entry_point).name,
                           .specialization = plan_specialization(plan, stage, variant)};
    }
    return program;
}
