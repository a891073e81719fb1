/* Holding a plan to the numbers that a device publishes. Drivers do not check them. */
#include "analysis/layout.h"
#include "ir/ir.h"
#include "jobs/verify/plan/plan.h"

typedef struct Check {
    const Plan *plan;
    const Properties *properties;
    const char *who;
} Check;

static void check_most(const Check *c, uint64_t count, const char *what, uint32_t most,
                       const char *limit)
{
    if (count > most)
        physical_refuse(c->plan->physical, c->who, "%llu %s (%s is %u)", (unsigned long long)count,
                        what, limit, most);
}

/* `limit` is a member of one of the structures in Properties. */
#define CHECK(c, count, what, structure, limit)                                                    \
    check_most(c, count, what, (c)->properties->structure.limit, #limit)

/* With no padding, which is the least that a driver can make of it. The result saturates. */
static uint64_t packed_size(const Module *m, Id type, IndexMap *known)
{
    if (ir_is_scalar_type(m, type))
        return ir_op(m, type) == OpTypeBool ? sizeof(VkBool32) : ir_scalar_width(m, type) / 8;
    if (!map_get(known, type)) {
        uint64_t size = 0, length = type_default_length(m, type);
        if (ir_op(m, type) == OpTypeStruct)
            for (uint32_t i = 0; i < length; i++)
                size += packed_size(m, ir_element_type(m, type, i), known);
        else if (length)
            size = length * packed_size(m, ir_element_type(m, type, 0), known);
        map_set(known, type, (uint32_t)MIN(size, UINT32_MAX - 1) + 1);
    }
    return map_get(known, type) - 1;
}

/* Of the variables that the stage uses. Blocks lie over each other. */
static uint64_t memory_size(const Stage *stage, uint32_t storage)
{
    const Module *m = stage->m;
    IndexMap known = ir_map(m, m->arena);
    uint64_t blocks = 0, others = 0;
    ir_foreach(m, SECTION_GLOBALS, id) {
        if (!op_is_variable(ir_op(m, id)) || ir_storage_of(m, id) != storage ||
            !flow_marks(&stage->access, id, IR_NO_MEMBER))
            continue;
        Id type = variable_data_type(m, id);
        if (ir_has_decoration(m, type, DecorationBlock))
            blocks = MAX(blocks, layout_size(m, type, (MemberLayout){0}));
        else
            others += packed_size(m, type, &known);
    }
    return blocks + others;
}

static uint64_t volume(const uint32_t sides[3])
{
    return MIN((uint64_t)sides[0] * sides[1], UINT32_MAX) * sides[2];
}

static void check_workgroup(const Check *c, const Stage *stage)
{
    static const char wide[] = "invocations along one axis of a workgroup",
                      many[] = "invocations in a workgroup", shared[] = "bytes of shared memory";
    WorkgroupSize workgroup;
    workgroup_size(stage->m, stage->entry_point, &workgroup);
    const uint32_t *size = workgroup.size;
    uint64_t bytes = memory_size(stage, StorageClassWorkgroup);
    uint64_t payload = memory_size(stage, StorageClassTaskPayloadWorkgroupEXT);
    if (stage->kind == KIND_COMPUTE) {
        CHECK(c, volume(size), many, limits, maxComputeWorkGroupInvocations);
        CHECK(c, size[0], wide, limits, maxComputeWorkGroupSize[0]);
        CHECK(c, size[1], wide, limits, maxComputeWorkGroupSize[1]);
        CHECK(c, size[2], wide, limits, maxComputeWorkGroupSize[2]);
        CHECK(c, bytes, shared, limits, maxComputeSharedMemorySize);
    } else if (stage->kind == KIND_TASK) {
        CHECK(c, volume(size), many, mesh, maxTaskWorkGroupInvocations);
        CHECK(c, bytes, shared, mesh, maxTaskSharedMemorySize);
        CHECK(c, payload, "bytes of payload", mesh, maxTaskPayloadSize);
        CHECK(c, bytes + payload, "bytes of payload and shared memory", mesh,
              maxTaskPayloadAndSharedMemorySize);
    } else {
        CHECK(c, volume(size), many, mesh, maxMeshWorkGroupInvocations);
        CHECK(c, bytes, shared, mesh, maxMeshSharedMemorySize);
        CHECK(c, bytes + payload, "bytes of payload and shared memory", mesh,
              maxMeshPayloadAndSharedMemorySize);
    }
}

/* Up to the last component that has a location. */
static uint64_t component_count(const SlotVec *slots, bool of_patch)
{
    uint64_t count = 0;
    vec_foreach(const InterfaceSlot, slot, slots)
        if (slot->location != INTERFACE_NONE && !(slot->flags & SLOT_PATCH) == !of_patch)
            count = MAX(count, (uint64_t)slot->location * LOCATION_COMPONENTS + slot->component +
                                   slot->component_count);
    return count;
}

static uint32_t built_in_length(const Stage *stage, uint32_t built_in)
{
    const InterfaceSlot *slot = stage_find_built_in(stage, &stage->outputs, built_in);
    return slot ? type_default_length(stage->m, slot->type) : 0;
}

static void check_interface(const Check *c, const Stage *stage)
{
    static const char in[] = "components of input", out[] = "components of output";
    uint64_t inputs = component_count(&stage->inputs, false);
    uint64_t outputs = component_count(&stage->outputs, false);
    uint32_t vertices = stage_mode_value(stage, ExecutionModeOutputVertices);
    uint32_t clips = built_in_length(stage, BuiltInClipDistance);
    uint32_t culls = built_in_length(stage, BuiltInCullDistance);
    CHECK(c, clips, "clip distances", limits, maxClipDistances);
    CHECK(c, culls, "cull distances", limits, maxCullDistances);
    CHECK(c, (uint64_t)clips + culls, "clip and cull distances", limits,
          maxCombinedClipAndCullDistances);
    switch (stage->kind) {
    case KIND_VERTEX:
        CHECK(c, (inputs + LOCATION_COMPONENTS - 1) / LOCATION_COMPONENTS, "vertex attributes",
              limits, maxVertexInputAttributes);
        CHECK(c, outputs, out, limits, maxVertexOutputComponents);
        break;
    case KIND_CONTROL:
        CHECK(c, vertices, "vertices in a patch", limits, maxTessellationPatchSize);
        CHECK(c, inputs, in, limits, maxTessellationControlPerVertexInputComponents);
        CHECK(c, outputs, out, limits, maxTessellationControlPerVertexOutputComponents);
        break;
    case KIND_EVALUATION:
        CHECK(c, inputs, in, limits, maxTessellationEvaluationInputComponents);
        CHECK(c, outputs, out, limits, maxTessellationEvaluationOutputComponents);
        break;
    case KIND_GEOMETRY:
        CHECK(c, stage_mode_value(stage, ExecutionModeInvocations), "invocations", limits,
              maxGeometryShaderInvocations);
        CHECK(c, vertices, "vertices of output", limits, maxGeometryOutputVertices);
        CHECK(c, inputs, in, limits, maxGeometryInputComponents);
        CHECK(c, outputs, out, limits, maxGeometryOutputComponents);
        break;
    case KIND_MESH:
        CHECK(c, vertices, "vertices of output", mesh, maxMeshOutputVertices);
        CHECK(c, stage_mode_value(stage, ExecutionModeOutputPrimitivesEXT), "primitives of output",
              mesh, maxMeshOutputPrimitives);
        CHECK(c, outputs, out, mesh, maxMeshOutputComponents);
        break;
    case KIND_FRAGMENT: CHECK(c, inputs, in, limits, maxFragmentInputComponents); break;
    default: break;
    }
}

/* One kind of descriptor as the limits count it. `types` has a bit for each VkDescriptorType. */
typedef struct Quota {
    const char *what;
    uint32_t types;
    size_t stage_offset, set_offset;
    const char *stage_limit, *set_limit;
} Quota;

#define BIT(type) (1u << (type))
#define QUOTA(what, types, Kind)                                                                   \
    {                                                                                              \
        what, types, offsetof(VkPhysicalDeviceLimits, maxPerStageDescriptor##Kind),                \
            offsetof(VkPhysicalDeviceLimits, maxDescriptorSet##Kind),                              \
            "maxPerStageDescriptor" #Kind, "maxDescriptorSet" #Kind                                \
    }

static const Quota quotas[] = {
    QUOTA("samplers",
          BIT(VK_DESCRIPTOR_TYPE_SAMPLER) | BIT(VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER),
          Samplers),
    QUOTA("uniform buffers", BIT(VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER), UniformBuffers),
    QUOTA("storage buffers", BIT(VK_DESCRIPTOR_TYPE_STORAGE_BUFFER), StorageBuffers),
    QUOTA("sampled images",
          BIT(VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER) | BIT(VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE) |
              BIT(VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER),
          SampledImages),
    QUOTA("storage images",
          BIT(VK_DESCRIPTOR_TYPE_STORAGE_IMAGE) | BIT(VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER),
          StorageImages),
    QUOTA("input attachments", BIT(VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT), InputAttachments)};

/* Acceleration structures have a type too large for a bit, and are asked for with none. */
static uint64_t count_descriptors(const Workload *workload, uint32_t types,
                                  VkShaderStageFlags stages)
{
    uint64_t count = 0;
    vec_foreach(const Binding, binding, &workload->bindings) {
        bool is_scene = binding->type == VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
        if (binding->stages & stages && (is_scene ? !types : types >> binding->type & 1))
            count += binding->count;
    }
    return count;
}

static uint64_t most_in_a_stage(const Workload *workload, uint32_t types)
{
    uint64_t most = 0;
    for (uint32_t kind = 0; kind < RUNNABLE_KINDS; kind++)
        most = MAX(most, count_descriptors(workload, types, stage_bit((StageKind)kind)));
    return most;
}

static uint32_t limit_at(const Check *c, size_t offset)
{
    uint32_t most;
    memcpy(&most, (const char *)&c->properties->limits + offset, sizeof most);
    return most;
}

/* Spare descriptors are given up before the shaders are. */
static void check_quota(const Check *c, Workload *workload, const Quota *quota)
{
    uint32_t in_stage = limit_at(c, quota->stage_offset), in_set = limit_at(c, quota->set_offset);
    if (most_in_a_stage(workload, quota->types) > in_stage ||
        count_descriptors(workload, quota->types, workload->stages) > in_set) {
        vec_foreach(Binding, binding, &workload->bindings) {
            binding->count -= binding->spare_count;
            binding->spare_count = 0;
        }
    }
    check_most(c, most_in_a_stage(workload, quota->types), quota->what, in_stage,
               quota->stage_limit);
    check_most(c, count_descriptors(workload, quota->types, workload->stages), quota->what, in_set,
               quota->set_limit);
}

static void check_resources(const Check *c, Workload *workload)
{
    for (size_t i = 0; i < COUNT_OF(quotas); i++)
        check_quota(c, workload, &quotas[i]);
    CHECK(c,
          most_in_a_stage(workload, ~BIT(VK_DESCRIPTOR_TYPE_SAMPLER)) +
              attachment_count(workload->colors),
          "resources", limits, maxPerStageResources);
    CHECK(c, most_in_a_stage(workload, 0), "acceleration structures", scenes,
          maxPerStageDescriptorAccelerationStructures);
    if (workload->push_constants)
        CHECK(c, workload->push_constants->size, "bytes of push constants", limits,
              maxPushConstantsSize);
}

static void check_launch(const Check *c, const Workload *workload)
{
    const Side *side = c->plan->sides[SIDE_A].side;
    if (side->stages[KIND_TASK])
        CHECK(c, volume(workload->groups), "workgroups", mesh, maxTaskWorkGroupTotalCount);
    else if (side->stages[KIND_MESH])
        CHECK(c, volume(workload->groups), "workgroups", mesh, maxMeshWorkGroupTotalCount);
    CHECK(c, workload->attributes.count, "vertex buffers", limits, maxVertexInputBindings);
    CHECK(c, attachment_count(workload->colors), "colour outputs", limits, maxColorAttachments);
    for (uint32_t i = 0; i < MAX_STREAMS; i++)
        if (workload->streams[i])
            CHECK(c, i + 1, "transform feedback buffers", feedback, maxTransformFeedbackBuffers);
}

void plan_check_limits(Plan *plan)
{
    Check check = {plan, &plan->physical->properties, NULL};
    for (uint32_t side = 0; side < SIDE_COUNT; side++) {
        check.who = plan->sides[side].side->name;
        for (uint32_t kind = 0; kind < RUNNABLE_KINDS; kind++) {
            const Stage *stage = plan_stage(plan, side, (StageKind)kind);
            if (!stage || stage->is_supplied)
                continue;
            if (stage_has_workgroups(stage))
                check_workgroup(&check, stage);
            check_interface(&check, stage);
        }
    }
    check.who = "the comparison";
    check_resources(&check, &plan->workload);
    check_launch(&check, &plan->workload);
}
