/* The features that a plan takes: for its shaders' declarations, for what their instructions do
 * that no capability covers, and for the way that they are run. */
#include "ir/ir.h"
#include "jobs/verify/plan/plan.h"

typedef struct Needs {
    Plan *plan;
    const char *who;
    const Stage *stage;
    const Module *m;
} Needs;

static bool wish(Plan *plan, const char *feature)
{
    return features_take(&plan->physical->offered, feature, &plan->features);
}

static void need(const Needs *n, const char *feature)
{
    if (!wish(n->plan, feature))
        physical_refuse(n->plan->physical, n->who, "the feature %s", feature);
}

static void need_declared(const Needs *n)
{
    const Physical *physical = n->plan->physical;
    ir_foreach(n->m, SECTION_CAPABILITIES, id) {
        uint32_t capability = OPERAND_OR_ZERO(n->m, id, CapabilityOperands, capability);
        if (!features_take_capability(&physical->offered, capability, &n->plan->features))
            physical_refuse(physical, n->who, "the capability %s",
                            grammar_enumerant_name(OPERAND_CAPABILITY, capability));
    }
    ir_foreach(n->m, SECTION_EXTENSIONS, id)
        features_take_extension(&physical->offered, ir_string_arg(ir_inst(n->m, id), 0),
                                &n->plan->features);
    if (n->stage->layout_flags & SPK_UNIFORM_BUFFER_STANDARD_LAYOUT)
        need(n, "uniformBufferStandardLayout");
    if (n->stage->layout_flags & SPK_SCALAR_BLOCK_LAYOUT)
        need(n, "scalarBlockLayout");
    if (n->stage->layout_flags & SPK_WORKGROUP_SCALAR_BLOCK_LAYOUT)
        need(n, "workgroupMemoryExplicitLayoutScalarBlockLayout");
    if (ir_has_capability(n->m, CapabilityVulkanMemoryModel))
        wish(n->plan, "vulkanMemoryModelDeviceScope"); /* or other modules would lose that scope */
    if (ir_has_capability(n->m, CapabilityCooperativeMatrixKHR))
        wish(n->plan, "cooperativeMatrixRobustBufferAccess");
    if (stage_needs_full_subgroups(n->stage))
        need(n, "computeFullSubgroups");
    if (ir_has_capability(n->m, CapabilityFloat16) && n->plan->settings->tolerance > 0)
        wish(n->plan, "shaderInt16"); /* for READING_JITTERED */
}

/* Some devices have one switch for several widths of float. */
static void check_independence(const Needs *n, VkShaderFloatControlsIndependence independence,
                               uint32_t one_mode, uint32_t other_mode)
{
    uint32_t widths[2] = {0};
    ir_foreach(n->m, SECTION_EXECUTION_MODES, id) {
        const ModeOperands *it = ir_as_mode(n->m, id);
        if (it->function == n->stage->function && (it->mode == one_mode || it->mode == other_mode))
            widths[it->mode == other_mode] |= it->values[0];
    }
    uint32_t tied = independence == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE ? 16 | 32 | 64
                    : independence == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_32_BIT_ONLY ? 16 | 64
                                                                                        : 0;
    if (widths[0] & tied && widths[1] & tied)
        physical_refuse(n->plan->physical, n->who, "%s and %s for different widths",
                        grammar_enumerant_name(OPERAND_EXECUTION_MODE, one_mode),
                        grammar_enumerant_name(OPERAND_EXECUTION_MODE, other_mode));
}

static void need_modes(const Needs *n)
{
    const Physical *physical = n->plan->physical;
    ir_foreach(n->m, SECTION_EXECUTION_MODES, id) {
        uint32_t mode = ir_as_mode(n->m, id)->mode;
        uint32_t width = OPERAND_OR_ZERO(n->m, id, ModeOperands, values);
        const char *name = grammar_enumerant_name(OPERAND_EXECUTION_MODE, mode);
        if (mode == ExecutionModeMaximallyReconvergesKHR)
            need(n, "shaderMaximalReconvergence");
        else if (mode == ExecutionModeSubgroupUniformControlFlowKHR)
            need(n, "shaderSubgroupUniformControlFlow");
        else if (mode == ExecutionModeEarlyAndLateFragmentTestsAMD)
            need(n, "shaderEarlyAndLateFragmentTests");
        else if (mode >= ExecutionModeDenormPreserve && mode <= ExecutionModeRoundingModeRTZ &&
                 !wish(n->plan, arena_printf(n->plan->arena, "shader%sFloat%u", name, width)))
            physical_refuse(physical, n->who, "the float mode %s for %u bits", name, width);
    }
    const VkPhysicalDeviceVulkan12Properties *floats = &physical->properties.vulkan12;
    check_independence(n, floats->denormBehaviorIndependence, ExecutionModeDenormPreserve,
                       ExecutionModeDenormFlushToZero);
    check_independence(n, floats->roundingModeIndependence, ExecutionModeRoundingModeRTE,
                       ExecutionModeRoundingModeRTZ);
}

