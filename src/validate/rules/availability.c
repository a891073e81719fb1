/* Capabilities, extensions and versions: whether a module has declared what it uses. */
#include "spirv/operands.h"
#include "validate/rules/rules.h"

NOINLINE static void reject_capabilities(Validator *v, const Availability *availability,
                                         const char *name)
{
    Text names = {.arena = v->arena};
    for (uint32_t i = 0; i < availability->capability_count; i++)
        text_printf(
            &names, "%s%s", i ? " or " : "",
            grammar_enumerant_name(OPERAND_CAPABILITY, availability_capability(availability, i)));
    reject(v, "%s needs the capability %s", name, text_string(&names));
}

static void check_capabilities(Validator *v, const Availability *availability, const char *name)
{
    for (uint32_t i = 0; i < availability->capability_count; i++)
        if (has_capability(v, availability_capability(availability, i)))
            return;
    if (availability->capability_count && !v->rules->has_unknown_capability)
        reject_capabilities(v, availability, name);
}

static bool check_not_removed(Validator *v, const Availability *availability, const char *name)
{
    return require(v,
                   availability->last_minor == GRAMMAR_NO_VERSION ||
                       !is_at_least(v, availability->last_minor + 1u),
                   "%s was removed after SPIR-V 1.%u", name, availability->last_minor);
}

/* Since the grammar was published, a vendor's extension may have become an EXT or KHR one, or part
 * of a maintenance extension on its topic. */
static bool has_promoted_extension(const Validator *v, const char *name)
{
    static const char *const forms[][2] = {
        {"EXT", ""}, {"KHR", ""}, {"EXT", "_maintenance1"}, {"KHR", "_maintenance1"}};
    const char *topic = strchr(name + strlen("SPV_"), '_');
    for (size_t i = 0; topic && i < COUNT_OF(forms); i++) {
        int length = (int)(*forms[i][1] ? strcspn(topic, "0123456789") : strlen(topic));
        if (ir_find_extension(v->m, arena_printf(v->arena, "SPV_%s%.*s%s", forms[i][0], length,
                                                 topic, forms[i][1])))
            return true;
    }
    return false;
}

/* One that is conditional counts, as a conditional capability does. */
static bool has_extension(const Validator *v, const char *name)
{
    ir_foreach(v->m, SECTION_EXTENSIONS, id) {
        const Inst *inst = ir_inst(v->m, id);
        if (strcmp(ir_string_arg(inst, inst->op == OpConditionalExtensionINTEL), name) == 0)
            return true;
    }
    return false;
}

static void check_version(Validator *v, const Availability *availability, const char *name)
{
    bool in_core = availability->first_minor != GRAMMAR_NO_VERSION;
    if (in_core ? is_at_least(v, availability->first_minor) : !availability->extension_count)
        return;
    for (uint32_t i = 0; i < availability->extension_count; i++)
        if (has_extension(v, availability_extension(availability, i)))
            return;
    Text needs = {.arena = v->arena};
    if (in_core)
        text_printf(&needs, "SPIR-V 1.%u", availability->first_minor);
    for (uint32_t i = 0; i < availability->extension_count; i++) {
        const char *extension = availability_extension(availability, i);
        if (!is_strict(v) && has_promoted_extension(v, extension))
            return;
        text_printf(&needs, "%sthe extension %s", needs.size ? " or " : "", extension);
    }
    reject(v, "%s needs %s", name, text_string(&needs));
}

/* For these the grammar's capabilities are not demanded of a mere mention. */
static bool is_exempt(const Validator *v, OperandKind kind, uint32_t value)
{
    switch (kind) {
    case OPERAND_CAPABILITY: return true;
    case OPERAND_BUILT_IN:
        return value == BuiltInPointSize || value == BuiltInClipDistance ||
               value == BuiltInCullDistance;
    case OPERAND_GROUP_OPERATION:
        return value <= GroupOperationExclusiveScan &&
               ir_find_extension(v->m, "SPV_AMD_shader_ballot");
    default: return false;
    }
}

static bool is_always_there(const Availability *availability)
{
    return !availability->first_minor && availability->last_minor == GRAMMAR_NO_VERSION;
}

