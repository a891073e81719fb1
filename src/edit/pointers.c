#include "edit/pointers.h"

#include "edit/builder.h"
#include "edit/values.h"

enum {
    COMPARISON_BUDGET = 1 << 16,
    LONGEST_TRACE = 32
};

/* Whether two types differ in nothing but layout, so that build_logical_copy can convert. */
static bool match_logically(const Module *m, Id a, Id b, uint32_t *budget)
{
    uint32_t count = ir_element_count(m, a);
    if (a == b)
        return true;
    if (!ir_is_aggregate_type(m, a) || ir_op(m, a) != ir_op(m, b) || !count ||
        count != ir_element_count(m, b) || count > *budget)
        return false;
    *budget -= count;
    for (uint32_t i = 0; i < count; i++)
        if (!match_logically(m, ir_element_type(m, a, i), ir_element_type(m, b, i), budget))
            return false;
    return true;
}

static bool needs_conversion(const Module *m, Id from, Id to)
{
    uint32_t budget = COMPARISON_BUDGET;
    return from != to && match_logically(m, from, to, &budget);
}

static bool retype_chain(Module *m, Inst *inst)
{
    Id base = inst->args[0], pointee = ir_pointee_of(m, base);
    for (uint32_t i = 1, member = 0; i < inst->count; i++) {
        ir_const_index(m, inst->args[i], &member);
        pointee = ir_element_type(m, pointee, member);
    }
    bool fits = ir_pointee_type(m, inst->type) == pointee &&
                ir_arg(m, inst->type, 0) == ir_storage_of(m, base);
    if (!pointee || fits)
        return false;
    inst->type = inst->op == OpCopyObject ? ir_type_of(m, base)
                                          : ir_type_pointer(m, ir_storage_of(m, base), pointee);
    return true;
}

/* The load keeps its id as the last step of the conversion, so its users need no change. */
static bool retype_load(Module *m, Id id, const Inst *inst)
{
    Id pointee = ir_pointee_of(m, inst->args[0]);
    if (!needs_conversion(m, pointee, inst->type))
        return false;
    Builder b = builder_before(m, id);
    Id loaded = build(&b, OpLoad, pointee, inst->args, inst->count);
    Id converted = build_logical_copy(&b, inst->type, loaded);
    ir_rewrite(m, id, OpCopyObject, WORDS(converted));
    return true;
}

static bool retype_store(Module *m, Id id, Inst *inst)
{
    Id pointee = ir_pointee_of(m, inst->args[0]);
    if (!needs_conversion(m, ir_type_of(m, inst->args[1]), pointee))
        return false;
    Builder b = builder_before(m, id);
    inst->args[1] = build_logical_copy(&b, pointee, inst->args[1]);
    return true;
}

bool pointers_retype(Module *m, Id function)
{
    bool changed = false;
    ir_foreach(m, function, block) {
        ir_foreach(m, block, id) {
            Inst *inst = ir_inst(m, id);
            if (op_is_access_chain(inst->op) || inst->op == OpCopyObject)
                changed |= retype_chain(m, inst);
            else if (inst->op == OpLoad)
                changed |= retype_load(m, id, inst);
            else if (inst->op == OpStore)
                changed |= retype_store(m, id, inst);
        }
    }
    return changed;
}

static Id find_source(Builder *b, Id value, uint32_t storage, uint32_t depth)
{
    Module *m = b->m;
    const Inst *inst = ir_inst(m, value);
    if (inst->op == OpLoad)
        return ir_storage_of(m, inst->args[0]) == storage ? inst->args[0] : 0;
    bool is_part = inst->op == OpCompositeExtract || inst->op == OpCopyObject;
    Id base =
        is_part && depth < LONGEST_TRACE ? find_source(b, inst->args[0], storage, depth + 1) : 0;
    for (uint32_t i = 1; base && i < inst->count; i++) {
        Id index = ir_const_uint(m, inst->args[i]);
        base = build_access_chain(b, base, WORDS(index));
    }
    return base;
}

Id pointers_find_source(Builder *b, Id value, uint32_t storage)
{
    return find_source(b, value, storage, 0);
}

static bool is_negative_constant(const Module *m, Id id)
{
    const Inst *inst = ir_inst(m, id);
    uint64_t bits;
    return inst->op == OpConstant && ir_op(m, inst->type) == OpTypeInt &&
           ir_arg(m, inst->type, 1) && ir_const_bits(m, id, &bits) &&
           bits > low_bits(ir_scalar_width(m, inst->type)) / 2;
}

static void hide_in_chain(Module *m, Inst *chain)
{
    for (uint32_t i = 1; i < chain->count; i++) {
        uint64_t bits;
        if (is_negative_constant(m, chain->args[i]) && ir_const_bits(m, chain->args[i], &bits)) {
            uint32_t width = ir_scalar_width(m, ir_type_of(m, chain->args[i]));
            chain->args[i] = ir_const_scalar(m, ir_type_int(m, width, false), bits);
        }
    }
}

void pointers_hide_negative_indices(Module *m)
{
    Id negative = ir_last(m, SECTION_GLOBALS);
    while (negative && !is_negative_constant(m, negative))
        negative = ir_prev(m, negative);
    if (!negative)
        return;
    ir_foreach_function(m, function)
        if (ir_is_editable(m, function))
            ir_foreach(m, function, block)
                ir_foreach(m, block, id)
                    if (op_is_access_chain(ir_op(m, id)))
                        hide_in_chain(m, ir_inst(m, id));
}