static bool is_read_only(const Module *m, const Descriptor *descriptor)
{
    if (ir_has_decoration(m, descriptor->variable, DecorationNonWritable))
        return true;
    const Inst *block = ir_inst(m, descriptor->type);
    if (block->op != OpTypeStruct)
        return false;
    for (uint32_t i = 0; i < block->count; i++)
        if (!ir_find_decoration(m, descriptor->type, i, DecorationNonWritable))
            return false;
    return true;
}

static void need_stores(const Needs *n)
{
    if (n->stage->kind == KIND_FRAGMENT)
        need(n, "fragmentStoresAndAtomics");
    else if (n->stage->kind <= KIND_GEOMETRY)
        need(n, "vertexPipelineStoresAndAtomics");
}

static void need_variable(const Needs *n, Id variable)
{
    /* Compilers leave out the capabilities for these. */
    static const char *const indexing[DESCRIPTOR_OTHER + 1] = {
        [DESCRIPTOR_SAMPLER] = "shaderSampledImageArrayDynamicIndexing",
        [DESCRIPTOR_COMBINED_IMAGE_SAMPLER] = "shaderSampledImageArrayDynamicIndexing",
        [DESCRIPTOR_SAMPLED_IMAGE] = "shaderSampledImageArrayDynamicIndexing",
        [DESCRIPTOR_STORAGE_IMAGE] = "shaderStorageImageArrayDynamicIndexing",
        [DESCRIPTOR_UNIFORM_BUFFER] = "shaderUniformBufferArrayDynamicIndexing",
        [DESCRIPTOR_STORAGE_BUFFER] = "shaderStorageBufferArrayDynamicIndexing"};
    const Module *m = n->m;
    if (ir_storage_of(m, variable) == StorageClassWorkgroup && ir_initializer(m, variable))
        need(n, "shaderZeroInitializeWorkgroupMemory");
    Descriptor descriptor;
    if (!descriptor_view(m, variable, &descriptor))
        return;
    DescriptorKind kind = descriptor.kind;
    if (descriptor.count != 1 && indexing[kind])
        wish(n->plan, indexing[kind]);
    if (kind == DESCRIPTOR_ACCELERATION_STRUCTURE)
        need(n, "accelerationStructure");
    if (descriptor.image.dim == DimCube && descriptor.image.arrayed)
        need(n, "imageCubeArray");
    if ((kind == DESCRIPTOR_STORAGE_BUFFER || kind == DESCRIPTOR_STORAGE_IMAGE ||
         kind == DESCRIPTOR_STORAGE_TEXEL_BUFFER) &&
        !is_read_only(m, &descriptor))
        need_stores(n);
}

static void need_atomic(const Needs *n, const Inst *inst)
{
    const Module *m = n->m;
    Id type = inst->type ? inst->type : ir_type_of(m, inst->args[inst->count - 1]);
    uint32_t width = ir_scalar_width(m, type), storage = ir_storage_of(m, as_atomic(inst)->pointer);
    const char *memory =
        storage == StorageClassImage ? "Image"
        : storage == StorageClassWorkgroup || storage == StorageClassTaskPayloadWorkgroupEXT
            ? "Shared"
            : "Buffer";
    const char *operation = inst->op == OpAtomicFAddEXT                                  ? "Add"
                            : inst->op == OpAtomicFMinEXT || inst->op == OpAtomicFMaxEXT ? "MinMax"
                                                                                         : "s";
    if (ir_op(m, type) == OpTypeFloat)
        need(n, arena_printf(n->plan->arena, "shader%sFloat%uAtomic%s", memory, width, operation));
    else if (width == 64)
        need(n, arena_printf(n->plan->arena, "shader%sInt64Atomics", memory));
}

static void need_subgroups(const Needs *n, const char *what)
{
    const Physical *physical = n->plan->physical;
    if (!(physical->properties.vulkan11.subgroupSupportedStages &
          (VkShaderStageFlags)stage_bit(n->stage->kind)))
        physical_refuse(physical, n->who, "%s in a %s shader", what, stage_name(n->stage->kind));
}

