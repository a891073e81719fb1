/* Decorations: what each may be applied to, and how often. They are found through their targets,
 * which takes in those that groups apply. */
#include "spirv/operands.h"
#include "validate/rules/rules.h"

#define ONLY_ON_MEMBERS (DECORATION(RowMajor) | DECORATION(ColMajor) | DECORATION(MatrixStride))

#define ON_STRUCTS                                                                                 \
    (DECORATION(Block) | DECORATION(BufferBlock) | DECORATION(GLSLShared) |                        \
     DECORATION(GLSLPacked) | DECORATION(CPacked))

#define NEVER_ON_MEMBERS                                                                           \
    (ON_STRUCTS | DECORATION(SpecId) | DECORATION(ArrayStride) | DECORATION(Aliased) |             \
     DECORATION(Constant) | DECORATION(Uniform) | DECORATION(UniformId) |                          \
     DECORATION(SaturatedConversion) | DECORATION(Index) | DECORATION(Binding) |                   \
     DECORATION(DescriptorSet) | DECORATION(FPRoundingMode) | DECORATION(FPFastMathMode) |         \
     DECORATION(LinkageAttributes) | DECORATION(NoContraction) |                                   \
     DECORATION(InputAttachmentIndex) | DECORATION(Alignment) | DECORATION(MaxByteOffset) |        \
     DECORATION(AlignmentId) | DECORATION(MaxByteOffsetId))

#define ON_MEMORY_OBJECTS                                                                          \
    (INTERPOLATION | DECORATION(Patch) | DECORATION(Restrict) | DECORATION(Aliased) |              \
     DECORATION(Volatile) | DECORATION(Coherent) | DECORATION(NonWritable) |                       \
     DECORATION(NonReadable) | DECORATION(XfbBuffer) | DECORATION(XfbStride) |                     \
     DECORATION(Component) | DECORATION(Stream))

#define ON_VARIABLES                                                                               \
    (DECORATION(Invariant) | DECORATION(Constant) | DECORATION(Location) | DECORATION(Index) |     \
     DECORATION(Binding) | DECORATION(DescriptorSet) | DECORATION(InputAttachmentIndex))

/* These go with each other. */
#define SOCIABLE                                                                                   \
    (DECORATION(Block) | DECORATION(Offset) | DECORATION(ColMajor) | DECORATION(MatrixStride) |    \
     DECORATION(Binding) | DECORATION(DescriptorSet) | DECORATION(Location) | DECORATION(Flat) |   \
     DECORATION(NonWritable) | DECORATION(NonReadable))

static const char *decoration_name(uint32_t kind)
{
    return grammar_enumerant_name(OPERAND_DECORATION, kind);
}

static bool expect_target(Validator *v, uint32_t kind, bool fits_target, const char *wanted)
{
    return require(v, fits_target, "%s must decorate %s", decoration_name(kind), wanted);
}

static bool is_memory_object(const Validator *v)
{
    uint32_t op = v->inst->op;
    /* The parameters of an import are no values, and so have no traits. */
    return ir_is_pointer_type(v->m, v->inst->type) &&
           (op_is_variable(op) || op == OpFunctionParameter || op == OpRawAccessChainNV ||
            op == OpBufferPointerEXT);
}

static bool check_target_kind(Validator *v, uint32_t kind, Decorations bit)
{
    uint32_t op = v->inst->op;
    if (bit & ONLY_ON_MEMBERS || kind == DecorationOffsetIdEXT)
        return expect_target(v, kind, false, "a struct member");
    if (bit & ON_STRUCTS)
        return expect_target(v, kind, op == OpTypeStruct, "a struct type");
    if (bit & ON_VARIABLES || kind == DecorationPerVertexKHR)
        return expect_target(v, kind, op_is_variable(op), "a variable");
    if (bit & ON_MEMORY_OBJECTS || kind == DecorationRestrictPointer ||
        kind == DecorationAliasedPointer || kind == DecorationPerPrimitiveEXT)
        return expect_target(v, kind, is_memory_object(v), "a variable or a pointer parameter");
    return true;
}

