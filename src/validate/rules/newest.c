/* Microscaling types, split barriers and the smallest of the newest extensions. */
#include "validate/rules/newest.h"

static const uint32_t capabilities[] = {
    CapabilityCooperativeMatrixKHR,
    CapabilityCooperativeMatrixNV,
    CapabilityCooperativeMatrixConversionsEXT,
    CapabilityCooperativeMatrixGetCoordinateEXT,
    CapabilityFloat4EXT,
    CapabilityFloat6EXT,
    CapabilityFloat8UnsignedE8M0EXT,
    CapabilityMXInt8EXT,
    CapabilityBitcastExtractEXT,
    CapabilitySplitBarrierEXT,
    CapabilityImageGatherLinearQCOM,
    CapabilityImageGatherExtendedModesQCOM,
    CapabilityBFloat16MulAddQCOM,
    CapabilitySubgroupSizeQCOM,
    CapabilityPredicatedIOINTEL,
    CapabilityRayTracingOpacityMicromapExecutionModeKHR,
};

/* The types that are or contain one of the microscaling formats. */
typedef struct Microscaling {
    BitSet any, below_a_byte;
    bool is_used;
} Microscaling;

uint32_t encoding_width(uint32_t encoding)
{
    switch (encoding) {
    case FPEncodingFloat4E2M1EXT: return 4;
    case FPEncodingFloat6E2M3EXT:
    case FPEncodingFloat6E3M2EXT: return 6;
    case FPEncodingFloat8E4M3EXT:
    case FPEncodingFloat8E5M2EXT:
    case FPEncodingFloat8UnsignedE8M0EXT:
    case FPEncodingMXInt8EXT: return 8;
    case FPEncodingBFloat16KHR: return 16;
    default: return 0;
    }
}

static void note_type(Validator *v, Microscaling *types)
{
    const Inst *inst = v->inst;
    bool any = inst->op == OpTypeFloat && inst->count > 1 &&
               inst->args[1] >= FPEncodingFloat6E2M3EXT && inst->args[1] <= FPEncodingMXInt8EXT;
    bool below_a_byte = any && inst->args[0] < 8;
    if (!has_trait(v, v->id, FORM_POINTER)) {
        ir_foreach_id(inst, part) {
            any |= bitset_has(&types->any, *part);
            below_a_byte |= bitset_has(&types->below_a_byte, *part);
        }
    }
    if (any)
        bitset_add(&types->any, v->id);
    if (below_a_byte)
        bitset_add(&types->below_a_byte, v->id);
    types->is_used |= any;
}

static bool takes_microscaling(const Validator *v)
{
    uint32_t op = v->inst->op;
    switch (grammar_instruction(op)->instruction_class) {
    case CLASS_RELATIONAL_AND_LOGICAL: return op == OpSelect;
    case CLASS_EXTENSION: return ir_ext_set(v->m, v->inst) != EXT_SET_GLSL;
    case CLASS_ARITHMETIC:
    case CLASS_DERIVATIVE:
    case CLASS_IMAGE:
    case CLASS_ATOMIC:
    case CLASS_GROUP:
    case CLASS_NON_UNIFORM: return v->rules->has_unknown_capability;
    default: return true;
    }
}

static void check_microscaling(Validator *v, const Microscaling *types)
{
    const Inst *inst = v->inst;
    if (op_is_variable(inst->op) &&
        bitset_has(&types->below_a_byte, variable_data_type(v->m, v->id)))
        require(v, inst->args[0] == StorageClassFunction || inst->args[0] == StorageClassPrivate,
                "a 4- or 6-bit float cannot be kept in %s", storage_name(inst->args[0]));
    bool gives = bitset_has(&types->any, inst->type), takes = false;
    ir_foreach_id(inst, ref)
        takes |= bitset_has(&types->any, type_of(v, *ref));
    if (!gives && !takes)
        return;
    require(v, takes_microscaling(v), "a microscaling type can only be moved and converted");
    vulkan_require(v, inst->op < OpConvertFToU || inst->op > OpConvertUToF,
                   "a microscaling type cannot be converted to or from an integer" VUID(
                       "OpConvertFToU-12465"));
    vulkan_require(v, inst->op != OpFConvert || !gives,
                   "nothing can be converted to a microscaling type" VUID("OpFConvert-12466"));
}

static void check_bitcast_extract(Validator *v, const Microscaling *types)
{
    if (!expect_shape(v, NUMBERS, NUMBERS | RESULT_LANES, INT))
        return;
    require(v, v->facts[v->inst->args[0]].width > v->facts[v->id].width,
            "the base must be wider than the result");
    vulkan_require(v, bitset_has(&types->below_a_byte, v->inst->type),
                   "the result must be of 4- or 6-bit floats" VUID("Result-12468"));
    vulkan_require(v, has_trait(v, v->inst->args[0], OF_INT),
                   "the base must be of integers" VUID("Base-12469"));
}

