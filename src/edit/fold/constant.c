/* Evaluating instructions whose operands are constants: the bridge from the IR to the evaluator. */
#include "edit/fold/fold.h"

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

static Id declare_results(Module *m, Id type, const Constant *results)
{
    bool pair = ir_op(m, type) == OpTypeStruct;
    Id parts[2];
    for (uint32_t i = 0; i <= pair; i++) {
        Id member = pair ? ir_element_type(m, type, i) : type;
        const uint64_t *bits = results[i].bits;
        if (!type_allows_arithmetic(m, member))
            return 0;
        parts[i] = make_constant(m, member, &bits);
    }
    return pair ? ir_const_composite(m, type, parts, 2) : parts[0];
}

static bool read_operands(const Module *m, const Id *operands, uint32_t count, Constant *values)
{
    for (uint32_t i = 0; i < count; i++)
        if (i == MOST_COMPUTED_OPERANDS || !constant_numbers(m, operands[i], &values[i]))
            return false;
    return true;
}

Id fold_evaluate(Module *m, uint32_t op, Id type, const Id *operands, uint32_t count,
                 uint32_t flags)
{
    Constant values[MOST_COMPUTED_OPERANDS], results[2];
    return read_operands(m, operands, count, values) && constant_result_shapes(m, type, results) &&
                   evaluate_core(op, values, count, flags, results)
               ? declare_results(m, type, results)
               : 0;
}

Id fold_with_operands(Folder *f, Id id, const Id *operands, uint32_t count)
{
    Constant values[MOST_COMPUTED_OPERANDS], results[2];
    return read_operands(f->m, operands, count, values) &&
                   constant_compute(f->m, &f->floats, id, values, count, results)
               ? declare_results(f->m, ir_type_of(f->m, id), results)
               : 0;
}

Id fold_branch_target(const Module *m, const Inst *branch, Id selector)
{
    uint64_t value;
    if (!ir_const_bits(m, selector, &value))
        return 0;
    if (branch->op == OpBranchConditional)
        return value ? as_conditional(branch)->if_true : as_conditional(branch)->if_false;
    uint32_t width = ir_scalar_width(m, ir_type_of(m, selector)), words = width > 32 ? 2 : 1;
    for (uint32_t i = OPERAND_INDEX(SwitchOperands, cases); i + words < branch->count;
         i += words + 1) {
        uint64_t literal = branch->args[i] | (words == 2 ? (uint64_t)branch->args[i + 1] << 32 : 0);
        if ((literal & low_bits(width)) == value)
            return branch->args[i + words];
    }
    return as_switch(branch)->otherwise;
}
