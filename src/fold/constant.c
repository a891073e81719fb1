/* Evaluating instructions whose operands are constants: the bridge from the IR to the evaluator. */
#include "fold/fold.h"

#include "analysis/constants.h"

static Id make_constant(Module *m, Id type, const uint64_t **bits)
{
    uint32_t count = ir_element_count(m, type);
    if (!count)
        return ir_const_scalar(m, type, *(*bits)++);
    Id parts[LIMIT_VECTOR_COMPONENTS];
    for (uint32_t i = 0; i < count; i++)
        parts[i] = make_constant(m, ir_element_type(m, type, i), bits);
    return ir_const_composite(m, type, parts, count);
}

typedef bool (*Evaluator)(uint32_t, const Constant *, uint32_t, uint32_t, Constant *);

static Id evaluate(Module *m, Evaluator evaluator, uint32_t op, Id type, const Id *operands,
                   uint32_t count, uint32_t flags)
{
    Constant values[FOLD_MOST_OPERANDS], results[2];
    bool pair = ir_op(m, type) == OpTypeStruct;
    uint32_t members = pair ? 2 : 1;
    if (count > FOLD_MOST_OPERANDS || (pair && ir_element_count(m, type) != 2))
        return 0;
    for (uint32_t i = 0; i < count; i++)
        if (!constant_numbers(m, operands[i], &values[i]))
            return 0;
    results[1].rows = 0;
    for (uint32_t i = 0; i < members; i++) {
        Id member = pair ? ir_element_type(m, type, i) : type;
        if (!type_allows_arithmetic(m, member) || !constant_shape(m, member, &results[i]))
            return 0;
    }
    if (!evaluator(op, values, count, flags, results))
        return 0;

    Id parts[2];
    for (uint32_t i = 0; i < members; i++) {
        const uint64_t *bits = results[i].bits;
        parts[i] = make_constant(m, pair ? ir_element_type(m, type, i) : type, &bits);
    }
    return pair ? ir_const_composite(m, type, parts, 2) : parts[0];
}

Id fold_evaluate(Module *m, uint32_t op, Id type, const Id *operands, uint32_t count,
                 uint32_t flags)
{
    return evaluate(m, evaluate_core, op, type, operands, count, flags);
}

uint32_t fold_operands(const Module *m, const Inst *inst, const Id **operands)
{
    uint32_t count = inst->count;
    *operands = inst->args;
    switch (grammar_instruction(inst->op)->instruction_class) {
    case CLASS_ARITHMETIC:
    case CLASS_RELATIONAL_AND_LOGICAL:
    case CLASS_BIT:
    case CLASS_CONVERSION:
        while (count && !ir_arg_is_id(inst, count - 1))
            count--;
        return count <= FOLD_MOST_OPERANDS && inst->id_mask == low_bits(count) ? count : 0;
    case CLASS_EXTENSION: *operands = inst->args + 2; return ir_glsl_op(m, inst) ? count - 2 : 0;
    default: return inst->op == OpTranspose;
    }
}

Id fold_with_operands(Folder *f, Id id, const Id *operands, uint32_t count)
{
    Module *m = f->m;
    const Inst *inst = ir_inst(m, id);
    uint32_t traits = value_traits(m, id), glsl = ir_glsl_op(m, inst);
    if (traits & TRAIT_OTHER && effects_on(m, id) & DECORATION_FORBIDS_EDITS)
        return 0;

    /* Devices round these three as we do. For the others, a result that must match the device's in
     * another shader is folded only if it is exact. */
    bool correctly_rounded = inst->op == OpFAdd || inst->op == OpFSub || inst->op == OpFMul;
    uint32_t width = ir_scalar_width(m, inst->type);
    bool through_half = inst->op == OpQuantizeToF16 || glsl == GlslPackHalf2x16;
    bool exact = !float_rounds_to_nearest(&f->floats, width ? width : 32, through_half) ||
                 traits & TRAIT_OTHER || (traits & TRAIT_NO_CONTRACTION && !correctly_rounded);
    return evaluate(m, glsl ? evaluate_glsl : evaluate_core, glsl ? glsl : inst->op, inst->type,
                    operands, count, exact ? EVALUATE_EXACT_ONLY : 0);
}

Id fold_branch_target(const Module *m, const Inst *branch, Id selector)
{
    uint64_t value;
    if (!ir_const_bits(m, selector, &value))
        return 0;
    if (branch->op == OpBranchConditional)
        return branch->args[value ? 1 : 2];
    uint32_t width = ir_scalar_width(m, ir_type_of(m, selector)), words = width > 32 ? 2 : 1;
    for (uint32_t i = 2; i + words < branch->count; i += words + 1) {
        uint64_t literal = branch->args[i] | (words == 2 ? (uint64_t)branch->args[i + 1] << 32 : 0);
        if ((literal & low_bits(width)) == value)
            return branch->args[i + words];
    }
    return branch->args[1];
}
