/* The rules for arithmetic, conversions, control flow and extended instructions that go beyond the
 * shapes of their operands. */
#include "validate/rules/rules.h"

static void check_switch(Validator *v)
{
    const Inst *inst = v->inst;
    uint32_t words = (ir_scalar_width(v->m, arg_type(v, 0)) + 31) / 32;
    check_limit(v, SPK_MAX_SWITCH_BRANCHES, REST_COUNT(inst, SwitchOperands) / (words + 1));
    ArenaMark mark = arena_mark(v->arena);
    HashTable cases = hash_make(v->arena, inst->count / 2u);
    for (uint32_t i = 2; i < inst->count; i += words + 1) {
        uint32_t hash = hash_words(0, &inst->args[i], words);
        HashSlot *slot = hash_first(&cases, hash);
        while (slot->value &&
               memcmp(&inst->args[slot->value], &inst->args[i], words * sizeof(Id)) != 0)
            slot = hash_next(&cases, slot, hash);
        if (advise(v, !slot->value, "the case %u is listed twice", inst->args[i]))
            hash_fill(&cases, slot, hash, i);
    }
    arena_release(v->arena, mark);
}

static void check_loop_control(Validator *v, uint32_t control)
{
    uint32_t unrolling =
        LoopControlUnrollMask | LoopControlPeelCountMask | LoopControlPartialCountMask;
    require(v, !(control & LoopControlDontUnrollMask) || !(control & unrolling),
            "DontUnroll excludes Unroll, PeelCount and PartialCount");
    /* Each bit from DependencyLength on brings one literal. */
    uint32_t at = 3;
    for (uint32_t bit = LoopControlDependencyLengthMask; bit < LoopControlIterationMultipleMask;
         bit <<= 1)
        at += (control & bit) != 0;
    require(v, !(control & LoopControlIterationMultipleMask) || v->inst->args[at],
            "IterationMultiple must not be 0");
    require(v, v->inst->args[0] != v->inst->parent, "a loop header cannot be its own merge block");
}

static bool is_switch_target(const Cfg *cfg, BlockIndex block)
{
    cfg_foreach_pred(cfg, block, pred)
        if (cfg_terminator(cfg, pred)->op == OpSwitch)
            return true;
    return false;
}

void check_reconvergence(Validator *v)
{
    Cfg cfg = cfg_of(v->m, v->function);
    for (BlockIndex b = CFG_ENTRY; b <= cfg.ordered_count; b++) {
        const CfgBlock *block = &cfg.blocks[b];
        const Inst *end = validator_enter(v, ir_terminator(v->m, block->label));
        if (end->op == OpBranchConditional &&
            as_conditional(end)->if_true == as_conditional(end)->if_false)
            forbid_entries(v, RECONVERGES_MAXIMALLY,
                           "with MaximallyReconvergesKHR, the two targets must differ");
        validator_enter(v, block->label);
        if (block->pred_count > 1 && !block->merge_of && !block->continue_of &&
            !block->continue_target && !is_switch_target(&cfg, b))
            forbid_entries(v, RECONVERGES_MAXIMALLY,
                           "with MaximallyReconvergesKHR, paths may join only at a loop header, "
                           "merge block, continue target or case");
    }
}

static void check_choice(Validator *v)
{
    const Inst *inst = v->inst;
    bool handles_allowed =
        v->rules->before_legalization || has_capability(v, CapabilityBindlessTextureNV);
    uint32_t op = ir_op(v->m, inst->type);
    require(v,
            handles_allowed ||
                (op != OpTypeImage && op != OpTypeSampler && op != OpTypeSampledImage) ||
                !has_capability(v, CapabilityShader),
            "%s cannot choose between images or samplers", op_name(inst->op));
    if (inst->op == OpPhi || is_at_least(v, 4) || v->rules->before_legalization)
        return;
    require(v, handles_allowed || has_trait(v, v->id, FORM_SCALAR | FORM_VECTOR | FORM_POINTER),
            "selecting a composite needs SPIR-V 1.4");
    require(v, !has_trait(v, v->id, FORM_VECTOR) || has_trait(v, inst->args[0], FORM_VECTOR),
            "selecting vectors by a scalar condition needs SPIR-V 1.4");
}

void check_width_change(Validator *v)
{
    Id from = component_of(v, type_of(v, v->inst->args[v->inst->count - 1]));
    Id to = component_of(v, v->inst->type);
    require(v,
            v->facts[from].width != v->facts[to].width ||
                (has_trait(v, to, OF_FLOAT) && from != to) ||
                (has_trait(v, v->id, FORM_COOPERATIVE) && v->inst->type != arg_type(v, 0) &&
                 has_capability(v, CapabilityCooperativeMatrixConversionsEXT)),
            "the conversion must change the width");
}

