#include "jobs/dxil/structure/conditions.h"

#include "edit/fold/fold.h"

enum {
    DEEPEST_COMPARISON = 6
};

static const struct {
    uint16_t op, normal;
    bool swaps, negates;
} comparisons[] = {
    {OpIEqual, OpIEqual, false, false},         {OpINotEqual, OpIEqual, false, true},
    {OpULessThan, OpULessThan, false, false},   {OpUGreaterThanEqual, OpULessThan, false, true},
    {OpUGreaterThan, OpULessThan, true, false}, {OpULessThanEqual, OpULessThan, true, true},
    {OpSLessThan, OpSLessThan, false, false},   {OpSGreaterThanEqual, OpSLessThan, false, true},
    {OpSGreaterThan, OpSLessThan, true, false}, {OpSLessThanEqual, OpSLessThan, true, true}};

Condition condition_of(const Module *m, Id value, bool is_negated)
{
    for (; ir_op(m, value) == OpLogicalNot; value = ir_as_unary(m, value)->value)
        is_negated = !is_negated;
    for (size_t i = 0; i < COUNT_OF(comparisons); i++)
        if (comparisons[i].op == ir_op(m, value))
            return (Condition){comparisons[i].normal, ir_arg(m, value, comparisons[i].swaps),
                               ir_arg(m, value, !comparisons[i].swaps),
                               is_negated != comparisons[i].negates};
    return (Condition){.left = value, .is_negated = is_negated};
}

bool is_repeatable(const Module *m, Id id)
{
    const Inst *inst = ir_inst(m, id);
    if (inst->op == OpLoad)
        return ir_storage_of(m, as_load(inst)->pointer) == StorageClassUniform;
    return inst->op != OpPhi && inst->op != OpVariable && ir_effect(m, inst) >= EFFECT_GUARDED;
}

static bool are_equal(const Module *m, Id a, Id b, uint32_t depth)
{
    if (a == b)
        return true;
    const Inst *one = ir_inst(m, a), *other = ir_inst(m, b);
    if (!depth || ir_op(m, one->parent) != OpLabel || one->op != other->op ||
        one->type != other->type || one->count != other->count || !is_repeatable(m, a))
        return false;
    for (uint32_t i = 0; i < one->count; i++)
        if (ir_arg_is_id(one, i) ? !are_equal(m, one->args[i], other->args[i], depth - 1)
                                 : one->args[i] != other->args[i])
            return false;
    return true;
}

/* Puts a constant on the left, and makes `0 < x` an equality if it is unsigned. */
static Condition normalize(Module *m, Condition c)
{
    uint64_t bits;
    if (c.op && ir_const_bits(m, c.right, &bits)) {
        Id type = ir_type_of(m, c.right);
        uint64_t least = c.op == OpSLessThan ? (low_bits(ir_scalar_width(m, type)) >> 1) + 1 : 0;
        if (c.op == OpIEqual)
            c = (Condition){c.op, c.right, c.left, c.is_negated};
        else if (bits != least)
            c = (Condition){c.op, ir_const_scalar(m, type, bits - 1), c.left, !c.is_negated};
    }
    if (c.op == OpULessThan && fold_is_int(m, c.left, 0))
        c = (Condition){OpIEqual, c.left, c.right, !c.is_negated};
    return c;
}

static bool have_operands(const Module *m, Condition c, Id left, Id right)
{
    return are_equal(m, c.left, left, DEEPEST_COMPARISON) &&
           are_equal(m, c.right, right, DEEPEST_COMPARISON);
}

bool conditions_agree(Module *m, Condition a, Condition b)
{
    a = normalize(m, a);
    b = normalize(m, b);
    return a.op == b.op && a.is_negated == b.is_negated &&
           (have_operands(m, a, b.left, b.right) ||
            (a.op == OpIEqual && have_operands(m, a, b.right, b.left)));
}

Id build_condition(Builder *b, Condition condition)
{
    for (size_t i = 0; i < COUNT_OF(comparisons); i++)
        if (comparisons[i].normal == condition.op && !comparisons[i].swaps &&
            comparisons[i].negates == condition.is_negated)
            return build_compare(b, comparisons[i].op, condition.left, condition.right);
    return condition.is_negated ? build_unary(b, OpLogicalNot, condition.left) : condition.left;
}
