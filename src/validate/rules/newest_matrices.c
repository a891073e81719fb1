/* Converting, reducing and decoding cooperative matrices. */
#include "validate/rules/newest.h"

typedef struct Matrix {
    Id component, scope, rows, columns, use;
} Matrix;

static Matrix matrix_of(const Module *m, Id type)
{
    return (Matrix){ir_arg(m, type, 0), ir_arg(m, type, 1), ir_arg(m, type, 2), ir_arg(m, type, 3),
                    ir_arg(m, type, 4)};
}

static bool expect_matrix(Validator *v, Id type, Matrix *matrix)
{
    *matrix = matrix_of(v->m, type);
    return require(v, ir_op(v->m, type) == OpTypeCooperativeMatrixKHR,
                   "type %s is not an OpTypeCooperativeMatrixKHR", describe_type(v, type));
}

/* Whether `a` is `factor` times `b`. A specialization constant may have any value. */
static bool may_be_times(const Module *m, Id a, uint32_t factor, Id b)
{
    uint64_t first, second;
    return !ir_const_bits(m, a, &first) || !ir_const_bits(m, b, &second) ||
           first == factor * second;
}

static bool may_equal(const Module *m, Id a, Id b)
{
    return may_be_times(m, a, 1, b);
}

static bool may_accumulate(const Module *m, const Matrix *matrix)
{
    uint64_t use;
    return !ir_const_bits(m, matrix->use, &use) || use == CooperativeMatrixUseMatrixAccumulatorKHR;
}

static bool may_be_factor(const Module *m, const Matrix *matrix)
{
    uint64_t use;
    return !ir_const_bits(m, matrix->use, &use) || use <= CooperativeMatrixUseMatrixBKHR;
}

static bool may_become_factor(const Module *m, const Matrix *from, const Matrix *to)
{
    return from->use != to->use && may_accumulate(m, from) && may_be_factor(m, to);
}

static bool may_change_use(const Validator *v, const Matrix *from, const Matrix *to)
{
    if (has_capability(v, CapabilityCooperativeMatrixConversionsEXT))
        return may_become_factor(v->m, from, to) || may_become_factor(v->m, to, from);
    return has_capability(v, CapabilityCooperativeMatrixConversionsNV) &&
           may_become_factor(v->m, from, to);
}

static bool converts_numbers(uint32_t op)
{
    return op >= OpConvertFToU && op <= OpFConvert;
}

static void check_conversion(Validator *v)
{
    const Module *m = v->m;
    uint32_t op = v->inst->op;
    if (!require(v, ir_op(m, v->inst->type) == ir_op(m, arg_type(v, 0)),
                 "the operand and the result must be the same kind of matrix"))
        return;
    Matrix from = matrix_of(m, arg_type(v, 0)), to = matrix_of(m, v->inst->type);
    bool transposes = op == OpCooperativeMatrixTransposeNV ||
                      ir_has_decoration(m, v->id, DecorationCooperativeMatrixTransposeEXT);
    require(v, may_equal(m, from.scope, to.scope), "the matrices must have the same scope");
    require(v,
            may_equal(m, from.rows, transposes ? to.columns : to.rows) &&
                may_equal(m, from.columns, transposes ? to.rows : to.columns),
            "the matrices must have the same size%s", transposes ? ", transposed" : "");
    if (op == OpCooperativeMatrixConvertUseEXT)
        require(v,
                from.component == to.component ||
                    (has_trait(v, from.component, OF_INT) && has_trait(v, to.component, OF_INT) &&
                     v->facts[from.component].width == v->facts[to.component].width),
                "the matrices must have the same components, signedness aside");

    uint32_t use;
    if (op == OpCooperativeMatrixTransposeNV && ir_const_index(m, to.use, &use))
        require(v, use == CooperativeMatrixUseMatrixBKHR, "the result must be a matrix B");
    if (transposes)
        require(v, may_become_factor(m, &from, &to),
                "a transposition must turn an accumulator into a matrix A or B");
    else if (op == OpCooperativeMatrixConvertUseEXT)
        require(v, may_change_use(v, &from, &to),
                "the use must change from an accumulator to A or B, or back with "
                "CooperativeMatrixConversionsEXT");
    else
        require(
            v, may_equal(m, from.use, to.use) || (op != OpBitcast && may_change_use(v, &from, &to)),
            "this conversion cannot change the matrix's use that way");
}

