/* The walk that applies the rules. */
#include "validate/rules/rules.h"

#include "validate/rules/newest.h"
#include "validate/rules/plain.h"

bool need_capability(Validator *v, uint32_t capability, const char *what)
{
    return require(v, has_capability(v, capability) || v->rules->has_unknown_capability,
                   "%s needs the capability %s", what,
                   grammar_enumerant_name(OPERAND_CAPABILITY, capability));
}

void forbid_entries(Validator *v, Stages forbidden, const char *message)
{
    if (!v->function)
        return;
    FunctionNote *note = function_note(v, v->function);
    if (forbidden & ~note->forbidden)
        vec_push(v->arena, &note->restrictions, (Restriction){v->id, forbidden, message});
    note->forbidden |= forbidden;
}

void restrict_stages(Validator *v, Stages allowed, const char *message)
{
    forbid_entries(v, ALL_STAGES & ~allowed, message);
}

bool add_key(Validator *v, HashTable *set, const uint32_t *words, uint32_t count)
{
    uint32_t hash = hash_words(count, words, count);
    HashSlot *slot = hash_first(set, hash);
    for (; slot->value; slot = hash_next(set, slot, hash)) {
        const Key *key = &v->rules->keys.data[slot->value - 1];
        if (key->count == count && memcmp(key->words, words, count * sizeof *words) == 0)
            return false;
    }
    vec_push(v->arena, &v->rules->keys,
             (Key){arena_copy(v->arena, words, count * sizeof *words), count});
    hash_fill(set, slot, hash, v->rules->keys.count);
    return true;
}

static void check_rounded_use(Validator *v, Id id)
{
    uint32_t storage_class = v->inst->op == OpStore ? arg_storage(v, 0) : IR_NOT_A_POINTER;
    require(v,
            v->inst->op == OpFConvert ||
                (fits(v, id, FLOATS | WIDTH_16) && storage_class != IR_NOT_A_POINTER &&
                 storage_class != StorageClassFunction && storage_class != StorageClassPrivate &&
                 storage_class != StorageClassWorkgroup),
            "in a shader, what FPRoundingMode decorates can only be stored as 16-bit floats in a "
            "buffer or an output");
}

NOINLINE static void check_watched_use(Validator *v, Id id)
{
    const Inst *inst = v->inst, *used = ir_inst(v->m, id);
    if (op_is_variable(used->op)) {
        if (note_of(v, id)->last_user != v->function)
            vec_push(v->arena, &function_note(v, v->function)->variables, id);
        note_of(v, id)->last_user = v->function;
    } else if (ext_set_is_non_semantic(ir_ext_set(v->m, inst))) {
        return;
    } else if (has_trait(v, id, IS_CONSTANT)) {
        forbid_entries(v, HAS_FAST_MATH_DEFAULT,
                       "FPFastMathDefault excludes NoContraction and the mode Fast");
    } else if (is_decorated(v, id, DECORATION(FPRoundingMode)) && is_strict(v)) {
        check_rounded_use(v, id);
    } else if (used->op == OpSampledImage) {
        require(v,
                used->parent == inst->parent && inst->op != OpPhi && inst->op != OpSelect &&
                    inst->op != OpReturnValue,
                "the result of an OpSampledImage must be used in its own block, and not by a phi, "
                "select or return");
    } else {
        require(v,
                inst->op == OpStore || inst->op == OpCopyObject || inst->op == OpFConvert ||
                    inst->op == OpUConvert || inst->op == OpSConvert,
                "without its capability, an 8- or 16-bit value can only be loaded, stored, copied "
                "and converted");
    }
}

static void check_derivative(Validator *v)
{
    expect_result(v, FLOATS | WIDTH_16 | WIDTH_32);
    restrict_stages(v, STAGES_WITH_DERIVATIVES,
                    "derivatives need a fragment shader, or a compute, TaskEXT or MeshEXT one");
    if (has_capability(v, CapabilityComputeDerivativeGroupQuadsKHR) ||
        has_capability(v, CapabilityComputeDerivativeGroupLinearKHR))
        forbid_entries(v, LACKS_DERIVATIVE_GROUP, "derivatives need a DerivativeGroup mode");
}

