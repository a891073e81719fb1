/* SPV_ARM_tensors: tensor types, their constants, and reading and writing them. */
#include "validate/rules/forms.h"

/* The args of a tensor type. The last two are optional. */
enum {
    ELEMENT,
    RANK,
    SHAPE
};

/* Zero if it is not known. */
static uint32_t rank_of(const Validator *v, Id tensor)
{
    uint32_t rank;
    return ir_const_index(v->m, ir_arg(v->m, tensor, RANK), &rank) ? rank : 0;
}

/* The constant that gives a dimension's size, or zero. */
static Id extent_of(const Validator *v, Id tensor, uint32_t dimension)
{
    Id shape = ir_arg(v->m, tensor, SHAPE);
    return ir_op(v->m, shape) == OpConstantComposite ? ir_arg(v->m, shape, dimension) : 0;
}

uint32_t check_tensor_type(Validator *v)
{
    const Inst *inst = v->inst;
    require(v, fits(v, inst->args[ELEMENT], ANY_SCALAR), "a tensor's elements must be scalars");
    if (inst->count > RANK && expect_arg(v, RANK, INT))
        require(v, !is_zero(v, inst->args[RANK]), "a tensor's rank must be at least 1");
    if (inst->count <= SHAPE)
        return HAS_DESCRIPTOR | HAS_NO_NULL;
    require(v, is_array_of(v, arg_type(v, SHAPE), INT, rank_of(v, v->id)),
            "a tensor's shape must be an array of as many integers as its rank says");
    for (uint32_t i = 0; extent_of(v, v->id, i); i++)
        require(v, !is_zero(v, extent_of(v, v->id, i)), "a tensor's sizes must be at least 1");
    return HAS_DESCRIPTOR;
}

/* Whether `part` is `whole` without its outermost dimension. */
static bool is_slice(const Validator *v, Id part, Id whole)
{
    uint32_t rank = rank_of(v, whole);
    Id element = ir_arg(v->m, whole, ELEMENT);
    if (rank <= 1 && part == element)
        return true;
    bool fit = rank != 1 && ir_op(v->m, part) == OpTypeTensorARM &&
               ir_arg(v->m, part, ELEMENT) == element &&
               (!rank || may_have_value(v, ir_arg(v->m, part, RANK), rank - 1));
    for (uint32_t i = 0; fit && extent_of(v, part, i); i++)
        fit = may_be_equal(v, extent_of(v, part, i), extent_of(v, whole, i + 1));
    return fit;
}

void check_tensor_parts(Validator *v)
{
    const Inst *inst = v->inst;
    bool lists_parts = inst->op == OpConstantComposite || inst->op == OpSpecConstantComposite;
    if (!lists_parts && arg_type(v, 0) == ir_arg(v->m, inst->type, ELEMENT))
        return;
    if (lists_parts)
        require(v, may_have_value(v, extent_of(v, inst->type, 0), inst->count),
                "there must be as many parts as the tensor's outermost size");
    for (uint32_t i = 0; i < inst->count; i++)
        if (!i || arg_type(v, i) != arg_type(v, i - 1))
            require(v, is_slice(v, arg_type(v, i), inst->type),
                    "part %u must be the tensor without its outermost dimension", i + 1);
}

static bool expect_rank(Validator *v)
{
    return require(v, ir_arg(v->m, arg_type(v, 0), RANK), "the tensor must have a rank");
}

static void check_access(Validator *v)
{
    bool reads = v->inst->op == OpTensorReadARM;
    Id tensor = arg_type(v, 0), element = ir_arg(v->m, tensor, ELEMENT);
    Id object = reads ? v->inst->type : arg_type(v, 2);
    uint32_t at = reads ? 2 : 3, mask = ir_arg(v->m, v->id, at);
    uint32_t available = TensorOperandsMakeElementAvailableARMMask;
    uint32_t visible = TensorOperandsMakeElementVisibleARMMask;
    expect_rank(v);
    require(v,
            object == element ||
                (ir_op(v->m, object) == OpTypeArray && ir_arg(v->m, object, 0) == element),
            "what is read or written must be an element of the tensor, or an array of them");
    require(v, is_array_of(v, arg_type(v, 1), INT, rank_of(v, tensor)),
            "the coordinates must be an array with an integer for each dimension");
    require(v, !(mask & (reads ? available : visible)),
            "MakeElementAvailableARM is for writes, and MakeElementVisibleARM for reads");
    require(v, !(mask & (available | visible)) || mask & TensorOperandsNonPrivateElementARMMask,
            "making an element available or visible needs NonPrivateElementARM");
    if (mask & TensorOperandsOutOfBoundsValueARMMask &&
        require(v, reads, "OutOfBoundsValueARM is for reads"))
        expect_arg_type(v, at + 1, element);
}

static void check_size_query(Validator *v)
{
    uint32_t rank = rank_of(v, arg_type(v, 0));
    uint64_t dimension;
    if (expect_rank(v) && rank && ir_const_bits(v->m, v->inst->args[1], &dimension))
        require(v, dimension < rank, "the dimension must be less than the tensor's rank");
}

void check_tensor_rules(Validator *v)
{
    static const Form forms[] = {
        {{OpTensorReadARM, OpTensorWriteARM}, 0, {TENSOR}, check_access},
        {{OpTensorQuerySizeARM}, INT, {TENSOR, INT | CONSTANT}, check_size_query}};
    APPLY_FORM(v, forms);
}