static bool may_have_location(uint32_t storage_class)
{
    switch (storage_class) {
    case StorageClassInput:
    case StorageClassOutput:
    case StorageClassRayPayloadKHR:
    case StorageClassIncomingRayPayloadKHR:
    case StorageClassHitAttributeKHR:
    case StorageClassCallableDataKHR:
    case StorageClassIncomingCallableDataKHR:
    case StorageClassShaderRecordBufferKHR:
    case StorageClassHitObjectAttributeNV:
    case StorageClassHitObjectAttributeEXT:
    case StorageClassTileImageEXT: return true;
    default: return false;
    }
}

static void check_vulkan_storage(Validator *v, uint32_t kind, Decorations bit)
{
    uint32_t storage_class = ir_storage_of(v->m, v->id);
    bool allowed = true;
    const char *vuid = "";
    if (kind == DecorationLocation || kind == DecorationComponent) {
        allowed = may_have_location(storage_class);
        vuid = VUID("Location-06672");
    } else if (kind == DecorationIndex) {
        allowed = storage_class == StorageClassOutput;
    } else if (kind == DecorationBinding || kind == DecorationDescriptorSet) {
        allowed = storage_class == StorageClassUniformConstant ||
                  storage_class == StorageClassUniform ||
                  storage_class == StorageClassStorageBuffer ||
                  storage_class == StorageClassTileAttachmentQCOM;
        vuid = VUID("DescriptorSet-06491");
    } else if (kind == DecorationInputAttachmentIndex) {
        allowed = storage_class == StorageClassUniformConstant;
        vuid = VUID("InputAttachmentIndex-06678");
    } else if (bit & INTERPOLATION) {
        allowed = storage_class == StorageClassInput || storage_class == StorageClassOutput;
        vuid = VUID("Flat-04670");
    } else if (kind == DecorationPerVertexKHR) {
        allowed = storage_class == StorageClassInput;
        vuid = VUID("PerVertexKHR-06777");
    }
    require(v, allowed, "%s cannot decorate a variable in %s%s", decoration_name(kind),
            storage_name(storage_class), vuid);
}

static void check_component(Validator *v, Id type, uint32_t component)
{
    type = innermost_element(v->m, type);
    const Fact *fact = &v->facts[type];
    bool is_packed_matrix = /* which legalization splits */
        ir_op(v->m, type) == OpTypeMatrix && v->rules->before_legalization && !is_strict(v);
    if (!v->rules->vulkan || is_packed_matrix ||
        !require(v, fits(v, type, NUMBERS),
                 "Component must decorate numeric scalars or vectors" VUID("Component-10583")) ||
        !require(v, component <= 3, "Component must be at most 3" VUID("Component-04920")))
        return;
    if (fact->width <= 32) {
        require(v, component + fact->lanes <= 4,
                "the components pass the end of the location" VUID("Component-04921"));
        return;
    }
    require(v, fact->lanes <= 2,
            "Component cannot decorate more than two 64-bit components" VUID("Component-07703"));
    require(v, component % 2 == 0, "a 64-bit Component must be even" VUID("Component-04923"));
    require(v, component + 2u * fact->lanes <= 4,
            "the components pass the end of the location" VUID("Component-04922"));
}

static void check_access_limit(Validator *v, uint32_t kind)
{
    uint32_t storage_class = ir_storage_of(v->m, v->id);
    Id type = innermost_element(v->m, ir_pointee_of(v->m, v->id));
    bool allowed;
    switch (storage_class) {
    case StorageClassFunction:
    case StorageClassPrivate:
        allowed =
            (is_at_least(v, 4) && op_is_variable(v->inst->op)) || v->rules->before_legalization;
        break;
    case StorageClassUniformConstant:
        allowed = ir_op(v->m, type) == OpTypeImage ? ir_arg(v->m, type, 5) != 1
                                                   : !type || ir_op(v->m, type) == OpTypeTensorARM;
        break;
    case StorageClassInput:
    case StorageClassOutput:
    case StorageClassWorkgroup:
    case StorageClassHitAttributeKHR:
    case StorageClassRayPayloadKHR:
    case StorageClassIncomingRayPayloadKHR:
    case StorageClassPushConstant: allowed = false; break;
    default: allowed = true;
    }
    expect_target(
        v, kind, allowed,
        "a buffer, a storage image or, from SPIR-V 1.4 on, a Private or Function variable");
}

