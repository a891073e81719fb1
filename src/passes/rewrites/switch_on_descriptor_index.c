/* Replaces each use of a descriptor that is chosen by a variable index with a switch that repeats
 * the use for each element. An index out of range gives zero. */
#include "passes/rewrites/resources.h"
#include "transform/handles.h"
#include "transform/values.h"

enum {
    LONGEST_DERIVATION = 8, /* from the array to the use */
    MOST_CASES = 16383
};

/* A pointer or handle that can be made again from its operands. */
static bool is_derivation(const Module *m, const Inst *inst)
{
    if (op_is_access_chain(inst->op) || inst->op == OpImageTexelPointer)
        return true;
    bool repeatable =
        (inst->op == OpLoad && ir_storage_of(m, inst->args[0]) == StorageClassUniformConstant) ||
        inst->op == OpSampledImage || inst->op == OpImage || inst->op == OpCopyObject;
    return repeatable && !type_allows_phi(m, inst->type);
}

static bool picks_descriptor(const Module *m, const Inst *inst)
{
    Slot slot;
    if (!op_is_access_chain(inst->op) || inst->count < 2 || ir_is_constant(m, inst->args[1]))
        return false;
    Id array = ir_pointee_of(m, inst->args[0]);
    return ir_op(m, array) == OpTypeArray && ir_element_count(m, array) - 1 < MOST_CASES &&
           resource_slot(m, inst->args[0], &slot);
}

static Id find_chain(const Module *m, const Inst *user, uint32_t depth)
{
    ir_foreach_id(user, ref) {
        const Inst *operand = ir_inst(m, *ref);
        if (picks_descriptor(m, operand))
            return *ref;
        Id chain = depth < LONGEST_DERIVATION && is_derivation(m, operand)
                       ? find_chain(m, operand, depth + 1)
                       : 0;
        if (chain)
            return chain;
    }
    return 0;
}

/* Emits a copy of `id` and of the derivations that it uses, with a constant index in `chain`. */
static Id repeat(Builder *b, Id id, Id chain, Id index, uint32_t depth)
{
    Module *m = b->m;
    Id copy = ir_clone(m, ir_inst(m, id));
    Inst *inst = ir_inst(m, copy);
    if (id == chain)
        inst->args[1] = index;
    ir_foreach_id(inst, ref)
        if (depth <= LONGEST_DERIVATION && is_derivation(m, ir_inst(m, *ref)))
            *ref = repeat(b, *ref, chain, index, depth + 1);
    ir_copy_annotations(m, id, copy);
    ir_append(m, b->block, copy);
    return copy;
}

static bool is_value(const Module *m, Id id)
{
    return ir_type_of(m, id) && ir_op(m, ir_type_of(m, id)) != OpTypeVoid;
}

static void build_switch(Pass *pass, Id user, Id chain)
{
    Module *m = pass->m;
    Id head = ir_parent(m, user), function = ir_parent(m, head), selector = ir_arg(m, chain, 1);
    Id type = ir_type_of(m, user), merge = ir_split_block(m, user), last = head;
    bool has_value = is_value(m, user);
    WordVec cases = {0}, entries = {0};
    words_append(pass->scratch, &cases, WORDS(selector, merge));
    if (has_value)
        words_append(
            pass->scratch, &entries,
            WORDS(ir_is_pointer_type(m, type) ? ir_undef(m, type) : ir_const_null(m, type), head));

    uint32_t width = ir_scalar_width(m, ir_type_of(m, selector));
    uint32_t count = ir_element_count(m, ir_pointee_of(m, ir_arg(m, chain, 0)));
    Builder b = builder_before(m, user);
    b.before = 0;
    for (uint32_t i = 0; i < count && i <= low_bits(width - 1); i++) { /* indices are signed */
        b.block = last = ir_add_block(m, function, last);
        Id value = repeat(&b, user, chain, ir_const_uint(m, i), 0);
        build(&b, OpBranch, 0, WORDS(merge));
        words_append(pass->scratch, &entries, WORDS(value, last));
        words_append(pass->scratch, &cases, (const uint32_t[]){i, 0}, width > 32 ? 2 : 1);
        vec_push(pass->scratch, &cases, last);
    }
    b.block = head;
    build(&b, OpSelectionMerge, 0, WORDS(merge, SelectionControlNoneMask));
    build(&b, OpSwitch, 0, cases.data, cases.count);
    if (has_value)
        ir_rewrite(m, user, OpPhi, entries.data, entries.count);
    else
        ir_erase(m, user);
}

static Id chain_to_switch_on(const Module *m, Id id)
{
    const Inst *inst = ir_inst(m, id);
    bool can_move =
        !is_derivation(m, inst) && inst->op != OpPhi && inst->next && !ir_is_debug_info(m, inst);
    Id chain = can_move ? find_chain(m, inst, 0) : 0;
    bool only_stored = ir_scalar_width(m, inst->type) && !type_allows_arithmetic(m, inst->type);
    return chain && !only_stored && (!is_value(m, id) || type_allows_phi(m, inst->type)) ? chain
                                                                                         : 0;
}

/* What led to the old uses still has the variable index, and would get in the way of splitting. */
static void drop_unused_derivations(Pass *pass, Id function)
{
    Module *m = pass->m;
    BitSet used = bitset_make(pass->scratch, m->id_count);
    ir_foreach(m, function, block)
        ir_foreach_phi(m, block, phi)
            ir_foreach_id(ir_inst(m, phi), ref)
                bitset_add(&used, *ref);
    ir_foreach_reverse(m, function, block) {
        ir_foreach_reverse(m, block, id) {
            const Inst *inst = ir_inst(m, id);
            if (is_derivation(m, inst) && !bitset_has(&used, id))
                ir_erase(m, id);
            else if (!ir_is_debug_info(m, inst))
                ir_foreach_id(inst, ref)
                    bitset_add(&used, *ref);
        }
    }
}

static Changes switch_in_function(void *state, Id function)
{
    Pass *pass = state;
    Module *m = pass->m;
    bool changed = false;
    /* Backwards, so that each split moves only what lies between two uses. */
    ir_foreach(m, function, block) {
        for (Id id = ir_last(m, block), previous, chain; id; id = previous) {
            previous = ir_prev(m, id);
            if ((chain = chain_to_switch_on(m, id)) == 0)
                continue;
            changed = true;
            if (ir_op(m, ir_merge_inst(m, block)) == OpLoopMerge) {
                ir_split_loop_header(m, block);
                break;
            }
            build_switch(pass, id, chain);
        }
    }
    if (!changed)
        return 0;
    handles_localize(m, function);
    drop_unused_derivations(pass, function);
    resources_drop_debug_uses(m, function);
    return CHANGED_ALL;
}

Changes pass_switch_on_descriptor_index(Pass *pass)
{
    return pass_each_function(pass, switch_in_function, pass);
}