static void check_address_conversion(Validator *v, Id pointer, Id integer)
{
    require(v, v->rules->addressing != AddressingModelLogical, "a logical pointer has no address");
    require(v,
            has_trait(v, pointer, FORM_VECTOR) ? same_lanes(v, pointer, integer)
                                               : has_trait(v, integer, FORM_SCALAR),
            "there must be one integer for each pointer");
    if (v->rules->addressing != AddressingModelPhysicalStorageBuffer64)
        return;
    require(v, ir_storage_of(v->m, pointer) == StorageClassPhysicalStorageBuffer,
            "only a pointer to PhysicalStorageBuffer has an address");
    vulkan_require(v, v->facts[integer].width == 64,
                   "an address must be a 64-bit integer" VUID("PhysicalStorageBuffer64-04710"));
}

static void check_pointer_cast(Validator *v)
{
    bool to_pointer = has_trait(v, v->id, FORM_POINTER);
    Id other = to_pointer ? v->inst->args[0] : v->id;
    if ((to_pointer || has_trait(v, v->inst->args[0], FORM_POINTER)) && fits(v, other, INT_VECTOR))
        require(
            v,
            v->facts[other].width == 32 &&
                (is_at_least(v, 5) || ir_find_extension(v->m, "SPV_KHR_physical_storage_buffer") ||
                 has_capability(v, CapabilityPhysicalStorageBufferAddresses)),
            "a vector that stands for a pointer must have 32-bit components, and needs SPIR-V 1.5");
}

void check_bit_width(Validator *v)
{
    require(v,
            v->facts[v->inst->args[0]].width == 32 ||
                !lacks_feature(v, SPK_ALLOW_VULKAN_32_BIT_BITWISE),
            "a base of other than 32 bits needs maintenance9 (--allow-vulkan-32-bit-bitwise) "
            "[VUID-RuntimeSpirv-None-10824]");
}

static void check_interpolation(Validator *v)
{
    need_capability(v, CapabilityInterpolationFunction, "interpolation");
    restrict_stages(v, STAGE_FRAGMENT, "only fragment shaders interpolate");
    if (!v->rules->amd_float16)
        require(v,
                v->facts[v->id].width == 32 &&
                    (v->inst->count < 4 || v->facts[v->inst->args[3]].width == 32),
                "interpolation works on 32 bits");
    require(v, v->rules->before_legalization || arg_storage(v, 2) == StorageClassInput,
            "the interpolant must be a pointer to Input");
}

static void check_glsl(Validator *v, uint32_t number)
{
    if (number >= GlslRadians && number <= GlslLog2)
        expect_result(v, FLOATS | WIDTH_16 | WIDTH_32);
    else if (number == GlslFindSMsb || number == GlslFindUMsb)
        expect_result(v, INTS | WIDTH_32);
    else if (number >= GlslInterpolateAtCentroid && number <= GlslInterpolateAtOffset)
        check_interpolation(v);
    else if (number == GlslFrexpStruct)
        require(v, v->rules->amd_int16 || v->facts[ir_arg(v->m, v->inst->type, 1)].width == 32,
                "the exponent must have 32 bits");
    require(v, number != GlslIMix, "IMix is reserved");
}

static void check_extended(Validator *v)
{
    ExtSet set = ir_ext_set(v->m, v->inst);
    if (set == EXT_SET_GLSL)
        check_glsl(v, v->inst->args[1]);
    else if (ext_set_is_debug_info(set))
        check_debug_info(v);
    else if (set == EXT_SET_OPENCL)
        check_opencl_std(v);
    else if (set == EXT_SET_CLSPV_REFLECTION)
        check_clspv_reflection(v);
    else if (set == EXT_SET_DEBUG_PRINTF)
        require(v,
                ir_op(v->m, v->inst->type) == OpTypeVoid &&
                    ir_op(v->m, ir_arg(v->m, v->id, 2)) == OpString,
                "DebugPrintf must be void, and its format an OpString");
    else if (!ext_set_is_non_semantic(set) && set != EXT_SET_UNKNOWN)
        require(v, ir_op(v->m, v->inst->parent) != IR_LIST || v->inst->parent == SECTION_FUNCTIONS,
                "this extended instruction must be inside a function");
}

static void check_integer_dot(Validator *v)
{
    const Fact *operand = &v->facts[v->inst->args[0]];
    uint32_t op = v->inst->op;
    if (op == OpUDot || op == OpUDotAccSat)
        expect_result(v, UINT);
    if (operand->traits & FORM_SCALAR) {
        need_capability(v, CapabilityDotProductInput4x8BitPacked, "a packed dot product");
        return;
    }
    if (op != OpSDot && op != OpSDotAccSat)
        expect_arg(v, 1, UINTS);
    if (op == OpUDot || op == OpUDotAccSat)
        expect_arg(v, 0, UINTS);
    require(v, v->facts[v->id].width >= operand->width,
            "the result must be at least as wide as a component");
    if (operand->width != 8 || operand->lanes != 4 ||
        !has_capability(v, CapabilityDotProductInput4x8Bit))
        need_capability(v, CapabilityDotProductInputAll, "a dot product of these vectors");
}

