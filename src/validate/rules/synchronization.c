/* Scopes, memory semantics, atomics and barriers. */
#include "validate/rules/rules.h"

enum {
    ACQUIRES = MemorySemanticsAcquireMask | MemorySemanticsAcquireReleaseMask,
    RELEASES = MemorySemanticsReleaseMask | MemorySemanticsAcquireReleaseMask,
    ORDERS = ACQUIRES | RELEASES | MemorySemanticsSequentiallyConsistentMask,
    VULKAN_STORAGE = MemorySemanticsUniformMemoryMask | MemorySemanticsWorkgroupMemoryMask |
                     MemorySemanticsImageMemoryMask | MemorySemanticsOutputMemoryMask,
    OF_VULKAN_MODEL = MemorySemanticsOutputMemoryMask | MemorySemanticsMakeAvailableMask |
                      MemorySemanticsMakeVisibleMask | MemorySemanticsVolatileMask
};

/* The value of a scope or of memory semantics; false if it is not known. */
static bool read_constant(Validator *v, uint32_t index, uint32_t *value)
{
    uint64_t bits;
    /* Raw HLSL passes them as arguments. */
    if (v->rules->before_legalization && !is_strict(v) &&
        ir_function_of(v->m, v->inst->args[index]))
        return expect_arg(v, index, INT32), false;
    if (!expect_arg(v, index, INT32 | (has_capability(v, CapabilityShader) ? CONSTANT : 0)))
        return false;
    if (ir_const_bits(v->m, v->inst->args[index], &bits)) {
        *value = (uint32_t)bits;
        return true;
    }
    require(v,
            !has_capability(v, CapabilityShader) ||
                has_capability(v, CapabilityCooperativeMatrixKHR) ||
                has_capability(v, CapabilityCooperativeMatrixNV),
            "a scope or memory semantics cannot be a specialization constant");
    return false;
}

bool read_scope(Validator *v, uint32_t index, uint32_t *scope)
{
    return read_constant(v, index, scope) &&
           require(v, grammar_enumerant(OPERAND_SCOPE, *scope), "%u is not a scope", *scope);
}

void check_execution_scope(Validator *v, uint32_t index)
{
    uint32_t scope;
    if (!read_scope(v, index, &scope))
        return;
    bool limited = scope == ScopeSubgroup || scope == ScopeWorkgroup;
    if (grammar_instruction(v->inst->op)->instruction_class == CLASS_NON_UNIFORM) {
        vulkan_require(v, scope == ScopeSubgroup, "the scope must be Subgroup" VUID("None-04642"));
        require(v, limited, "the scope must be Subgroup or Workgroup");
    }
    if (!v->rules->vulkan)
        return;
    require(v, limited, "the execution scope must be Subgroup or Workgroup" VUID("None-04636"));
    if (scope == ScopeWorkgroup)
        restrict_stages(
            v, STAGES_WORKGROUP | STAGE_CONTROL,
            "the execution scope Workgroup needs a stage with workgroups" VUID("None-04637"));
}

void check_memory_scope(Validator *v, uint32_t index)
{
    uint32_t scope;
    if (!read_scope(v, index, &scope))
        return;
    if (scope == ScopeQueueFamily)
        need_capability(v, CapabilityVulkanMemoryModel, "the scope QueueFamily");
    if (scope == ScopeDevice && has_capability(v, CapabilityVulkanMemoryModel))
        need_capability(v, CapabilityVulkanMemoryModelDeviceScope, "the scope Device");
    if (!v->rules->vulkan)
        return;
    require(v, scope != ScopeCrossDevice,
            "the memory scope cannot be CrossDevice" VUID("None-04638"));
    if (scope == ScopeSubgroup && v->m->context->target->api_version == VERSION(1, 0))
        require(
            v,
            has_capability(v, CapabilitySubgroupBallotKHR) ||
                has_capability(v, CapabilitySubgroupVoteKHR),
            "the memory scope Subgroup needs a subgroup capability" VUID("SubgroupVoteKHR-07951"));
    if (scope == ScopeShaderCallKHR)
        restrict_stages(v, STAGES_RAY,
                        "the scope ShaderCallKHR is for ray tracing" VUID("None-04640"));
    if (scope != ScopeWorkgroup)
        return;
    restrict_stages(v, STAGES_WORKGROUP | STAGE_CONTROL,
                    "the memory scope Workgroup needs a stage with workgroups" VUID("None-07321"));
    if (v->rules->memory_model == MemoryModelGLSL450)
        forbid_entries(
            v, STAGE_CONTROL,
            "in tessellation the memory scope Workgroup needs the Vulkan memory model" VUID(
                "ExecutionModel-07320"));
}