NOINLINE static void look_up_enumerant(Validator *v, OperandKind kind, uint32_t value)
{
    const GrammarEnumerant *enumerant = grammar_enumerant(kind, value);
    if (!enumerant) {
        v->rules->has_unknown_annotation |=
            kind == OPERAND_DECORATION || kind == OPERAND_EXECUTION_MODE;
        require(v, !is_strict(v), "%u is not a known %s", value,
                grammar_name(grammar_kinds[kind].name));
        return;
    }
    if (value >= 64 &&
        !bitset_add(&v->rules->enumerants, (uint32_t)(enumerant - grammar_enumerants)))
        return;
    const char *name = grammar_name(enumerant->name);
    if (enumerant->availability.capability_count && !is_exempt(v, kind, value))
        check_capabilities(v, &enumerant->availability, name);
    if (!is_always_there(&enumerant->availability) &&
        check_not_removed(v, &enumerant->availability, name))
        check_version(v, &enumerant->availability, name);
}

static inline void check_enumerant(Validator *v, OperandKind kind, uint32_t value)
{
    uint64_t bit = value < 64 ? UINT64_C(1) << value : 0, *seen = &v->rules->low_enumerants[kind];
    if (!(*seen & bit))
        look_up_enumerant(v, kind, value);
    *seen |= bit;
}

static bool is_enumeration(OperandKind kind)
{
    return grammar_kinds[kind].category == CATEGORY_VALUE_ENUM ||
           grammar_kinds[kind].category == CATEGORY_BIT_ENUM;
}

/* The operands from arg `at` on. This is much cheaper than the grammar's walker, and stops at the
 * parameters of a mask, which are ids and numbers. */
static void check_enumerants(Validator *v, uint32_t first, uint32_t count, uint32_t at)
{
    const Inst *inst = v->inst;
    for (uint32_t i = 0; i < count && at < inst->count; i++, at++) {
        OperandKind kind = (OperandKind)grammar_operands[first + i].kind;
        uint32_t value = inst->args[at];
        if (kind == OPERAND_LITERAL_STRING) {
            at += string_words(ir_string_arg(inst, at)) - 1;
        } else if (grammar_kinds[kind].category == CATEGORY_BIT_ENUM) {
            for (; value; value &= value - 1)
                check_enumerant(v, kind, 1u << lowest_bit_index(value));
            if (grammar_kinds[kind].has_parameters)
                return;
        } else if (grammar_kinds[kind].category == CATEGORY_VALUE_ENUM) {
            check_enumerant(v, kind, value);
            const GrammarEnumerant *enumerant =
                grammar_kinds[kind].has_parameters && at + 1 < inst->count
                    ? grammar_enumerant(kind, value)
                    : NULL;
            if (enumerant)
                check_enumerants(v, enumerant->first_operand, enumerant->operand_count, at + 1);
        }
    }
}

NOINLINE static OpcodeState check_opcode(Validator *v, uint32_t op)
{
    const GrammarInstruction *grammar = grammar_instruction(op);
    const Availability *availability = &grammar->availability;
    bool amd_group = op >= OpGroupIAddNonUniformAMD && op <= OpGroupSMaxNonUniformAMD;
    if (availability->capability_count &&
        (!amd_group || !ir_find_extension(v->m, "SPV_AMD_shader_ballot")))
        check_capabilities(v, availability, op_name(op));
    /* An instruction's capability brings its own version and extension. */
    if (!is_always_there(availability) && check_not_removed(v, availability, op_name(op)) &&
        (!availability->capability_count || op == OpTerminateInvocation))
        check_version(v, availability, op_name(op));

    if (grammar->operand_count <= grammar->fixed_args &&
        grammar->id_mask == low_bits(grammar->fixed_args))
        return OPCODE_SETTLED; /* all are ids */
    for (uint32_t i = 0; i < grammar->operand_count; i++)
        if (is_enumeration((OperandKind)grammar_operands[grammar->first_operand + i].kind))
            return OPCODE_HAS_ENUMERANTS;
    return OPCODE_SETTLED;
}