static bool is_extended_type(const Module *m, Id type)
{
    uint32_t width = ir_scalar_width(m, type);
    return width == 8 || width == 16 || (width == 64 && !ir_is_ieee_float(m, type));
}

static void need_group_operation(const Needs *n, const Inst *inst)
{
    const Module *m = n->m;
    bool is_quad =
        inst->op == OpGroupNonUniformQuadBroadcast || inst->op == OpGroupNonUniformQuadSwap;
    if (is_extended_type(m, inst->type) ||
        (inst->op == OpGroupNonUniformAllEqual &&
         is_extended_type(m, ir_type_of(m, as_group(inst)->value))))
        need(n, "shaderSubgroupExtendedTypes");
    if ((inst->op == OpGroupNonUniformBroadcast || inst->op == OpGroupNonUniformQuadBroadcast) &&
        !op_is_constant(ir_op(m, as_group(inst)->lane)))
        need(n, "subgroupBroadcastDynamicId");
    if (is_quad && n->stage->kind < KIND_FRAGMENT &&
        !n->plan->physical->properties.vulkan11.subgroupQuadOperationsInAllStages)
        physical_refuse(n->plan->physical, n->who, "quad operations in a %s shader",
                        stage_name(n->stage->kind));
}

/* Which arg of an image instruction is its mask of operands, unless it gathers; or zero. */
static uint32_t image_operands_place(uint32_t op)
{
    switch (op) {
    case OpImageSampleImplicitLod:
    case OpImageSampleExplicitLod:
    case OpImageSampleProjImplicitLod:
    case OpImageSampleProjExplicitLod:
    case OpImageFetch:
    case OpImageRead:
    case OpImageSparseSampleImplicitLod:
    case OpImageSparseSampleExplicitLod:
    case OpImageSparseFetch:
    case OpImageSparseRead: return 2;
    case OpImageSampleDrefImplicitLod:
    case OpImageSampleDrefExplicitLod:
    case OpImageSampleProjDrefImplicitLod:
    case OpImageSampleProjDrefExplicitLod:
    case OpImageSparseSampleDrefImplicitLod:
    case OpImageSparseSampleDrefExplicitLod: return 3;
    default: return 0;
    }
}

/* A driver is given the whole module, so what another entry point does counts too. */
static void need_instruction(const Needs *n, Id id)
{
    const Module *m = n->m;
    const Inst *inst = ir_inst(m, id);
    uint32_t kind = grammar_instruction(inst->op)->instruction_class;
    uint64_t scope;
    switch (inst->op) {
    case OpTerminateInvocation: need(n, "shaderTerminateInvocation"); break;
    case OpExtInstWithForwardRefsKHR: need(n, "shaderRelaxedExtendedInstruction"); break;
    case OpReadClockKHR:
        need(n, ir_const_bits(m, as_group(inst)->scope, &scope) && scope == ScopeDevice
                    ? "shaderDeviceClock"
                    : "shaderSubgroupClock");
        break;
    case OpFmaKHR:
        need(n, arena_printf(n->plan->arena, "shaderFmaFloat%u", ir_scalar_width(m, inst->type)));
        break;
    case OpGroupNonUniformRotateKHR:
        if (inst->count > 3)
            need(n, "shaderSubgroupRotateClustered");
        need_group_operation(n, inst);
        break;
    case OpBitCount:
    case OpBitReverse:
    case OpBitFieldInsert:
    case OpBitFieldSExtract:
    case OpBitFieldUExtract:
        if (ir_scalar_width(m, ir_type_of(m, as_unary(inst)->value)) != 32)
            need(n, "maintenance9");
        break;
    case OpStore:
        if (ir_storage_of(m, as_store(inst)->pointer) == StorageClassPhysicalStorageBuffer)
            need_stores(n);
        break;
    default:
        if (kind == CLASS_ATOMIC)
            need_atomic(n, inst);
        else if (kind == CLASS_NON_UNIFORM)
            need_group_operation(n, inst);
        else if (image_operands_place(inst->op) &&
                 ir_arg(m, id, image_operands_place(inst->op)) & ImageOperandsOffsetMask)
            need(n, "maintenance8");
    }
}