static void check_by_class(Validator *v)
{
    const Inst *inst = v->inst;
    switch (grammar_instruction(inst->op)->instruction_class) {
    case CLASS_MEMORY: check_memory_rules(v); break;
    case CLASS_IMAGE: check_image_rules(v); break;
    case CLASS_TENSOR: check_tensor_rules(v); break;
    case CLASS_PIPE: check_kernel_rules(v); break;
    case CLASS_GRAPH: reject(v, "a graph cannot be inside a function"); break;
    case CLASS_ATOMIC: check_atomic(v); break;
    case CLASS_BARRIER: check_barrier(v); break;
    case CLASS_GROUP:
    case CLASS_NON_UNIFORM: check_group_rules(v); break;
    case CLASS_DERIVATIVE: check_derivative(v); break;
    case CLASS_ARITHMETIC:
        if (inst->op >= FIRST_EXTENSION_OPCODE || has_trait(v, v->id, FORM_COOPERATIVE))
            check_arithmetic(v);
        break;
    case CLASS_BIT:
        if (inst->op >= OpBitFieldInsert && inst->op <= OpBitCount)
            check_bit_width(v);
        break;
    case CLASS_RESERVED: check_extension_rules(v); break;
    default: check_instruction_rules(v); break;
    }
}

static inline void check_watched_uses(Validator *v, const Inst *inst)
{
    ir_foreach_id(inst, ref)
        if (has_trait(v, *ref, IS_WATCHED))
            check_watched_use(v, *ref);
}

NOINLINE static void check_local(Validator *v, Id id)
{
    const Inst *inst = validator_enter(v, id);
    check_availability(v);
    if (may_have_decorations(v, inst))
        check_decorations(v);
    check_watched_uses(v, inst);
    check_by_class(v);
    if (v->rules->has_encoded_floats)
        check_encoded_floats(v);
    if (has_trait(v, id, FORM_POINTER))
        check_pointer_result(v);
    else if (inst->op == OpSampledImage || contains(v, inst->type, v->rules->storage_only))
        watch_value(v);
}

#ifndef NDEBUG
static bool passes_in_full(Validator *v, Id id, void (*check)(Validator *, Id))
{
    if (v->error_count)
        return true;
    check(v, id);
    return !v->error_count;
}
#endif

static void check_locals(Validator *v, Id container)
{
    const Module *m = v->m;
    const Inst *inst;
    for (Id id = ir_first(m, container); id; id = inst->next) {
        inst = ir_inst(m, id);
        if (may_have_decorations(v, inst) || v->rules->has_encoded_floats ||
            !pass_plain_code(v, id, inst)) {
            check_local(v, id);
            continue;
        }
        validator_enter(v, id);
        /* A plain instruction can take a variable only as its pointer. */
        if (v->rules->watches_values)
            check_watched_uses(v, inst);
        else if (inst->id_mask & 1 && has_trait(v, inst->args[0], IS_WATCHED))
            check_watched_use(v, inst->args[0]);
        assert(passes_in_full(v, id, check_local));
    }
}

static void check_function(Validator *v, Id function, bool after_definition)
{
    const Module *m = v->m;
    validator_enter(v, function);
    check_availability(v);
    if (may_have_decorations(v, v->inst))
        check_decorations(v);
    bool imported = is_decorated(v, function, DECORATION(LinkageAttributes)) &&
                    ir_linkage(m, function, NULL) == LinkageTypeImport;
    if (ir_entry_block(m, function))
        require(v, !imported, "an imported function cannot have a body");
    else if (require(v, imported, "a function without a body must be imported"))
        require(v, !after_definition || !m->pristine, "declarations must precede definitions");

    v->function = function;
    v->rules->variable_count = 0;
    FunctionNote *note = function_note(v, function);
    note->first_call = v->rules->calls.count;
    check_locals(v, ir_params(m, function));
    ir_foreach(m, function, block) {
        if (validator_enter(v, block)->annotations)
            check_decorations(v);
        check_locals(v, block);
    }
    note->call_count = v->rules->calls.count - note->first_call;
    if (v->rules->reconverges_maximally && ir_entry_block(m, function))
        check_reconvergence(v);
    v->function = 0;
}