void check_transposition(Validator *v)
{
    if (ir_has_decoration(v->m, v->id, DecorationCooperativeMatrixTransposeEXT))
        require(
            v,
            (converts_numbers(v->inst->op) || v->inst->op == OpCooperativeMatrixConvertUseEXT) &&
                ir_op(v->m, v->inst->type) == OpTypeCooperativeMatrixKHR,
            "CooperativeMatrixTransposeEXT is for a conversion of a cooperative matrix");
}

/* The type of the function at arg `at`: its args are the return type and then the parameters. */
static const Inst *expect_function(Validator *v, uint32_t at, uint32_t parameter_count)
{
    const Inst *function = ir_inst(v->m, v->inst->args[at]);
    if (!require(v, function->op == OpFunction, "operand %u must be a function", at + 1))
        return NULL;
    const Inst *type = ir_inst(v->m, function->args[1]);
    return require(v, type->count == parameter_count + 1, "%s must have %u parameters",
                   ir_describe(v->m, v->inst->args[at]), parameter_count)
               ? type
               : NULL;
}

static void check_reduction(Validator *v)
{
    const Module *m = v->m;
    Matrix from, to;
    if (!expect_matrix(v, arg_type(v, 0), &from) || !expect_matrix(v, v->inst->type, &to))
        return;
    require(v, from.component == to.component && may_equal(m, from.scope, to.scope),
            "the matrices must have the same components and scope");
    require(v, may_accumulate(m, &from) && may_accumulate(m, &to),
            "the matrices must be accumulators");
    switch (v->inst->args[1]) {
    case CooperativeMatrixReduceRowMask:
        require(v, may_equal(m, from.rows, to.rows), "reducing rows must keep their number");
        break;
    case CooperativeMatrixReduceColumnMask:
        require(v, may_equal(m, from.columns, to.columns),
                "reducing columns must keep their number");
        break;
    case CooperativeMatrixReduceRowMask | CooperativeMatrixReduceColumnMask: break;
    case CooperativeMatrixReduce2x2Mask:
        require(v,
                may_be_times(m, from.rows, 2, to.rows) &&
                    may_be_times(m, from.columns, 2, to.columns),
                "a 2x2 reduction must halve the rows and the columns");
        break;
    default:
        require(v, v->rules->has_unknown_capability,
                "the reduction must be by Row, Column, both, or 2x2");
    }
    const Inst *type = expect_function(v, 2, 2);
    for (uint32_t i = 0; type && i < type->count; i++)
        require(v, type->args[i] == from.component,
                "the function must take and return the matrix's components");
}

static void check_per_element(Validator *v)
{
    Matrix matrix;
    if (!expect_matrix(v, v->inst->type, &matrix) || !expect_arg_type(v, 0, v->inst->type))
        return;
    const Inst *type = expect_function(v, 1, v->inst->count + 1u);
    if (!type)
        return;
    require(v,
            fits(v, type->args[1], INT32) && fits(v, type->args[2], INT32) &&
                type->args[3] == matrix.component && type->args[0] == matrix.component,
            "the function must take a 32-bit row and column and a component, and return one");
    for (uint32_t i = 2; i < v->inst->count; i++) {
        bool is_matrix = has_trait(v, v->inst->args[i], FORM_COOPERATIVE);
        if (!is_matrix || expect_arg_type(v, i, v->inst->type))
            require(v, type->args[i + 2] == (is_matrix ? matrix.component : arg_type(v, i)),
                    "operand %u does not fit the function's parameter", i + 1);
    }
}

