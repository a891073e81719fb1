/* Booleans, comparisons and selects. */
#include "edit/fold/fold.h"

/* Each pair is a comparison and its negation, for NaN too. */
static const uint16_t opposites[][2] = {
    {OpLogicalEqual, OpLogicalNotEqual},
    {OpIEqual, OpINotEqual},
    {OpULessThan, OpUGreaterThanEqual},
    {OpSLessThan, OpSGreaterThanEqual},
    {OpUGreaterThan, OpULessThanEqual},
    {OpSGreaterThan, OpSLessThanEqual},
    {OpFOrdEqual, OpFUnordNotEqual},
    {OpFUnordEqual, OpFOrdNotEqual},
    {OpFOrdLessThan, OpFUnordGreaterThanEqual},
    {OpFUnordLessThan, OpFOrdGreaterThanEqual},
    {OpFOrdGreaterThan, OpFUnordLessThanEqual},
    {OpFUnordGreaterThan, OpFOrdLessThanEqual},
};

static Id truth(Folder *f, bool value)
{
    return ir_const_splat(f->m, f->inst->type, value);
}

/* Zero if the opcode has none. */
static uint32_t opposite_of(uint32_t op)
{
    for (size_t i = 0; i < COUNT_OF(opposites); i++)
        for (size_t side = 0; side < 2; side++)
            if (opposites[i][side] == op)
                return opposites[i][!side];
    return 0;
}

static bool are_opposites(const Folder *f, Id x, Id y)
{
    const Inst *first = fold_operand(f, x, ir_op(f->m, x));
    const Inst *second = first ? fold_operand(f, y, opposite_of(first->op)) : NULL;
    return second && as_binary(first)->left == as_binary(second)->left &&
           as_binary(first)->right == as_binary(second)->right;
}

static Id fold_not(Folder *f, Id x)
{
    const Inst *inner = fold_operand(f, x, ir_op(f->m, x));
    if (inner && inner->op == OpLogicalNot)
        return as_unary(inner)->value;
    return inner && opposite_of(inner->op) ? fold_to(f, opposite_of(inner->op), inner->args, 2) : 0;
}

static Id fold_and_or(Folder *f, Id x, Id y)
{
    const Module *m = f->m;
    bool is_or = f->inst->op == OpLogicalOr;
    if (x == y || fold_is_int(m, y, !is_or))
        return x;
    if (fold_is_int(m, y, is_or))
        return y;
    bool complements = (ir_op(m, x) == OpLogicalNot && as_unary(fold_look(m, x))->value == y) ||
                       (ir_op(m, y) == OpLogicalNot && as_unary(fold_look(m, y))->value == x);
    return complements ? truth(f, is_or) : 0;
}

static Id fold_logical_equal(Folder *f, Id x, Id y)
{
    bool equal = f->inst->op == OpLogicalEqual;
    if (x == y)
        return truth(f, equal);
    if (fold_is_int(f->m, y, equal))
        return x;
    return fold_is_int(f->m, y, !equal) ? fold_to(f, OpLogicalNot, WORDS(x)) : 0;
}

/* (c ? 1 : 0) != 0 = c */
static Id compare_select(Folder *f, Id x, Id y)
{
    Module *m = f->m;
    if (ir_op(m, x) != OpSelect || !ir_is_constant(m, y))
        return 0;
    const SelectOperands *select = as_select(fold_look(m, x));
    if (ir_type_of(m, select->condition) != f->inst->type)
        return 0;
    Id if_true = fold_evaluate(m, f->inst->op, f->inst->type, WORDS(select->if_true, y), 0);
    Id if_false = fold_evaluate(m, f->inst->op, f->inst->type, WORDS(select->if_false, y), 0);
    return if_true && if_false ? fold_to(f, OpSelect, WORDS(select->condition, if_true, if_false))
                               : 0;
}

/* clamp(x, 1, 2) < 0.5 = false: an ordering that holds at both bounds holds between them */
static Id compare_clamp(Folder *f, Id x, Id y)
{
    Module *m = f->m;
    const Inst *clamp = fold_look(m, x);
    uint32_t op = ir_glsl_op(m, clamp);
    if ((op != GlslFClamp && op != GlslNClamp) || f->inst->op < OpFOrdLessThan ||
        !(float_freedom_at(&f->floats, ir_scalar_width(m, clamp->type)) & FLOAT_ASSUME_FINITE) ||
        (f->traits | value_traits(m, x)) & TRAIT_NO_CONTRACTION)
        return 0;
    Id low = as_ext_inst(clamp)->operands[1], high = as_ext_inst(clamp)->operands[2];
    Id at_low = fold_evaluate(m, f->inst->op, f->inst->type, WORDS(low, y), 0);
    Id at_high = fold_evaluate(m, f->inst->op, f->inst->type, WORDS(high, y), 0);
    return at_low == at_high ? at_low : 0;
}

