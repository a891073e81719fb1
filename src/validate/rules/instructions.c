/* The rules for arithmetic, conversions, control flow and extended instructions that go beyond the
 * shapes of their operands. */
#include "validate/rules/rules.h"

static void check_switch(Validator *v)
{
    const Inst *inst = v->inst;
    uint32_t words = (ir_scalar_width(v->m, arg_type(v, 0)) + 31) / 32;
    ArenaMark mark = arena_mark(v->arena);
    HashTable cases = hash_make(v->arena, inst->count / 2u);
    for (uint32_t i = 2; i < inst->count; i += words + 1) {
        uint32_t hash = hash_words(0, &inst->args[i], words);
        HashSlot *slot = hash_first(&cases, hash);
        while (slot->value &&
               memcmp(&inst->args[slot->value], &inst->args[i], words * sizeof(Id)) != 0)
            slot = hash_next(&cases, slot, hash);
        if (require(v, !slot->value, "the case %u is listed twice", inst->args[i]))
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

static void check_conversion(Validator *v)
{
    Id from = component_of(v, arg_type(v, 0)), to = component_of(v, v->inst->type);
    require(v,
            v->facts[from].width != v->facts[to].width || (v->inst->op == OpFConvert && from != to),
            "the conversion must change the width");
}

static void check_address_conversion(Validator *v, Id pointer, Id integer)
{
    require(v, v->rules->addressing != AddressingModelLogical, "a logical pointer has no address");
    if (v->rules->addressing != AddressingModelPhysicalStorageBuffer64)
        return;
    require(v, ir_storage_of(v->m, pointer) == StorageClassPhysicalStorageBuffer,
            "only a pointer to PhysicalStorageBuffer has an address");
    vulkan_require(v, v->facts[integer].width == 64,
                   "an address must be a 64-bit integer" VUID("PhysicalStorageBuffer64-04710"));
}

static void check_interpolation(Validator *v)
{
    need_capability(v, CapabilityInterpolationFunction, "interpolation");
    restrict_stages(v, STAGE_FRAGMENT, "only fragment shaders interpolate");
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
    require(v, number != GlslIMix, "IMix is reserved");
}

static void check_extended(Validator *v)
{
    ExtSet set = ir_ext_set(v->m, v->inst);
    if (set == EXT_SET_GLSL)
        check_glsl(v, v->inst->args[1]);
    else if (set == EXT_SET_SHADER_DEBUG_INFO)
        check_debug_info(v);
    else if (!ext_set_is_non_semantic(set) && !ext_set_is_debug_info(set) && set != EXT_SET_UNKNOWN)
        require(v, ir_op(v->m, v->inst->parent) != IR_LIST || v->inst->parent == SECTION_FUNCTIONS,
                "this extended instruction must be inside a function");
}

static void check_matrix_product(Validator *v)
{
    /* A cooperative matrix type's args are its component, scope, rows, columns and use. */
    const Module *m = v->m;
    Id types[] = {arg_type(v, 0), arg_type(v, 1), arg_type(v, 2), v->inst->type};
    for (uint32_t i = 0; i < COUNT_OF(types); i++) {
        uint32_t use;
        if (!require(v, ir_op(m, types[i]) == OpTypeCooperativeMatrixKHR,
                     "the operands and the result must be cooperative matrices"))
            return;
        if (ir_const_index(m, ir_arg(m, types[i], 4), &use))
            require(v, use == MIN(i, 2), "the matrices must have the uses A, B and accumulator");
    }
    check_matrix_product_sizes(v);
}

static void check_integer_dot(Validator *v)
{
    const Fact *operand = &v->facts[v->inst->args[0]];
    if (v->inst->op == OpUDot || v->inst->op == OpUDotAccSat)
        expect_result(v, UINT);
    if (operand->traits & FORM_SCALAR) {
        need_capability(v, CapabilityDotProductInput4x8BitPacked, "a packed dot product");
        return;
    }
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
    else if (op == OpCooperativeMatrixMulAddKHR)
        check_matrix_product(v);
    else if (!contains(v, v->inst->type, HAS_ENCODED_FLOAT) ||
             has_trait(v, v->id, FORM_COOPERATIVE))
        return;
    else if (op == OpDot)
        need_capability(v, CapabilityBFloat16DotProductKHR, "a dot product of bfloat16");
    else
        require(v, v->rules->has_unknown_capability,
                "there is no arithmetic on bfloat16 and 8-bit floats");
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
    case OpFConvert: check_conversion(v); break;
    case OpBitcast:
    case OpCompositeConstruct:
    case OpCompositeInsert: check_no_logical_pointers(v); break;
    case OpConvertPtrToU: check_address_conversion(v, inst->args[0], v->id); break;
    case OpConvertUToPtr: check_address_conversion(v, v->id, inst->args[0]); break;
    case OpPtrCastToGeneric:
    case OpGenericCastToPtr:
    case OpGenericCastToPtrExplicit:
        if (expect_shape(v, POINTER, POINTER))
            require(v,
                    ir_storage_of(v->m, inst->op == OpPtrCastToGeneric ? v->id : inst->args[0]) ==
                        StorageClassGeneric,
                    "the cast must be to or from Generic, as its name says");
        break;

    case OpCooperativeMatrixLengthKHR:
        expect_result(v, UINT32);
        require(v, ir_op(v->m, inst->args[0]) == OpTypeCooperativeMatrixKHR,
                "the operand must be a cooperative matrix type");
        break;
    case OpLifetimeStart:
    case OpLifetimeStop:
        require(v, arg_storage(v, 0) == StorageClassFunction,
                "the operand must be a pointer to Function");
        break;
    case OpAssumeTrueKHR: expect_arg(v, 0, BOOL); break;
    case OpExpectKHR: expect_shape(v, INTS | BOOLS, SAME, SAME); break;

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
    default: break;
    }
}