static void check_wrap(Validator *v, uint32_t kind)
{
    uint32_t op = v->inst->op;
    expect_target(v, kind,
                  op == OpIAdd || op == OpISub || op == OpIMul || op == OpShiftLeftLogical ||
                      op == OpSNegate || op == OpExtInst,
                  "integer arithmetic that can overflow");
}

static void check_rounding_mode(Validator *v, uint32_t mode)
{
    const Inst *inst = v->inst;
    ExtSet set = ir_ext_set(v->m, inst);
    bool in_shader = has_capability(v, CapabilityShader);
    if (inst->op == OpFDiv || set == EXT_SET_OPENCL || ir_glsl_op(v->m, inst) == GlslSqrt)
        need_capability(v, CapabilityRoundedDivideSqrtINTEL, "FPRoundingMode here");
    else if (in_shader)
        expect_target(v, DecorationFPRoundingMode, inst->op == OpFConvert, "an OpFConvert");
    else
        expect_target(v, DecorationFPRoundingMode,
                      grammar_instruction(inst->op)->instruction_class == CLASS_CONVERSION,
                      "a conversion");
    if (in_shader && inst->op == OpFConvert && is_strict(v))
        watch_value(v);
    vulkan_require(v, mode == FPRoundingModeRTE || mode == FPRoundingModeRTZ,
                   "the rounding mode must be RTE or RTZ" VUID("FPRoundingMode-04675"));
}

static void check_uniform_scope(Validator *v, Id annotation)
{
    Id target = v->id;
    if (ir_op(v->m, annotation) != OpDecorateId)
        return;
    validator_enter(v, annotation);
    check_execution_scope(v, 2);
    validator_enter(v, target);
}

/* A constant is in no function, so those that use it answer for it. */
static void forbid_fast_math_default(Validator *v, const char *message)
{
    if (has_trait(v, v->id, IS_CONSTANT))
        watch_value(v);
    forbid_entries(v, HAS_FAST_MATH_DEFAULT, message);
}

static void check_on_target(Validator *v, Id annotation, const DecorationView *view,
                            Decorations bit)
{
    uint32_t op = v->inst->op, kind = view->kind, value = view->value_count ? view->values[0] : 0;
    if (!check_target_kind(v, kind, bit))
        return;
    if (v->rules->vulkan && op_is_variable(op))
        check_vulkan_storage(v, kind, bit);
    switch (kind) {
    case DecorationSpecId:
        expect_target(v, kind,
                      op == OpSpecConstant || op == OpSpecConstantTrue ||
                          op == OpSpecConstantFalse || op == OpSpecConstantDataKHR ||
                          op == OpSpecConstantStringAMDX,
                      "a scalar specialization constant");
        break;
    case DecorationArrayStride:
        expect_target(v, kind,
                      type_is_array(v->m, v->id) || ir_is_pointer_type(v->m, v->id) ||
                          op == OpTypeNodePayloadArrayAMDX,
                      "an array or pointer type");
        break;
    case DecorationArrayStrideIdEXT:
        if (expect_target(v, kind, type_is_array(v->m, v->id), "an array type"))
            check_layout_id(v, kind, value);
        break;
    case DecorationRelaxedPrecision:
        expect_target(v, kind, !has_trait(v, v->id, IS_TYPE), "something other than a type");
        break;
    case DecorationBuiltIn: check_built_in(v, IR_NO_MEMBER, value); break;
    case DecorationComponent:
        expect_target(v, kind,
                      !op_is_variable(op) || v->inst->args[0] == StorageClassInput ||
                          v->inst->args[0] == StorageClassOutput,
                      "an input or output");
        check_component(v, ir_pointee_of(v->m, v->id), value);
        break;
    case DecorationNonReadable:
    case DecorationNonWritable: check_access_limit(v, kind); break;
    case DecorationUniformId:
        check_uniform_scope(v, annotation);
        /* fall through */
    case DecorationUniform:
        expect_target(v, kind, v->inst->type && ir_op(v->m, v->inst->type) != OpTypeVoid,
                      "a value");
        break;
    case DecorationNoSignedWrap:
    case DecorationNoUnsignedWrap: check_wrap(v, kind); break;
    case DecorationFPRoundingMode: check_rounding_mode(v, value); break;
    case DecorationFPFastMathMode: {
        uint32_t both = FPFastMathModeAllowContractMask | FPFastMathModeAllowReassocMask;
        require(v, !(value & FPFastMathModeAllowTransformMask) || (value & both) == both,
                "AllowTransform needs AllowContract and AllowReassoc");
        if (value & FPFastMathModeFastMask)
            forbid_fast_math_default(v, "FPFastMathDefault excludes the mode Fast");
        break;
    }
    case DecorationNoContraction:
        forbid_fast_math_default(v, "FPFastMathDefault excludes NoContraction");
        break;
    case DecorationLinkageAttributes:
        expect_target(v, kind, op == OpFunction || (op_is_variable(op) && !v->function),
                      "a function or a global variable");
        break;
    default: break;
    }
}