static void check_split_barrier(Validator *v)
{
    restrict_stages(
        v, STAGE_COMPUTE | STAGE_KERNEL,
        "split barriers are for compute shaders and kernels" VUID("SplitBarrierEXT-13552"));
    uint32_t order;
    if (!ir_const_index(v->m, v->inst->args[2], &order))
        return;
    order &= MemorySemanticsAcquireMask | MemorySemanticsReleaseMask |
             MemorySemanticsAcquireReleaseMask | MemorySemanticsSequentiallyConsistentMask;
    if (v->inst->op == OpControlBarrierArriveEXT)
        require(v, !order || order == MemorySemanticsReleaseMask, "an arrival can only release%s",
                IF_VULKAN(v, "MemorySemantics-13556"));
    else
        require(v, !order || order == MemorySemanticsAcquireMask, "a wait can only acquire%s",
                IF_VULKAN(v, "MemorySemantics-13557"));
}

static void check_gather_mode(Validator *v)
{
    uint32_t mode;
    if (expect_arg(v, 3, INT32) && ir_const_index(v->m, v->inst->args[3], &mode) &&
        require(v, grammar_enumerant(OPERAND_GATHER_MODES, mode), "%u is no gather mode", mode))
        need_capability(v,
                        mode == GatherModesGather4x1QCOM ? CapabilityImageGatherLinearQCOM
                                                         : CapabilityImageGatherExtendedModesQCOM,
                        grammar_enumerant_name(OPERAND_GATHER_MODES, mode));
}

static void check_bfloat_product(Validator *v)
{
    if (!expect_shape(v, FLOAT32, FLOAT | WIDTH_16, FLOAT | FIRST_TYPE, SAME))
        return;
    require(v, ir_is_encoded_float(v->m, arg_type(v, 0)), "the factors must be bfloat16");
}

static void check_predicated_access(Validator *v)
{
    const Inst *inst = v->inst;
    bool loads = inst->op == OpPredicatedLoadINTEL;
    if (!(loads ? expect_shape(v, NUMBERS, POINTER, BOOL, SAME)
                : expect_shape(v, 0, POINTER, NUMBERS, BOOL)))
        return;
    Id pointee = ir_pointee_of(v->m, inst->args[0]), type = loads ? inst->type : arg_type(v, 1);
    require(v, !pointee || pointee == type, "the pointer must point to type %s",
            describe_type(v, type));
    require(v, !(ir_arg(v->m, v->id, 3) & MemoryAccessVolatileMask),
            "a predicated access cannot be Volatile");
}

static void check_instruction(Validator *v, Id id, Microscaling *types)
{
    const Inst *inst = validator_enter(v, id);
    if (has_trait(v, id, IS_UNSOUND))
        return;
    if (inst->annotations)
        check_transposition(v);
    if (has_trait(v, id, IS_TYPE))
        note_type(v, types);
    else if (types->is_used)
        check_microscaling(v, types);
    if (!v->function)
        return;
    switch (inst->op) {
    case OpBitcastExtractEXT: check_bitcast_extract(v, types); break;
    case OpControlBarrierArriveEXT:
    case OpControlBarrierWaitEXT: check_split_barrier(v); break;
    case OpImageGatherQCOM: check_gather_mode(v); break;
    case OpBFloat16MulAddQCOM: check_bfloat_product(v); break;
    case OpPredicatedLoadINTEL:
    case OpPredicatedStoreINTEL: check_predicated_access(v); break;
    default: check_matrix_operation(v);
    }
}

static void check_modes(Validator *v)
{
    const Module *m = v->m;
    BitSet sized = bitset_make(v->arena, m->id_count);
    ir_foreach(m, SECTION_EXECUTION_MODES, id) {
        const Inst *inst = validator_enter(v, id);
        uint32_t mode = inst->args[1];
        if (mode == ExecutionModeOpacityMicromapIdKHR)
            expect_arg(v, 2, BOOL | CONSTANT);
        if (mode == ExecutionModeSubgroupSizeHalfQCOM || mode == ExecutionModeSubgroupSizeFullQCOM)
            require(v, bitset_add(&sized, inst->args[0]),
                    "an entry point can have only one mode that gives the subgroup size");
    }
}

void check_newest(Validator *v)
{
    const Module *m = v->m;
    bool is_declared = false;
    for (size_t i = 0; i < COUNT_OF(capabilities); i++)
        is_declared |= has_capability(v, capabilities[i]);
    if (!is_declared)
        return;

    Microscaling types = {.any = {{.arena = v->arena}}, .below_a_byte = {{.arena = v->arena}}};
    check_modes(v);
    ir_foreach(m, SECTION_GLOBALS, id)
        check_instruction(v, id, &types);
    ir_foreach_function(m, function) {
        if (is_frozen(v, function) || has_trait(v, function, IS_UNSOUND))
            continue;
        v->function = function;
        ir_foreach(m, function, block)
            ir_foreach(m, block, id)
                check_instruction(v, id, &types);
    }
    v->function = 0;
}