static void check_subgroup_stage(const Needs *n)
{
    const Module *m = n->m;
    if (n->stage->kind == KIND_COMPUTE)
        return;
    IdVec functions = functions_of_entry_point(m, n->stage->entry_point, n->plan->arena);
    vec_foreach(const Id, function, &functions)
        ir_foreach(m, *function, block)
            ir_foreach(m, block, id)
                if (grammar_instruction(ir_op(m, id))->instruction_class == CLASS_NON_UNIFORM)
                    need_subgroups(n, "subgroup operations");
}

static void need_stage(const Needs *n)
{
    static const char *const by_kind[RUNNABLE_KINDS] = {[KIND_CONTROL] = "tessellationShader",
                                                        [KIND_EVALUATION] = "tessellationShader",
                                                        [KIND_GEOMETRY] = "geometryShader",
                                                        [KIND_TASK] = "taskShader",
                                                        [KIND_MESH] = "meshShader"};
    const Module *m = n->m;
    if (by_kind[n->stage->kind])
        need(n, by_kind[n->stage->kind]);
    if (stage_find_built_in(n->stage, &n->stage->outputs, BuiltInPrimitiveShadingRateKHR))
        need(n, n->stage->kind == KIND_MESH ? "primitiveFragmentShadingRateMeshShader"
                                            : "primitiveFragmentShadingRate");
    need_declared(n);
    need_modes(n);
    ir_foreach(m, SECTION_GLOBALS, id) {
        if (op_is_variable(ir_op(m, id)))
            need_variable(n, id);
        else
            need_instruction(n, id);
    }
    ir_foreach_function(m, function)
        ir_foreach(m, function, block)
            ir_foreach(m, block, id)
                need_instruction(n, id);
    check_subgroup_stage(n);
    plan_check_matrices(n->plan, n->who, n->stage);
}

/* Without maintenance5, the last stage before points are drawn has to give their size. */
static void need_point_size(const Needs *n, const Side *side)
{
    static const char point_sizes[] = "shaderTessellationAndGeometryPointSize";
    const Stage *last = side_stage_before(side, KIND_TASK);
    if (!last || last->is_supplied || stage_find_built_in(last, &last->outputs, BuiltInPointSize))
        return;
    const Stage *control = side->stages[KIND_CONTROL];
    bool makes_points =
        last->kind == KIND_VERTEX ? n->plan->workload.topology == VK_PRIMITIVE_TOPOLOGY_POINT_LIST
        : last->kind == KIND_GEOMETRY ? stage_has_mode(last, ExecutionModeOutputPoints)
                                      : stage_has_mode(last, ExecutionModePointMode) ||
                                            stage_has_mode(control, ExecutionModePointMode);
    if (!makes_points || wish(n->plan, "maintenance5"))
        return;
    /* A later stage is held to that only on a device that lets it give one. */
    if (last->kind == KIND_VERTEX || features_have(&n->plan->features, point_sizes))
        need(n, "maintenance5");
    n->plan->unwanted_feature = point_sizes;
}

static void need_draw(const Needs *n, const PlanSide *side)
{
    const Workload *workload = &n->plan->workload;
    if (!n->plan->physical->can_draw)
        physical_refuse(n->plan->physical, n->who, "a queue that draws");
    if (workload->clamps_depth)
        need(n, "depthClamp");
    if (workload->viewports > 1)
        need(n, "multiViewport");
    for (uint32_t i = 1; i < attachment_count(workload->colors); i++)
        if (side->write_masks[i] != side->write_masks[0])
            need(n, "independentBlend");
    need_point_size(n, side->side);
}

void plan_features(Plan *plan)
{
    /* Seeded indices stray out of bounds, and pipelines outlive their layouts. */
    static const char *const own[] = {"robustBufferAccess", "robustBufferAccess2",
                                      "robustImageAccess", "robustImageAccess2", "maintenance4"};
    for (size_t i = 0; i < COUNT_OF(own); i++)
        wish(plan, own[i]);
    features_take_all_of(&plan->physical->offered, "VK_KHR_portability_subset", &plan->features);
    for (uint32_t side = 0; side < SIDE_COUNT; side++) {
        Needs needs = {.plan = plan, .who = plan->sides[side].side->name};
        for (uint32_t kind = 0; kind < RUNNABLE_KINDS; kind++) {
            needs.stage = plan_stage(plan, side, (StageKind)kind);
            if (needs.stage) {
                needs.m = needs.stage->m;
                need_stage(&needs);
            }
        }
        if (plan->workload.launch != LAUNCH_COMPUTE)
            need_draw(&needs, &plan->sides[side]);
    }
}