NOINLINE static void check_global_rules(Validator *v, Id id)
{
    const Inst *inst = validator_enter(v, id);
    if (v->m->first_unknown && (has_trait(v, id, IS_UNSOUND) || !op_is_known(inst->op)))
        return;
    check_availability(v);
    if (inst->op == OpTypeStruct) {
        note_of(v, id)->index = v->rules->structs.count;
        StructNote note = {.members = arena_zeroed(v->arena, Decorations, inst->count)};
        vec_push(v->arena, &v->rules->structs, note);
    }
    if (may_have_decorations(v, inst))
        check_decorations(v);
    if (has_trait(v, id, IS_TYPE) || inst->op == OpTypeForwardPointer) {
        check_type_rules(v);
    } else if (has_trait(v, id, IS_CONSTANT)) {
        check_constant_rules(v);
    } else if (op_is_variable(inst->op)) {
        check_variable_rules(v);
        v->facts[id].traits |= IS_WATCHED;
    } else if (op_is_ext_inst(inst->op) || inst->op == OpUndef) {
        check_instruction_rules(v);
    }
}

static uint32_t storage_only_types(const Validator *v)
{
    if (!has_capability(v, CapabilityShader))
        return 0;
    return (has_capability(v, CapabilityInt8) ? 0 : HAS_INT8) |
           (has_capability(v, CapabilityInt16) ? 0 : HAS_INT16) |
           (has_capability(v, CapabilityFloat16) ? 0 : HAS_FLOAT16);
}

void check_rules(Validator *v)
{
    const Module *m = v->m;
    const Inst *model = ir_inst(m, ir_memory_model(m));
    if (!require(v, model->op == OpMemoryModel, "the module has no OpMemoryModel"))
        return;
    if (m->first_unknown && is_strict(v)) {
        reject_at(v, m->first_unknown, "the opcode or an operand is not in the grammar");
        return;
    }
    Rules rules = {
        .vulkan = m->context->target->api == TARGET_VULKAN,
        .opencl = m->context->target->api == TARGET_OPENCL ||
                  m->context->target->api == TARGET_OPENCL_EMBEDDED,
        .has_special_textures = has_capability(v, CapabilityTextureSampleWeightedQCOM) ||
                                has_capability(v, CapabilityTextureBlockMatchQCOM) ||
                                has_capability(v, CapabilityTextureBlockMatch2QCOM) ||
                                has_capability(v, CapabilityTileShadingQCOM),
        .local_size_id = ir_find_execution_mode(m, 0, ExecutionModeLocalSizeId),
        .before_legalization = has_flag(v, SPK_BEFORE_HLSL_LEGALIZATION),
        .relaxed_pointers = has_flag(v, SPK_BEFORE_HLSL_LEGALIZATION | SPK_RELAX_LOGICAL_POINTER),
        .reconverges_maximally = ir_find_execution_mode(m, 0, ExecutionModeMaximallyReconvergesKHR),
        .addressing = model->args[0],
        .memory_model = model->args[1],
        .storage_only = storage_only_types(v),
        .notes = arena_zeroed(v->arena, Note, m->id_count),
        .unique_types = hash_make(v->arena, 31),
        .opcodes = arena_zeroed(v->arena, uint8_t, grammar_core.first + grammar_core.count),
        .enumerants = bitset_make(v->arena, 1024)};
    v->rules = &rules;
    ir_foreach_function(m, function) {
        note_of(v, function)->index = rules.functions.count;
        vec_push(v->arena, &rules.functions, (FunctionNote){0});
    }

    check_declared_features(v);
    ir_foreach(m, SECTION_GLOBALS, id) {
        const Inst *inst = ir_inst(m, id);
        if (inst->annotations || m->first_unknown || !pass_plain_global(v, id, inst))
            check_global_rules(v, id);
        else
            assert(passes_in_full(v, id, check_global_rules));
    }
    bool after_definition = false;
    ir_foreach(m, SECTION_FUNCTIONS, id) {
        if (ir_op(m, id) != OpFunction) {
            check_global_rules(v, id);
        } else if (!is_frozen(v, id) && !has_trait(v, id, IS_UNSOUND)) {
            check_function(v, id, after_definition);
            after_definition |= ir_entry_block(m, id) != 0;
        }
    }
    check_newest(v);
    if (rules.has_variable_pointers && !m->first_unknown)
        check_variable_pointers(v);
    if (has_capability(v, CapabilityGraphARM) && !m->first_unknown)
        check_graphs(v);
    check_marks(v);
    /* Unknown words may be what an entry point lacks. */
    if (!m->first_unknown && !rules.has_unknown_annotation)
        check_entry_points(v);
    v->rules = NULL;
}