/* What nearly every shader has once, in its commonest form. */
static bool is_usual_in_shaders(const Validator *v, const Inst *inst)
{
    const uint32_t *args = inst->args;
    switch (inst->op) {
    case OpTypeFloat: return inst->count == 1;
    case OpFunction: return args[0] == FunctionControlNoneMask;
    case OpCapability: return is_known_available(v, OPERAND_CAPABILITY, args[0]);
    case OpSource: return is_known_available(v, OPERAND_SOURCE_LANGUAGE, args[0]);
    case OpEntryPoint: return is_known_available(v, OPERAND_EXECUTION_MODEL, args[0]);
    case OpExecutionMode:
        return (args[1] == ExecutionModeOriginUpperLeft || args[1] == ExecutionModeLocalSize) &&
               is_known_available(v, OPERAND_EXECUTION_MODE, args[1]);
    case OpMemoryModel:
        return args[0] == AddressingModelLogical &&
               is_known_available(v, OPERAND_MEMORY_MODEL, args[1]);
    default: return false;
    }
}

void check_availability_slow(Validator *v)
{
    const Inst *inst = v->inst;
    uint8_t *state = opcode_state(v);
    if (is_usual_in_shaders(v, inst))
        return;
    if (*state == OPCODE_UNSEEN)
        *state = (uint8_t)check_opcode(v, inst->op);
    if (*state == OPCODE_SETTLED)
        return;
    /* The commonest have one enumerant in a known place. */
    if (inst->op == OpVariable || inst->op == OpTypePointer) {
        check_enumerant(v, OPERAND_STORAGE_CLASS, inst->args[0]);
    } else if (inst->op == OpCapability) {
        check_enumerant(v, OPERAND_CAPABILITY, inst->args[0]);
    } else {
        const GrammarInstruction *grammar = grammar_instruction(inst->op);
        check_enumerants(v, grammar->first_operand, grammar->operand_count, 0);
    }
}

static void check_capability(Validator *v, uint32_t capability)
{
    check_capability_in_target(v, capability);
    switch (capability) {
    case CapabilityBindlessTextureNV:
        require(v,
                ir_op(v->m, ir_inst(v->m, ir_memory_model(v->m))->next) ==
                    OpSamplerImageAddressingModeNV,
                "this capability needs an OpSamplerImageAddressingModeNV");
        break;
    case CapabilityCooperativeMatrixKHR:
        if (has_capability(v, CapabilityShader))
            need_capability(v, CapabilityVulkanMemoryModel, "CooperativeMatrixKHR in a shader");
        break;
    case CapabilityVulkanMemoryModel:
        require(v, v->rules->memory_model == MemoryModelVulkan,
                "the capability VulkanMemoryModel needs the Vulkan memory model");
        break;
    default: v->rules->has_unknown_capability |= !grammar_enumerant(OPERAND_CAPABILITY, capability);
    }
}

static void check_extension(Validator *v, const char *name)
{
    static const struct {
        uint32_t minor;
        const char *name;
    } needs[] = {{3, "SPV_KHR_vulkan_memory_model"},
                 {3, "SPV_QCOM_cooperative_matrix_conversion"},
                 {4, "SPV_KHR_workgroup_memory_explicit_layout"},
                 {4, "SPV_EXT_mesh_shader"},
                 {4, "SPV_EXT_shader_invocation_reorder"},
                 {4, "SPV_NV_shader_invocation_reorder"},
                 {4, "SPV_NV_cluster_acceleration_structure"},
                 {4, "SPV_NV_linear_swept_spheres"},
                 {4, "SPV_QCOM_image_processing"},
                 {4, "SPV_QCOM_image_processing2"}};
    v->rules->repeats_types |= strcmp(name, "SPV_VALIDATOR_ignore_type_decl_unique") == 0;
    v->rules->amd_int16 |= strcmp(name, "SPV_AMD_gpu_shader_int16") == 0;
    v->rules->amd_float16 |= starts_with(name, "SPV_AMD_gpu_shader_half_float");
    for (size_t i = 0; i < COUNT_OF(needs); i++)
        require(v, is_at_least(v, needs[i].minor) || strcmp(name, needs[i].name) != 0,
                "this extension needs SPIR-V 1.%u", needs[i].minor);
}