static void check_vulkan_semantics(Validator *v, uint32_t bits)
{
    require(v, !(bits & MemorySemanticsSequentiallyConsistentMask),
            "SequentiallyConsistent is not allowed" VUID("MemorySemantics-10866"));
    require(v, bits & ORDERS || v->inst->op != OpMemoryBarrier,
            "a memory barrier needs a memory order" VUID("MemorySemantics-10869"));

    require(v, bits & ORDERS || !(bits & VULKAN_STORAGE),
            "a storage class needs a memory order" VUID("MemorySemantics-10871"));
}

static void check_order(Validator *v, uint32_t bits, uint32_t scope_index)
{
    uint32_t scope;
    require(v, bits & VULKAN_STORAGE, "a memory order needs a storage class%s",
            IF_VULKAN(v, "MemorySemantics-10870"));
    if (ir_const_index(v->m, v->inst->args[scope_index], &scope))
        require(v, scope != ScopeInvocation, "the scope Invocation cannot have a memory order%s",
                IF_VULKAN(v, "None-04641"));
}

/* Returns the bits, or zero if they are not known. */
static uint32_t check_semantics(Validator *v, uint32_t index, uint32_t scope_index)
{
    uint32_t bits, op = v->inst->op;
    if (!read_constant(v, index, &bits))
        return 0;
    uint32_t order = bits & ORDERS;
    require(v, !(order & (order - 1)), "there can be only one memory order");
    require(v,
            !(bits & MemorySemanticsSequentiallyConsistentMask) ||
                v->rules->memory_model != MemoryModelVulkan,
            "the Vulkan memory model does not have SequentiallyConsistent");
    if (bits & OF_VULKAN_MODEL)
        need_capability(v, CapabilityVulkanMemoryModel, "this memory semantics");
    if (bits & MemorySemanticsUniformMemoryMask)
        need_capability(v, CapabilityShader, "UniformMemory");
    require(v, !(bits & MemorySemanticsMakeAvailableMask) || bits & RELEASES,
            "MakeAvailable needs a release");
    require(v, !(bits & MemorySemanticsMakeVisibleMask) || bits & ACQUIRES,
            "MakeVisible needs an acquire");
    require(v,
            !(bits & MemorySemanticsVolatileMask) ||
                grammar_instruction(op)->instruction_class == CLASS_ATOMIC,
            "Volatile is for atomics");
    require(v, !(bits & ACQUIRES) || (op != OpAtomicStore && op != OpAtomicFlagClear),
            "a store cannot acquire");
    require(v, !(bits & RELEASES) || op != OpAtomicLoad, "a load cannot release");
    if (v->rules->vulkan)
        check_vulkan_semantics(v, bits);
    if (order && (v->rules->vulkan || v->rules->memory_model == MemoryModelVulkan))
        check_order(v, bits, scope_index);
    return bits;
}

static void check_atomic_storage(Validator *v, uint32_t storage_class)
{
    require(v,
            !v->rules->opencl || storage_class == StorageClassFunction ||
                storage_class == StorageClassWorkgroup ||
                storage_class == StorageClassCrossWorkgroup || storage_class == StorageClassGeneric,
            "OpenCL has no atomics in %s", storage_name(storage_class));
    switch (storage_class) {
    case StorageClassUniform:
    case StorageClassWorkgroup:
    case StorageClassImage:
    case StorageClassStorageBuffer:
    case StorageClassPhysicalStorageBuffer:
    case StorageClassTaskPayloadWorkgroupEXT:
    case StorageClassNodePayloadAMDX: return;
    case StorageClassFunction:
        if (v->rules->before_legalization)
            return;
        require(v, !has_capability(v, CapabilityShader),
                "a shader cannot have atomics in Function");
        return;
    case StorageClassCrossWorkgroup:
    case StorageClassGeneric:
    case StorageClassAtomicCounter: return;
    default:
        reject(v, "atomics cannot be in %s%s", storage_name(storage_class),
               IF_VULKAN(v, "None-04686"));
    }
}