static void check_on_member(Validator *v, const DecorationView *view, Decorations bit)
{
    uint32_t kind = view->kind;
    bool never = bit & NEVER_ON_MEMBERS || kind == DecorationNoSignedWrap ||
                 kind == DecorationNoUnsignedWrap || kind == DecorationNonUniform ||
                 kind == DecorationRestrictPointer || kind == DecorationAliasedPointer ||
                 kind == DecorationCounterBuffer || kind == DecorationFuncParamAttr;
    require(v, !never, "%s cannot decorate a struct member", decoration_name(kind));
    if (kind == DecorationBuiltIn)
        check_built_in(v, view->member, view->values[0]);
    else if (kind == DecorationComponent)
        check_component(v, v->inst->args[view->member], view->values[0]);
    else if (kind == DecorationOffsetIdEXT)
        check_layout_id(v, kind, view->values[0]);
    struct_note(v, v->id)->of_any_member |= bit;
}

/* Decorations with ids have their own opcode. */
static void check_form(Validator *v, const Inst *decoration, uint32_t kind)
{
    const GrammarEnumerant *enumerant = grammar_enumerant(OPERAND_DECORATION, kind);
    if (!enumerant)
        return;
    bool has_ids = enumerant->operand_count &&
                   operand_is_id((OperandKind)grammar_operands[enumerant->first_operand].kind);
    bool for_ids = decoration->op == OpDecorateId || decoration->op == OpMemberDecorateIdEXT;
    require(v,
            has_ids == for_ids || kind == DecorationAliasScopeINTEL ||
                kind == DecorationNoAliasINTEL || kind == DecorationConditionalINTEL,
            "%s must %sbe applied with OpDecorateId", decoration_name(kind), has_ids ? "" : "not ");
}

/* Zero for those that may be repeated, or are not kept track of. */
static Decorations decoration_bit(uint32_t kind)
{
    static const uint32_t high[] = {DecorationNonUniform,     DecorationNoSignedWrap,
                                    DecorationNoUnsignedWrap, DecorationRestrictPointer,
                                    DecorationAliasedPointer, DecorationPerPrimitiveEXT,
                                    DecorationPerVertexKHR,   DecorationCounterBuffer};
    if (kind < LOW_DECORATIONS)
        return kind == DecorationFuncParamAttr ? 0 : UINT64_C(1) << kind;
    /* The two ways to give a place exclude each other. */
    if (kind == DecorationOffsetIdEXT || kind == DecorationArrayStrideIdEXT)
        return kind == DecorationOffsetIdEXT ? DECORATION(Offset) : DECORATION(ArrayStride);
    for (uint32_t i = 0; i < COUNT_OF(high); i++)
        if (high[i] == kind)
            return UINT64_C(1) << (LOW_DECORATIONS + i);
    return 0;
}