static void check_set_version(Validator *v, ExtSet set, uint32_t first_version)
{
    const char *digits =
        ir_string_arg(v->inst, 0) + strlen(grammar_name(grammar_ext_sets[set].name));
    uint32_t version = 0;
    for (; *digits >= '0' && *digits <= '9' && version < UINT16_MAX; digits++)
        version = version * 10 + (uint32_t)(*digits - '0');
    note_of(v, v->id)->version = version;
    require(v, !*digits && version >= first_version, "the name must end in a version from %u on",
            first_version);
}

static void check_import(Validator *v)
{
    ExtSet set = (ExtSet)v->inst->ext_set;
    if (set == EXT_SET_SHADER_DEBUG_INFO || set == EXT_SET_CLSPV_REFLECTION ||
        set == EXT_SET_ARM_ML_OPERATIONS)
        check_set_version(v, set, set == EXT_SET_SHADER_DEBUG_INFO ? 100 : 1);
    require(v, set != EXT_SET_UNKNOWN || !is_strict(v), "this instruction set is not known");
    require(v,
            !ext_set_is_non_semantic(set) || is_at_least(v, 6) ||
                ir_find_extension(v->m, "SPV_KHR_non_semantic_info"),
            "a non-semantic set needs SPIR-V 1.6 or the extension SPV_KHR_non_semantic_info");
}

/* Most decorations have a number after their kind, a built-in or nothing. */
static bool check_usual_decoration(Validator *v)
{
    const Inst *inst = v->inst;
    if (inst->op != OpDecorate && inst->op != OpMemberDecorate)
        return false;
    const uint32_t *kind = &inst->args[inst->op == OpDecorate ? 1 : 2];
    if (*kind > DecorationXfbStride)
        return false;
    check_enumerant(v, OPERAND_DECORATION, *kind);
    if (*kind == DecorationBuiltIn)
        check_enumerant(v, OPERAND_BUILT_IN, kind[1]);
    return true;
}

/* Nothing goes wrong where these are broken, and older compilers break them. */
static void check_annotation_ids(Validator *v)
{
    const Inst *inst = v->inst;
    if (inst->op == OpGroupDecorate) {
        HashTable targets = hash_make(v->arena, inst->count);
        for (uint32_t i = 1; i < inst->count; i++)
            require(v, add_key(v, &targets, &inst->args[i], 1), "a target is listed twice");
    } else if (inst->op == OpDecorateId || inst->op == OpMemberDecorateIdEXT) {
        require(v, ir_op(v->m, inst->args[0]) != OpDecorationGroup,
                "OpDecorateId cannot decorate a group");
        /* As read, instructions have ids in the order of the file. */
        ir_foreach_id(inst, ref)
            require(v, ref == inst->args || *ref < inst->args[0] || !v->m->pristine,
                    "a decoration's operands must be declared before its target");
    }
}

/* Spares a shader the look-up of the usual enumerants that come with the capability Shader. */
static void grant_to_shader(Validator *v)
{
    uint64_t *granted = v->rules->low_enumerants;
    granted[OPERAND_CAPABILITY] = BIT64(CapabilityShader);
    granted[OPERAND_SOURCE_LANGUAGE] =
        BIT64(SourceLanguageGLSL) | BIT64(SourceLanguageHLSL) | BIT64(SourceLanguageSlang);
    granted[OPERAND_MEMORY_MODEL] = BIT64(MemoryModelGLSL450);
    granted[OPERAND_EXECUTION_MODEL] = BIT64(ExecutionModelVertex) | BIT64(ExecutionModelFragment) |
                                       BIT64(ExecutionModelGLCompute);
    granted[OPERAND_EXECUTION_MODE] =
        BIT64(ExecutionModeOriginUpperLeft) | BIT64(ExecutionModeLocalSize);
    granted[OPERAND_DIM] = BIT64(Dim2D) | BIT64(Dim3D) | BIT64(DimCube);
    granted[OPERAND_IMAGE_FORMAT] = BIT64(ImageFormatUnknown);
    granted[OPERAND_STORAGE_CLASS] = BIT64(StorageClassUniformConstant) | BIT64(StorageClassInput) |
                                     BIT64(StorageClassUniform) | BIT64(StorageClassOutput) |
                                     BIT64(StorageClassWorkgroup) | BIT64(StorageClassPrivate) |
                                     BIT64(StorageClassFunction) | BIT64(StorageClassPushConstant);
    granted[OPERAND_DECORATION] =
        DECORATION(RelaxedPrecision) | DECORATION(SpecId) | DECORATION(Block) |
        DECORATION(RowMajor) | DECORATION(ColMajor) | DECORATION(ArrayStride) |
        DECORATION(MatrixStride) | DECORATION(BuiltIn) | DECORATION(Flat) |
        DECORATION(NonWritable) | DECORATION(NonReadable) | DECORATION(Location) |
        DECORATION(Binding) | DECORATION(DescriptorSet) | DECORATION(Offset);
    granted[OPERAND_BUILT_IN] = BIT64(BuiltInPosition) | BIT64(BuiltInPointSize) |
                                BIT64(BuiltInClipDistance) | BIT64(BuiltInCullDistance) |
                                BIT64(BuiltInFragCoord) | BIT64(BuiltInGlobalInvocationId) |
                                BIT64(BuiltInWorkgroupSize) | BIT64(BuiltInVertexIndex);
}

