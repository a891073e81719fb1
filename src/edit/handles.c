#include "edit/handles.h"

#include "analysis/layout.h"
#include "analysis/pointer_flow.h"
#include "base/sparse.h"
#include "ir/ir.h"

enum {
    LONGEST_CHAIN = 16
};

typedef struct Localizer {
    Module *m;
    Arena *arena;
    SparseMap copies; /* from a handle to its newest copy */
    IdVec originals;
} Localizer;

static bool is_handle_type(uint32_t op)
{
    return op == OpTypeImage || op == OpTypeSampler || op == OpTypeSampledImage;
}

static bool may_be_repeatable(uint32_t op)
{
    return op == OpLoad || op == OpSampledImage || op == OpImage || op == OpCopyObject ||
           op == OpCompositeExtract;
}

/* `depth` bounds the search through the operands that would have to be repeated too. */
static bool is_repeatable(const Module *m, const Inst *inst, uint32_t depth)
{
    if (!may_be_repeatable(inst->op) || !is_handle_type(ir_op(m, innermost_element(m, inst->type))))
        return false;
    if (inst->op == OpLoad)
        return ir_loads_handle(m, inst) && access_is_plain(inst);
    return inst->op == OpSampledImage || inst->op == OpImage ||
           (depth < LONGEST_CHAIN &&
            is_repeatable(m, ir_inst(m, as_unary(inst)->value), depth + 1));
}

static void localize_operands(Localizer *l, Id user, uint32_t depth)
{
    Module *m = l->m;
    const Inst *inst = ir_inst(m, user);
    ir_foreach_id(inst, ref) {
        const Inst *handle = ir_inst(m, *ref);
        if (handle->parent == inst->parent || !is_repeatable(m, handle, depth))
            continue;
        Id copy = sparse_get(&l->copies, *ref, 0);
        if (!copy)
            vec_push(l->arena, &l->originals, *ref);
        if (ir_parent(m, copy) != inst->parent) {
            copy = ir_clone(m, handle);
            ir_inst(m, copy)->location = inst->location;
            ir_insert_before(m, op_is_terminator(inst->op) ? ir_block_exit(m, inst->parent) : user,
                             copy);
            ir_copy_annotations(m, *ref, copy);
            *sparse_at(&l->copies, *ref, 0) = copy;
            if (depth < LONGEST_CHAIN)
                localize_operands(l, copy, depth + 1);
        }
        *ref = copy;
    }
}

static bool may_consume_handles(const Module *m, const Inst *inst)
{
    switch (grammar_instruction(inst->op)->instruction_class) {
    case CLASS_ARITHMETIC:
    case CLASS_RELATIONAL_AND_LOGICAL:
    case CLASS_BIT:
    case CLASS_CONVERSION: return false;
    case CLASS_MEMORY: return inst->op == OpStore;
    case CLASS_CONTROL_FLOW: return inst->op == OpReturnValue;
    case CLASS_EXTENSION: return !ir_glsl_op(m, inst) && !ir_is_debug_info(m, inst);
    default: return true;
    }
}

static inline bool is_handle_or_array(const Module *m, Id value)
{
    return ir_op(m, ir_type_of(m, value)) - OpTypeImage <= OpTypeRuntimeArray - OpTypeImage;
}

static inline bool may_name_handle(const Module *m, const Inst *inst)
{
    uint32_t found = !ir_has_usual_ids(inst);
    for (uint32_t i = 0; i < IR_USUAL_IDS; i++)
        found |= is_handle_or_array(m, ir_id_or_zero(inst, i));
    return found;
}

static void erase_unused_originals(Localizer *l, Id function)
{
    Module *m = l->m;
    SparseMap uses = {.arena = l->arena};
    IdVec descriptions = {0};
    ir_foreach_in_function(m, function, id) {
        const Inst *inst = ir_inst(m, id);
        ir_foreach_id(inst, ref) {
            if (!may_be_repeatable(ir_op(m, *ref)) || !sparse_get(&l->copies, *ref, 0))
                continue;
            if (ir_is_debug_info(m, inst))
                vec_push(l->arena, &descriptions, id);
            else
                ++*sparse_at(&uses, *ref, 0);
        }
    }
    while (l->originals.count) {
        Id id = vec_pop(&l->originals);
        if (sparse_get(&uses, id, 0) || ir_is_erased(m, id))
            continue;
        ir_foreach_id(ir_inst(m, id), ref) {
            if (sparse_get(&l->copies, *ref, 0)) {
                --*sparse_at(&uses, *ref, 0);
                vec_push(l->arena, &l->originals, *ref);
            }
        }
        ir_erase(m, id);
    }
    vec_foreach(const Id, id, &descriptions)
        ir_foreach_id(ir_inst(m, *id), ref)
            if (!ir_is_erased(m, *id) && ir_is_erased(m, *ref))
                ir_erase(m, *id);
}

static bool localize(Module *m, Id function, bool erases)
{
    if (ir_has_one_block(m, function))
        return false;
    Arena *scratch = &m->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    Localizer l = {m, scratch, {.arena = scratch}, {0}};
    ir_foreach_in_function(m, function, id)
        if (may_name_handle(m, ir_inst(m, id)) && may_consume_handles(m, ir_inst(m, id)))
            localize_operands(&l, id, 0);
    bool changed = l.originals.count != 0;
    if (changed && erases)
        erase_unused_originals(&l, function);
    arena_release(scratch, mark);
    return changed;
}

bool handles_localize(Module *m, Id function)
{
    return localize(m, function, true);
}

void handles_repeat(Module *m, Id function)
{
    localize(m, function, false);
}

bool handles_localize_all(Module *m)
{
    Id type = ir_first(m, SECTION_GLOBALS);
    while (type && !is_handle_type(ir_op(m, type)))
        type = ir_next(m, type);
    bool changed = false;
    ir_foreach_editable(m, function)
        if (type)
            changed |= handles_localize(m, function);
    return changed;
}
