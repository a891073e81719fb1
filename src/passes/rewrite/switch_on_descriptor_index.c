/* Replaces each use of a descriptor that is chosen by a variable index with a switch that repeats
 * the use for each element. An index out of range gives zero. */
#include "analysis/layout.h"
#include "analysis/pointer_flow.h"
#include "edit/handles.h"
#include "edit/values.h"
#include "passes/rewrite/resources.h"

enum {
    LONGEST_DERIVATION = 8, /* from the array to the use */
    MOST_CASES = 16383
};

/* A pointer or handle that can be made again from its operands. */
static bool is_derivation(const Module *m, const Inst *inst)
{
    if (op_is_access_chain(inst->op) || inst->op == OpImageTexelPointer)
        return true;
    bool repeatable = ir_loads_handle(m, inst) || inst->op == OpSampledImage ||
                      inst->op == OpImage || inst->op == OpCopyObject;
    return repeatable && !type_allows_phi(m, inst->type);
}

/* A variable index into an array of descriptors. */
typedef struct Pick {
    uint32_t position; /* among the chain's args; zero if it has none */
    Id array;
} Pick;

static Pick first_pick(const Module *m, const Inst *inst)
{
    Slot slot;
    bool is_untyped =
        inst->op == OpUntypedAccessChainKHR || inst->op == OpUntypedInBoundsAccessChainKHR;
    Id base = ir_chain_base(inst);
    if (is_untyped ? !resource_slot(m, base, &slot) ||
                         as_untyped_chain(inst)->base_type != variable_data_type(m, base)
                   : !op_is_access_chain(inst->op) || !resources_are_several(m, base) ||
                         !resource_slot(m, pointer_root(m, base), &slot))
        return (Pick){0};

    Id type = is_untyped ? as_untyped_chain(inst)->base_type : ir_pointee_of(m, base);
    bool in_struct = ir_storage_of(m, base) == StorageClassUniformConstant;
    for (uint32_t i = 1 + is_untyped; i < inst->count; i++) {
        if (type_is_array(m, type) && !ir_is_constant(m, inst->args[i]))
            return (Pick){i, type};
        if (!type_is_array(m, type) && !(in_struct && ir_op(m, type) == OpTypeStruct))
            break;
        type = ir_indexed_type(m, type, inst->args[i]);
    }
    return (Pick){0};
}

static bool picks_descriptor(const Module *m, const Inst *inst)
{
    return op_is_access_chain(inst->op) &&
           ir_element_count(m, first_pick(m, inst).array) - 1 < MOST_CASES;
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
        inst->args[first_pick(m, inst).position] = index;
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
    Pick pick = first_pick(m, ir_inst(m, chain));
    Id head = ir_parent(m, user), function = ir_parent(m, head);
    Id selector = ir_arg(m, chain, pick.position);
    Id type = ir_type_of(m, user), merge = ir_split_block(m, user), last = head;
    bool has_value = is_value(m, user);
    WordVec cases = {0}, entries = {0};
    words_append(pass->scratch, &cases, WORDS(selector, merge));
    if (has_value)
        words_append(
            pass->scratch, &entries,
            WORDS(ir_is_pointer_type(m, type) ? ir_undef(m, type) : ir_const_null(m, type), head));

    uint32_t width = ir_scalar_width(m, ir_type_of(m, selector));
    uint32_t count = ir_element_count(m, pick.array);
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
    /* The callee may need the invocations together that a non-uniform index would part. */
    bool may_part = inst->op == OpFunctionCall && ir_has_capability(m, CapabilityShaderNonUniform);
    bool can_move = !is_derivation(m, inst) && inst->op != OpPhi && inst->next &&
                    !ir_is_debug_info(m, inst) && !may_part;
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
            changed |= picks_descriptor(m, ir_inst(m, id)); /* if only by dropping it */
            if ((chain = chain_to_switch_on(m, id)) == 0)
                continue;
            if (ir_heads_loop(m, block)) {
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

static void report_variable_index(const Module *m, Id chain, Id array, Id variable)
{
    uint32_t count = ir_element_count(m, array);
    const char *reason = !count ? "its length is not a plain constant"
                         : count > MOST_CASES
                             ? arena_printf(m->arena, "a switch can have only %d cases", MOST_CASES)
                             : "a use of it cannot be repeated for each element; if that is a "
                               "call, try --inline first";
    ir_report(m, SPK_WARNING, chain, "%s keeps this variable index, since %s",
              ir_describe(m, variable), reason);
}

/* One warning for each variable. */
static void report_variable_indices(Pass *pass)
{
    const Module *m = pass->m;
    BitSet reported = bitset_make(pass->scratch, m->id_count);
    ir_foreach_function(m, function) {
        ir_foreach_in_function(m, function, id) {
            const Inst *inst = ir_inst(m, id);
            Id array = first_pick(m, inst).array;
            if (!array)
                continue;
            Id variable = pointer_root(m, ir_chain_base(inst));
            if (bitset_add(&reported, variable))
                report_variable_index(m, id, array, variable);
        }
    }
}

Changes pass_switch_on_descriptor_index(Pass *pass)
{
    Changes changes = pass_each_function(pass, switch_in_function, pass);
    report_variable_indices(pass);
    return changes;
}
