/* Sizes that constants give. They hold for any value of a specialization constant until it is
 * frozen, so these are the rules that specializing can break. */
#include "validate/rules/rules.h"

enum {
    MATRIX_ROWS = 2, /* the args of a cooperative matrix type */
    MATRIX_COLUMNS = 3
};

static bool is_zero(const Module *m, Id constant)
{
    uint64_t bits;
    return ir_const_bits(m, constant, &bits) && !bits;
}

static bool may_be_equal(const Module *m, Id a, Id b)
{
    uint64_t first, second;
    return !ir_const_bits(m, a, &first) || !ir_const_bits(m, b, &second) || first == second;
}

void check_tensor_type(Validator *v)
{
    const Inst *shape = ir_inst(v->m, ir_arg(v->m, v->id, 2));
    Id rank = ir_arg(v->m, v->id, 1);
    uint32_t count, length = ir_element_count(v->m, shape->type);
    require(v, !is_zero(v->m, rank), "a tensor's rank must be at least 1");
    require(v, !length || !ir_const_index(v->m, rank, &count) || count == length,
            "a tensor's shape must have as many sizes as its rank says");
    if (shape->op == OpConstantComposite)
        ir_foreach_id(shape, size)
            require(v, !is_zero(v->m, *size), "a tensor's sizes must be at least 1");
}

void check_stride_id(Validator *v, Id stride)
{
    require(v, !is_zero(v->m, stride), "the stride must not be 0");
}

/* Zero if that is not known. */
static uint64_t bits_in_array(const Module *m, Id type)
{
    return ir_op(m, type) == OpTypeArray ? (uint64_t)ir_element_count(m, type) *
                                               ir_scalar_width(m, ir_element_type(m, type, 0))
                                         : 0;
}

void check_constant_data(Validator *v)
{
    uint64_t bits = bits_in_array(v->m, v->inst->type);
    require(v, !bits || (bits + 31) / 32 == v->inst->count,
            "the data must have as many words as the array takes");
}

void check_converted_size(Validator *v)
{
    uint64_t before = bits_in_array(v->m, arg_type(v, 0));
    uint64_t after = bits_in_array(v->m, v->inst->type);
    require(v, !before || !after || before == after, "the arrays must have the same size");
}

void check_matrix_product_sizes(Validator *v)
{
    const Module *m = v->m;
    Id a = arg_type(v, 0), b = arg_type(v, 1), sums[] = {arg_type(v, 2), v->inst->type};
    ir_foreach_id(v->inst, ref)
        if (!require(v,
                     has_trait(v, *ref, FORM_COOPERATIVE) && has_trait(v, v->id, FORM_COOPERATIVE),
                     "the operands and the result must be cooperative matrices"))
            return;
    bool fit = may_be_equal(m, ir_arg(m, a, MATRIX_COLUMNS), ir_arg(m, b, MATRIX_ROWS));
    for (size_t i = 0; i < COUNT_OF(sums); i++)
        fit &= may_be_equal(m, ir_arg(m, a, MATRIX_ROWS), ir_arg(m, sums[i], MATRIX_ROWS)) &&
               may_be_equal(m, ir_arg(m, b, MATRIX_COLUMNS), ir_arg(m, sums[i], MATRIX_COLUMNS));
    require(v, fit, "the sizes of the matrices do not fit");
}