void check_arithmetic(Validator *v)
{
    uint32_t op = v->inst->op;
    if (op >= OpSDot && op <= OpSUDotAccSat)
        check_integer_dot(v);
    else if (op < FIRST_EXTENSION_OPCODE)
        check_elementwise_matrices(v);
    else
        check_cooperative_rules(v);
}

static bool computes(const Validator *v)
{
    uint32_t op = v->inst->op;
    switch (grammar_instruction(op)->instruction_class) {
    case CLASS_ARITHMETIC: return op < FIRST_EXTENSION_OPCODE || op == OpFmaKHR;
    case CLASS_RELATIONAL_AND_LOGICAL: return op != OpSelect;
    case CLASS_EXTENSION: return ir_ext_set(v->m, v->inst) == EXT_SET_GLSL;
    case CLASS_DERIVATIVE:
    case CLASS_ATOMIC:
    case CLASS_NON_UNIFORM: return true;
    default: return false;
    }
}

void check_encoded_floats(Validator *v)
{
    bool involved = contains(v, v->inst->type, HAS_ENCODED_FLOAT);
    ir_foreach_id(v->inst, ref)
        involved |= contains(v, type_of(v, *ref), HAS_ENCODED_FLOAT);
    if (!involved || !computes(v))
        return;
    if (v->inst->op == OpDot && v->facts[v->id].width == 16)
        need_capability(v, CapabilityBFloat16DotProductKHR, "a dot product of bfloat16");
    else
        require(v, v->rules->has_unknown_capability,
                "a float with an encoding, such as bfloat16, can only be moved and converted");
}

void check_instruction_rules(Validator *v)
{
    const Inst *inst = v->inst;
    switch (inst->op) {
    case OpExtInst:
    case OpExtInstWithForwardRefsKHR: check_extended(v); break;
    case OpFunctionCall: check_call_rules(v); break;
    case OpPhi:
    case OpSelect: check_choice(v); break;
    case OpUndef:
        require(v, !contains(v, inst->type, v->rules->storage_only),
                "an undefined 8- or 16-bit value needs the full capability of its type");
        break;
    case OpCopyLogical:
        require(v, inst->type != arg_type(v, 0),
                "the result's type must differ from the operand's");
        break;
    case OpUConvert:
    case OpSConvert:
    case OpFConvert: check_width_change(v); break;
    case OpBitcast: check_pointer_cast(v);
    /* fall through */
    case OpCompositeConstruct:
    case OpCompositeInsert: check_no_logical_pointers(v); break;
    case OpConvertPtrToU: check_address_conversion(v, inst->args[0], v->id); break;
    case OpConvertUToPtr: check_address_conversion(v, v->id, inst->args[0]); break;
    case OpPtrCastToGeneric:
    case OpGenericCastToPtr:
    case OpGenericCastToPtrExplicit: check_kernel_rules(v); break;
    case OpCompositeConstructReplicateEXT:
        if (ir_op(v->m, inst->type) == OpTypeTensorARM)
            check_tensor_parts(v);
        break;
    case OpReturnValue:
        if (has_trait(v, inst->args[0], FORM_POINTER))
            check_variable_pointer(v, inst->args[0]);
        break;
    case OpLifetimeStart:
    case OpLifetimeStop:
        require(v, arg_storage(v, 0) == StorageClassFunction,
                "the operand must be a pointer to Function");
        break;

    case OpBranchConditional:
        require(v, inst->count == 3 || inst->count == 5,
                "there must be two branch weights or none");
        require(v, inst->args[1] != inst->args[2] || !is_at_least(v, 6),
                "from SPIR-V 1.6 on, the two targets must differ");
        break;
    case OpSwitch:
        if (is_strict(v))
            check_switch(v);
        break;
    case OpLoopMerge: check_loop_control(v, inst->args[2]); break;
    case OpKill:
    case OpTerminateInvocation:
    case OpDemoteToHelperInvocation:
        restrict_stages(v, STAGE_FRAGMENT, "only fragments can be discarded");
        break;
    case OpEmitStreamVertex:
    case OpEndStreamPrimitive:
        expect_arg(v, 0, INT | CONSTANT);
        /* fall through */
    case OpEmitVertex:
    case OpEndPrimitive:
        restrict_stages(v, STAGE_GEOMETRY, "only geometry shaders emit primitives");
        break;
    default:
        if (inst->op >= FIRST_EXTENSION_OPCODE)
            check_extension_rules(v);
    }
}