static void check_atomic_type(Validator *v, Id type)
{
    static const uint32_t add[] = {CapabilityAtomicFloat16AddEXT, CapabilityAtomicFloat32AddEXT,
                                   CapabilityAtomicFloat64AddEXT};
    static const uint32_t bound[] = {CapabilityAtomicFloat16MinMaxEXT,
                                     CapabilityAtomicFloat32MinMaxEXT,
                                     CapabilityAtomicFloat64MinMaxEXT};
    uint32_t op = v->inst->op, width = v->facts[type].width;
    bool on_floats = op == OpAtomicFAddEXT || op == OpAtomicFMinEXT || op == OpAtomicFMaxEXT;
    bool moves = op == OpAtomicLoad || op == OpAtomicStore || op == OpAtomicExchange;
    if ((on_floats || moves) && fits(v, type, FLOAT_VECTOR | WIDTH_16) &&
        v->facts[type].lanes != 3) {
        need_capability(v, CapabilityAtomicFloat16VectorNV, "an atomic on a vector");
        return;
    }
    if (!require(v,
                 fits(v, type,
                      on_floats ? FLOAT
                      : moves   ? INT | FLOAT
                                : INT),
                 "this atomic cannot work on type %s", describe_type(v, type)))
        return;
    if (on_floats)
        need_capability(v, (op == OpAtomicFAddEXT ? add : bound)[width / 32], "this atomic");
    else if (width == 64 && has_trait(v, type, OF_INT))
        need_capability(v, CapabilityInt64Atomics, "a 64-bit atomic");
}

static void check_unequal_semantics(Validator *v, uint32_t equal)
{
    uint32_t unequal = check_semantics(v, 3, 1);
    require(v, !(unequal & RELEASES), "a failed comparison cannot release");
    vulkan_require(
        v, !(unequal & ACQUIRES) || equal & ACQUIRES,
        "a failed comparison cannot have the stronger order" VUID("UnequalMemorySemantics-10876"));
    require(v, !((equal ^ unequal) & MemorySemanticsVolatileMask),
            "both semantics or neither must be Volatile");
}

void check_atomic(Validator *v)
{
    const Inst *inst = v->inst;
    if (!expect_arg(v, 0, POINTER))
        return;
    Id pointee = ir_pointee_type(v->m, arg_type(v, 0));
    bool compares = inst->op == OpAtomicCompareExchange || inst->op == OpAtomicCompareExchangeWeak;
    check_atomic_storage(v, arg_storage(v, 0));
    check_memory_scope(v, 1);
    uint32_t semantics = check_semantics(v, 2, 1);
    if (compares)
        check_unequal_semantics(v, semantics);
    if (inst->op == OpAtomicFlagTestAndSet || inst->op == OpAtomicFlagClear) {
        require(v, fits(v, pointee, INT32), "a flag must be a 32-bit integer");
        if (inst->type)
            expect_result(v, BOOL);
        return;
    }
    Id type = inst->type ? inst->type : arg_type(v, 3);
    check_atomic_type(v, type);
    require(v, !pointee || pointee == type, "the pointer must point to type %s",
            describe_type(v, type));
    for (uint32_t i = compares ? 4 : 3; i < inst->count; i++)
        expect_arg_type(v, i, type);
}

void check_barrier(Validator *v)
{
    switch (v->inst->op) {
    case OpControlBarrier:
        if (!is_at_least(v, 3))
            restrict_stages(v, STAGES_WORKGROUP | STAGE_CONTROL | STAGE_KERNEL,
                            "before SPIR-V 1.3 a control barrier needs a stage with workgroups");
        /* fall through */
    case OpControlBarrierArriveEXT:
    case OpControlBarrierWaitEXT:
        check_execution_scope(v, 0);
        check_memory_scope(v, 1);
        check_semantics(v, 2, 1);
        break;
    case OpMemoryBarrier:
        check_memory_scope(v, 0);
        check_semantics(v, 1, 0);
        break;
    case OpNamedBarrierInitialize:
        require(v, ir_op(v->m, v->inst->type) == OpTypeNamedBarrier,
                "the result must be a named barrier");
        expect_arg(v, 0, INT32);
        break;
    case OpMemoryNamedBarrier:
        require(v, ir_op(v->m, arg_type(v, 0)) == OpTypeNamedBarrier,
                "the first operand must be a named barrier");
        check_memory_scope(v, 1);
        check_semantics(v, 2, 1);
        break;
    default: break;
    }
}