/* Returns the type of what the function gives, or zero. */
static Id check_decoder(Validator *v, uint32_t at)
{
    const Module *m = v->m;
    const Inst *type = expect_function(v, at, 3);
    if (!type)
        return 0;
    require(v,
            has_trait(v, type->args[1], FORM_POINTER) &&
                ir_arg(m, type->args[1], 0) == StorageClassPhysicalStorageBuffer,
            "a decode function's first parameter must point to PhysicalStorageBuffer");
    Id layout = arg_type(v, 2);
    for (uint32_t i = 2; i < type->count; i++) {
        const Inst *array = ir_inst(m, type->args[i]);
        require(v,
                array->op == OpTypeArray && fits(v, array->args[0], INT32) &&
                    (ir_op(m, layout) != OpTypeTensorLayoutNV ||
                     may_equal(m, array->args[1], ir_arg(m, layout, 0))),
                "a decode function's coordinates must be arrays of a 32-bit integer for each "
                "dimension of the layout");
    }
    return type->args[0];
}

static void check_decoders(Validator *v)
{
    enum {
        MEMORY_ACCESS = 3,
        ACCESS_WITH_VALUES = MemoryAccessAlignedMask | MemoryAccessMakePointerAvailableMask |
                             MemoryAccessMakePointerVisibleMask |
                             MemoryAccessAliasScopeINTELMaskMask | MemoryAccessNoAliasINTELMaskMask,
        SCALAR = TensorAddressingOperandsDecodeFuncMask,
        VECTOR = TensorAddressingOperandsDecodeVectorFuncMask
    };
    const Inst *inst = v->inst;
    uint32_t at = MEMORY_ACCESS + 1;
    for (uint32_t bits = inst->args[MEMORY_ACCESS] & ACCESS_WITH_VALUES; bits; bits &= bits - 1)
        at++;
    uint32_t mask = inst->args[at++];
    at += (mask & TensorAddressingOperandsTensorViewMask) != 0;
    Matrix matrix;
    if (!(mask & (SCALAR | VECTOR)) || !require(v, inst->type, "only a load can decode") ||
        !require(v, mask & SCALAR, "DecodeVectorFunc needs DecodeFunc too") ||
        !expect_matrix(v, inst->type, &matrix))
        return;
    need_capability(v, CapabilityCooperativeMatrixBlockLoadsNV, "DecodeFunc");
    require(v, check_decoder(v, at) == matrix.component,
            "DecodeFunc must return a component of the matrix");
    if (!(mask & VECTOR))
        return;
    need_capability(v, CapabilityCooperativeMatrixDecodeVectorNV, "DecodeVectorFunc");
    Id vector = check_decoder(v, at + 1);
    uint32_t lanes = v->facts[vector].lanes;
    require(v,
            has_trait(v, vector, FORM_VECTOR) && component_of(v, vector) == matrix.component &&
                (!lanes || lanes == 2 || lanes == 4 || lanes == 8),
            "DecodeVectorFunc must return 2, 4 or 8 components of the matrix");
}

void check_matrix_operation(Validator *v)
{
    uint32_t op = v->inst->op;
    Matrix matrix;
    switch (op) {
    case OpCooperativeMatrixConvertUseEXT:
    case OpCooperativeMatrixTransposeNV:
        if (expect_matrix(v, v->inst->type, &matrix))
            check_conversion(v);
        break;
    case OpCooperativeMatrixReduceEXT: check_reduction(v); break;
    case OpCooperativeMatrixPerElementOpEXT: check_per_element(v); break;
    case OpCooperativeMatrixLoadTensorNV:
    case OpCooperativeMatrixStoreTensorNV: check_decoders(v); break;
    case OpCooperativeMatrixGetCoordinateEXT:
        if (expect_matrix(v, arg_type(v, 0), &matrix))
            expect_shape(v, INT_VECTOR | WIDTH_32 | LANES_2, ANYTHING, INT32);
        break;
    default:
        if ((converts_numbers(op) || op == OpBitcast) && has_trait(v, v->id, FORM_COOPERATIVE))
            check_conversion(v);
    }
}
