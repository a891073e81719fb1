/* Splits each combined image sampler, as a variable or a parameter, into an image and a sampler
 * with the same binding. The old id goes on as the image, and gets a twin for the sampler. */
#include "analysis/layout.h"
#include "edit/handles.h"
#include "edit/values.h"
#include "passes/rewrite/resources.h"

typedef struct Splitter {
    Pass *pass;
    Module *m;
    IndexMap samplers; /* from an image, or a pointer to one, to its twin */
} Splitter;

static bool holds_combined(const Module *m, Id type)
{
    Id pointee = ir_pointee_type(m, type);
    if (pointee && ir_as_pointer_type(m, type)->storage != StorageClassUniformConstant)
        return false;
    /* Older compilers give a texel buffer this type too, but its descriptor has no sampler. */
    Id element = innermost_element(m, pointee ? pointee : type);
    Id image = ir_op(m, element) == OpTypeSampledImage ? ir_as_sampled_type(m, element)->image : 0;
    return image && OPERAND_OR_ZERO(m, image, ImageTypeOperands, dim) != DimBuffer;
}

/* `type` with the image, or else a sampler, in place of the combined image sampler. */
static Id half_of(Module *m, Id type, bool image)
{
    Id pointee = ir_pointee_type(m, type);
    if (pointee)
        return ir_type_pointer(m, StorageClassUniformConstant, half_of(m, pointee, image));
    Id half = image ? ir_as_sampled_type(m, innermost_element(m, type))->image
                    : ir_intern(m, OpTypeSampler, 0, NULL, 0);
    return resource_rewrap_type(m, type, half);
}

/* Adds a twin after `id`, and returns it. */
static Id add_twin(Splitter *s, Id id)
{
    Module *m = s->m;
    Inst *inst = ir_inst(m, id);
    Id twin = ir_clone(m, inst), sampler_type = half_of(m, inst->type, false);
    ir_inst(m, twin)->type = sampler_type;
    inst->type = half_of(m, inst->type, true);
    ir_insert_after(m, id, twin);
    ir_copy_annotations(m, id, twin);
    map_set(&s->samplers, id, twin);
    return twin;
}

/* A value keeps its id, as the combination of its new halves. */
static void recombine(Splitter *s, Id id, Id image)
{
    Id sampler = map_get(&s->samplers, image);
    ir_copy_annotations(s->m, id, image);
    ir_copy_annotations(s->m, id, sampler);
    ir_rewrite(s->m, id, OpSampledImage, WORDS(image, sampler));
}

static Id split_value(Splitter *s, Id id)
{
    Id image = ir_clone(s->m, ir_inst(s->m, id));
    ir_insert_before(s->m, id, image);
    Id sampler = add_twin(s, image);
    recombine(s, id, image);
    return sampler;
}

static void split_params(Splitter *s, Id function)
{
    Module *m = s->m;
    Id entry = ir_entry_block(m, function);
    bool changed = false;
    ir_foreach_safe(m, ir_params(m, function), param) {
        if (!holds_combined(m, ir_type_of(m, param)))
            continue;
        changed = true;
        if (ir_op(m, ir_type_of(m, param)) == OpTypeSampledImage) {
            split_value(s, param);
            if (entry)
                ir_insert_before(m, ir_block_body(m, entry), param);
            else
                ir_erase(m, param);
        } else {
            add_twin(s, param);
        }
    }
    if (changed)
        ir_update_signature(m, function);
}

static void split_arguments(Splitter *s, Id id, const Inst *call)
{
    const Module *m = s->m;
    IdVec args = {0};
    ir_foreach_id(call, ref) {
        const Inst *argument = ir_inst(m, *ref);
        if (argument->op == OpSampledImage && holds_combined(m, argument->type))
            words_append(s->pass->scratch, &args, argument->args, 2);
        else
            words_append(s->pass->scratch, &args, (const Id[]){*ref, map_get(&s->samplers, *ref)},
                         map_get(&s->samplers, *ref) ? 2 : 1);
    }
    ir_rewrite(s->m, id, OpFunctionCall, args.data, args.count);
}

static NORETURN void refuse(const Module *m, Id id)
{
    ir_fail(m, SPK_UNSUPPORTED, id,
            "this combined image sampler cannot be split; try --legalize-hlsl or -O first");
}

