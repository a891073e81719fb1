/* Bitwise operations and shifts. */
#include "edit/fold/fold.h"

/* (x & 6) & 3 = x & 2 */
static Id merge_masks(Folder *f, Id x, Id y)
{
    const Inst *inner = fold_operand(f, x, f->inst->op);
    if (!inner)
        return 0;
    Id mask = fold_evaluate(f->m, inner->op, f->inst->type, WORDS(as_binary(inner)->right, y), 0);
    return mask ? fold_to(f, inner->op, WORDS(as_binary(inner)->left, mask)) : 0;
}

static Id fold_bitwise(Folder *f, Id x, Id y)
{
    Module *m = f->m;
    uint32_t op = f->inst->op;
    if (ir_is_constant(m, x) && !ir_is_constant(m, y))
        return fold_to(f, op, WORDS(y, x));
    if (x == y)
        return op == OpBitwiseXor ? ir_const_splat(m, f->inst->type, 0) : fold_to_value(f, x);
    if (fold_is_int(m, y, 0))
        return fold_to_value(f, op == OpBitwiseAnd ? y : x);
    if (fold_is_int(m, y, -1))
        return op == OpBitwiseXor ? fold_to(f, OpNot, WORDS(x))
                                  : fold_to_value(f, op == OpBitwiseAnd ? x : y);
    return ir_is_constant(m, y) ? merge_masks(f, x, y) : 0;
}

static Id fold_shift(Folder *f, Id x, Id y)
{
    Module *m = f->m;
    if (fold_is_int(m, y, 0) || fold_is_int(m, x, 0))
        return fold_to_value(f, x);

    /* (x << 1) << 2 = x << 3, while that is less than the width */
    const Inst *inner = fold_operand(f, x, f->inst->op);
    uint64_t first, second, width = ir_scalar_width(m, f->inst->type);
    if (!inner || !ir_const_splat_bits(m, as_binary(inner)->right, &first) ||
        !ir_const_splat_bits(m, y, &second) || first >= width || second >= width - first)
        return 0;
    return fold_to(
        f, inner->op,
        WORDS(as_binary(inner)->left, ir_const_splat(m, ir_type_of(m, y), first + second)));
}

Id fold_bits(Folder *f)
{
    const Inst *inst = f->inst, *inner;
    if (!type_allows_arithmetic(f->m, inst->type) ||
        ir_lane_count(f->m, inst->type) > LIMIT_VECTOR_COMPONENTS)
        return 0;
    switch (inst->op) {
    case OpBitwiseAnd:
    case OpBitwiseOr:
    case OpBitwiseXor: return fold_bitwise(f, as_binary(inst)->left, as_binary(inst)->right);
    case OpShiftLeftLogical:
    case OpShiftRightLogical:
    case OpShiftRightArithmetic:
        return fold_shift(f, as_binary(inst)->left, as_binary(inst)->right);
    case OpNot:
    case OpBitReverse:
        inner = fold_operand(f, as_unary(inst)->value, inst->op);
        return inner ? fold_to_value(f, as_unary(inner)->value) : 0;
    default: return 0;
    }
}