static Id fold_integer_comparison(Folder *f, Id x, Id y)
{
    uint32_t op = f->inst->op;
    if (x == y)
        return truth(f, op == OpIEqual || op == OpUGreaterThanEqual || op == OpSGreaterThanEqual ||
                            op == OpULessThanEqual || op == OpSLessThanEqual);
    if ((op == OpULessThan || op == OpUGreaterThanEqual) && fold_is_int(f->m, y, 0))
        return truth(f, op == OpUGreaterThanEqual);
    return compare_select(f, x, y);
}

static Id select_lanes(Folder *f, Id condition, Id x, Id y)
{
    Module *m = f->m;
    uint32_t lanes = ir_lane_count(m, f->inst->type), args[2 + LIMIT_VECTOR_COMPONENTS] = {x, y};
    for (uint32_t i = 0; i < lanes; i++) {
        uint64_t chosen;
        if (!ir_const_bits(m, ir_const_element(m, condition, i), &chosen))
            return 0;
        args[2 + i] = chosen ? i : lanes + i;
    }
    return fold_to(f, OpVectorShuffle, args, 2 + lanes);
}

static Id fold_select(Folder *f, Id condition, Id x, Id y)
{
    const Module *m = f->m;
    if (x == y || fold_is_int(m, condition, true) || ir_op(m, y) == OpUndef)
        return x;
    if (fold_is_int(m, condition, false) || ir_op(m, x) == OpUndef)
        return y;
    if (ir_is_constant(m, condition))
        return select_lanes(f, condition, x, y);
    if (ir_op(m, condition) == OpLogicalNot)
        return fold_to(f, OpSelect, WORDS(as_unary(fold_look(m, condition))->value, y, x));
    if (ir_op(m, x) == OpSelect && as_select(fold_look(m, x))->condition == condition)
        return fold_to(f, OpSelect, WORDS(condition, as_select(fold_look(m, x))->if_true, y));
    if (ir_op(m, y) == OpSelect && as_select(fold_look(m, y))->condition == condition)
        return fold_to(f, OpSelect, WORDS(condition, x, as_select(fold_look(m, y))->if_false));

    if (ir_type_of(m, condition) != f->inst->type)
        return 0;
    bool may_join = !f->may_poison || (ir_is_constant(m, x) && ir_is_constant(m, y));
    if (may_join && (fold_is_int(m, y, false) || y == condition))
        return fold_to(f, OpLogicalAnd, WORDS(condition, x));
    if (may_join && (fold_is_int(m, x, true) || x == condition))
        return fold_to(f, OpLogicalOr, WORDS(condition, y));
    /* a <= b ? x : a > b, which is what `a > b || x` comes to */
    if (may_join && are_opposites(f, condition, y))
        return fold_to(f, OpLogicalOr, WORDS(y, x));
    if (fold_is_int(m, x, false) && fold_is_int(m, y, true))
        return fold_to(f, OpLogicalNot, WORDS(condition));
    return 0;
}

Id fold_logic(Folder *f)
{
    const Module *m = f->m;
    const Inst *inst = f->inst;
    Id x = as_unary(inst)->value, y = inst->count > 1 ? as_binary(inst)->right : 0;
    if (ir_lane_count(m, inst->type) > LIMIT_VECTOR_COMPONENTS ||
        (inst->op != OpSelect && !type_allows_arithmetic(m, inst->type)))
        return 0;
    if (ir_is_constant(m, x) && !ir_is_constant(m, y) && op_is_commutative(inst->op))
        return fold_to(f, inst->op, WORDS(y, x));
    switch (inst->op) {
    case OpLogicalNot: return fold_not(f, x);
    case OpLogicalAnd:
    case OpLogicalOr: return fold_and_or(f, x, y);
    case OpLogicalEqual:
    case OpLogicalNotEqual: return fold_logical_equal(f, x, y);
    case OpSelect: return fold_select(f, x, y, as_select(inst)->if_false);
    default:
        if (inst->op >= OpIEqual && inst->op <= OpSLessThanEqual)
            return fold_integer_comparison(f, x, y);
        if (inst->op < OpFOrdEqual || inst->op > OpFUnordGreaterThanEqual || !ir_is_constant(m, y))
            return 0;
        return ir_op(m, x) == OpSelect ? compare_select(f, x, y) : compare_clamp(f, x, y);
    }
}