/* What is put together from two halves can be sampled, but not stored or put into a composite. */
static void check_operands(const Splitter *s, Id id, const Inst *inst)
{
    const Module *m = s->m;
    if (inst->op != OpStore && inst->op != OpCopyMemory && inst->op != OpReturnValue &&
        inst->op != OpCompositeConstruct && inst->op != OpCompositeInsert &&
        inst->op != OpCopyLogical)
        return;
    ir_foreach_id(inst, ref)
        if (map_get(&s->samplers, *ref) ||
            (ir_op(m, *ref) == OpSampledImage &&
             map_get(&s->samplers, ir_as_sampled_image(m, *ref)->image)))
            refuse(m, id);
}

static void split_instruction(Splitter *s, Id id)
{
    Module *m = s->m;
    const Inst *inst = ir_inst(m, id);
    Id source = inst->id_mask & 1 ? inst->args[0] : 0, twin = map_get(&s->samplers, source);
    if (inst->op == OpFunctionCall && !holds_combined(m, inst->type)) {
        split_arguments(s, id, inst);
    } else if (inst->op == OpCopyObject && ir_op(m, source) == OpSampledImage) {
        ir_rewrite(m, id, OpSampledImage, ir_inst(m, source)->args, 2);
    } else if (inst->op != OpSampledImage && holds_combined(m, inst->type)) {
        if (!twin || (inst->op != OpLoad && inst->op != OpCopyObject &&
                      inst->op != OpCompositeExtract && !op_is_access_chain(inst->op)))
            refuse(m, id);
        Id sampler =
            ir_op(m, inst->type) == OpTypeSampledImage ? split_value(s, id) : add_twin(s, id);
        ir_inst(m, sampler)->args[0] = twin;
    } else {
        check_operands(s, id, inst);
    }
}

/* Whether a variable or a parameter can be a combined image sampler. */
static bool has_combined_type(const Module *m)
{
    ir_foreach(m, SECTION_GLOBALS, id) {
        const Inst *inst = ir_inst(m, id);
        if ((inst->op == OpTypePointer && holds_combined(m, id)) ||
            (inst->op == OpUntypedVariableKHR && holds_combined(m, variable_data_type(m, id))))
            return true;
        for (uint32_t i = 1; inst->op == OpTypeFunction && i < inst->count; i++)
            if (holds_combined(m, inst->args[i]))
                return true;
    }
    return false;
}

static bool is_in_frozen_function(const Module *m, Id id)
{
    return bitset_has(&m->frozen, ir_function_of(m, id));
}

static void check_unknown_uses(const Module *m)
{
    for (Id id = 0; m->first_unknown && id < m->id_count; id++) {
        if (ir_is_erased(m, id) || (!ir_is_pinned(m, id) && !is_in_frozen_function(m, id)))
            continue;
        const Inst *inst = ir_inst(m, id);
        bool must_change = inst->op != OpSampledImage && holds_combined(m, inst->type);
        for (uint32_t i = 1; inst->op == OpFunctionCall && i < inst->count; i++)
            must_change |= holds_combined(m, ir_type_of(m, inst->args[i]));
        if (must_change)
            ir_fail(m, SPK_UNSUPPORTED, id,
                    "this combined image sampler cannot be split, since an unknown instruction may "
                    "use it");
    }
}

Changes pass_split_image_samplers(Pass *pass)
{
    Module *m = pass->m;
    Splitter s = {pass, m, ir_map(m, pass->scratch)};
    if (!has_combined_type(m))
        return 0;
    check_unknown_uses(m);
    ir_foreach(m, SECTION_GLOBALS, id) {
        if (ir_op(m, id) != OpVariable || !holds_combined(m, ir_type_of(m, id)))
            continue;
        const char *name = ir_name(m, id, IR_NO_MEMBER);
        Id twin = add_twin(&s, id);
        if (name) {
            ir_set_name(m, twin, IR_NO_MEMBER, arena_printf(m->arena, "%s_sampler", name));
            ir_set_name(m, id, IR_NO_MEMBER, arena_printf(m->arena, "%s_image", name));
        }
    }
    ir_foreach_function(m, function) {
        if (bitset_has(&m->frozen, function))
            continue;
        split_params(&s, function);
        ir_foreach(m, function, block)
            ir_foreach_safe(m, block, id)
                split_instruction(&s, id);
        handles_localize(m, function);
    }
    return resources_settle(pass);
}