static void check_company(Validator *v, Decorations all)
{
    static const uint16_t rivals[][2] = {{DecorationBlock, DecorationBufferBlock},
                                         {DecorationRowMajor, DecorationColMajor},
                                         {DecorationRestrict, DecorationAliased},
                                         {DecorationRestrictPointer, DecorationAliasedPointer},
                                         {DecorationNoContraction, DecorationFPFastMathMode}};
    Decorations may_clash = BLOCKS | DECORATION(RowMajor) | DECORATION(Restrict) |
                            DECORATION(NoContraction) | ~low_bits(LOW_DECORATIONS);
    for (size_t i = 0; all & may_clash && i < COUNT_OF(rivals); i++)
        require(v, !(all & decoration_bit(rivals[i][0])) || !(all & decoration_bit(rivals[i][1])),
                "%s and %s exclude each other", decoration_name(rivals[i][0]),
                decoration_name(rivals[i][1]));
    require(v,
            v->rules->memory_model != MemoryModelVulkan ||
                !(all & (DECORATION(Coherent) | DECORATION(Volatile))),
            "the Vulkan memory model does not allow the decorations Coherent and Volatile");
    vulkan_require(v, !(all & (DECORATION(GLSLShared) | DECORATION(GLSLPacked))),
                   "GLSLShared and GLSLPacked are not allowed" VUID("GLSLShared-04669"));
    vulkan_require(
        v, !(all & DECORATION(BuiltIn)) || !(all & (DECORATION(Location) | DECORATION(Component))),
        "a built-in cannot have a Location or Component" VUID("Location-04915"));
}

static const char *member_phrase(const Validator *v, uint32_t member)
{
    return member == IR_NO_MEMBER ? "" : arena_printf(v->arena, " to member %u", member);
}

/* Flattening the groups drops exact repeats only, so any other would make the result invalid. */
static void check_repeats_agree(Validator *v)
{
    const Module *m = v->m;
    HashTable seen = hash_make(v->arena, 0);
    DecorationView view, first;
    ir_foreach_annotation(m, v->id, id) {
        if (!ir_view_decoration(m, id, &view) || !decoration_bit(view.kind))
            continue;
        uint32_t hash = hash_words(view.kind, &view.member, 1);
        HashSlot *slot = hash_first(&seen, hash);
        while (slot->value && !(ir_view_decoration(m, slot->value, &first) &&
                                first.kind == view.kind && first.member == view.member))
            slot = hash_next(&seen, slot, hash);
        if (!slot->value)
            hash_fill(&seen, slot, hash, id);
        else
            require(v, ir_same_words(ir_inst(m, slot->value), ir_inst(m, id)),
                    "%s is applied%s with different values", decoration_name(view.kind),
                    member_phrase(v, view.member));
    }
}

void check_decorations(Validator *v)
{
    DecorationView view;
    bool has_group = false; /* a group may repeat what is there */
    bool has_repeat = false;
    const Inst *decoration;
    for (Id id = v->inst->annotations; id; id = decoration->annotations) {
        decoration = ir_inst(v->m, id);
        if (decoration->op == OpName || decoration->op == OpMemberName ||
            !ir_view_decoration(v->m, id, &view))
            continue;
        bool on_member = view.member != IR_NO_MEMBER;
        if (on_member && (v->inst->op != OpTypeStruct || view.member >= v->inst->count))
            continue;
        Decorations bit = decoration_bit(view.kind);
        has_group |= !decoration->parent;
        Decorations *all = on_member ? &struct_note(v, v->id)->members[view.member]
                                     : &note_of(v, v->id)->decorations;
        require(v, !(*all & bit) || has_group, "%s is applied more than once%s",
                decoration_name(view.kind), member_phrase(v, view.member));
        has_repeat |= (*all & bit) != 0;
        if ((*all || bit & (DECORATION(Coherent) | DECORATION(Volatile) | ON_STRUCTS)) &&
            (*all | bit) & ~SOCIABLE)
            check_company(v, *all | bit);
        *all |= bit;
        if (decoration->id_mask != 1 ||
            (decoration->op != OpDecorate && decoration->op != OpMemberDecorate))
            check_form(v, decoration, view.kind);
        if (on_member)
            check_on_member(v, &view, bit);
        else
            check_on_target(v, id, &view, bit);
    }
    if (has_group && has_repeat)
        check_repeats_agree(v);
}