#ifndef NDEBUG
static bool shortcuts_agree_with_grammar(Validator *v)
{
    uint32_t errors = v->error_count;
    for (uint32_t i = 0; i < 64; i++)
        if (is_universal(i) && check_opcode(v, i) != OPCODE_SETTLED)
            return false;
    for (uint32_t kind = 0; kind < OPERAND_KIND_COUNT; kind++)
        for (uint32_t i = 0; i < 64 && v->rules->low_enumerants[kind]; i++)
            if (is_known_available(v, (OperandKind)kind, i))
                look_up_enumerant(v, (OperandKind)kind, i);
    return v->error_count == errors && !v->rules->has_unknown_annotation;
}
#endif

void check_declared_features(Validator *v)
{
    const Module *m = v->m;
    const Target *target = m->context->target;
    if (m->version > target->spirv_version)
        reject_at(v, 0, "%s takes SPIR-V up to 1.%u, but the module is 1.%u", target->name,
                  target->spirv_version >> 8 & 0xFF, m->version >> 8 & 0xFF);
    validator_enter(v, 0);
    if (has_capability(v, CapabilityShader))
        grant_to_shader(v);
    assert(shortcuts_agree_with_grammar(v));
    if (m->pristine)
        check_limit(v, SPK_MAX_ID_BOUND, m->source_bound);
    for (Section section = SECTION_CAPABILITIES; section <= SECTION_PROCESSES; section++) {
        if (section == SECTION_NAMES)
            continue;
        ir_foreach(m, section, id) {
            const Inst *inst = validator_enter(v, id);
            switch (inst->op) {
            case OpCapability: check_capability(v, inst->args[0]); break;
            case OpExtension: check_extension(v, ir_string_arg(inst, 0)); break;
            case OpExtInstImport: check_import(v); break;
            case OpMemoryModel: check_memory_model(v); break;
            case OpSamplerImageAddressingModeNV:
                require(v, inst->args[0] == 32 || inst->args[0] == 64,
                        "a handle must have 32 or 64 bits");
                v->rules->handle_size = inst->args[0] / 8;
                break;
            case OpSource:
                require(v, inst->count < 3 || ir_op(m, inst->args[2]) == OpString,
                        "the file must be an OpString");
                break;
            case OpSourceContinued:
                require(v,
                        ir_op(m, inst->prev) == OpSource ||
                            ir_op(m, inst->prev) == OpSourceContinued,
                        "there is no source to continue");
                break;
            default: break;
            }
            if (inst->annotations)
                check_decorations(v);
            check_availability(v);
        }
    }
    ir_foreach(m, SECTION_DECORATIONS, id) {
        const Inst *inst = validator_enter(v, id);
        if ((inst->count && ir_is_erased(m, inst->args[0])) || check_usual_decoration(v))
            continue;
        check_availability(v);
        if (is_strict(v))
            check_annotation_ids(v);
    }
}
