/* Cooperative matrices and vectors, and the tensor layouts and views that address them. A size
 * that a specialization constant gives fits any other until it is frozen. */
#include "validate/rules/forms.h"

/* The args of a cooperative matrix type. An NV one has no use. */
enum {
    COMPONENT,
    SCOPE,
    ROWS,
    COLUMNS,
    USE
};

enum {
    MOST_DIMENSIONS = 5
};

static bool agree(const Validator *v, Id a, uint32_t of_a, Id b, uint32_t of_b)
{
    return may_be_equal(v, ir_arg(v->m, a, of_a), ir_arg(v->m, b, of_b));
}

static bool may_have_use(const Validator *v, Id matrix, uint32_t use)
{
    return may_have_value(v, ir_arg(v->m, matrix, USE), use);
}

/* Types */

static void check_workgroup_sizes_precede(Validator *v)
{
    const Inst *mode = ir_inst(v->m, v->rules->local_size_id);
    for (uint32_t i = 2; i < mode->count && v->m->pristine && is_strict(v); i++)
        require(v, mode->args[i] < v->id,
                "a matrix of the scope Workgroup must follow the constants of LocalSizeId");
}

void check_cooperative_matrix_type(Validator *v)
{
    const Inst *inst = v->inst;
    uint32_t scope;
    for (uint32_t i = SCOPE; i < inst->count; i++)
        expect_arg(v, i, INT | CONSTANT);
    if (ir_is_encoded_float(v->m, inst->args[COMPONENT]) && v->facts[v->id].width >= 8)
        need_capability(v,
                        v->facts[v->id].width == 16 ? CapabilityBFloat16CooperativeMatrixKHR
                                                    : CapabilityFloat8CooperativeMatrixEXT,
                        "a matrix of these floats");
    if (!ir_const_index(v->m, inst->args[SCOPE], &scope))
        return;

    require(v, scope == ScopeWorkgroup || scope == ScopeSubgroup,
            "the scope must be Workgroup or Subgroup%s", IF_VULKAN(v, "Scope-12243"));
    if (scope == ScopeWorkgroup)
        check_workgroup_sizes_precede(v);
}

static void check_permutation(Validator *v)
{
    uint32_t count = v->inst->count - 2u, seen = 0, value;
    if (!require(v, count <= MOST_DIMENSIONS && may_have_value(v, v->inst->args[0], count),
                 "a tensor view needs a place for each dimension"))
        return;
    for (uint32_t i = 2; i < v->inst->count && expect_arg(v, i, INT32); i++)
        if (ir_const_index(v->m, v->inst->args[i], &value) &&
            require(v, value < count && !(seen >> value & 1), "the places are no permutation"))
            seen |= 1u << value;
}

void check_tensor_addressing_type(Validator *v)
{
    uint64_t value;
    if (expect_arg(v, 0, INT32) && ir_const_bits(v->m, v->inst->args[0], &value))
        require(v, value >= 1 && value <= MOST_DIMENSIONS, "there must be 1 to %d dimensions",
                MOST_DIMENSIONS);
    if (v->inst->op == OpTypeTensorViewNV && expect_arg(v, 1, BOOL))
        check_permutation(v);
    else if (expect_arg(v, 1, INT32) && ir_const_bits(v->m, v->inst->args[1], &value))
        require(v, grammar_enumerant(OPERAND_TENSOR_CLAMP_MODE, (uint32_t)value),
                "%u is not a clamp mode", (uint32_t)value);
}

/* Arithmetic */

void check_elementwise_matrices(Validator *v)
{
    uint32_t op = v->inst->op;
    Id result = v->inst->type;
    bool is_nv = ir_op(v->m, result) == OpTypeCooperativeMatrixNV;
    require(v, (op < OpUMod || op > OpFMod) && !(is_nv && (op == OpFMul || op == OpIMul)),
            "%s cannot work on these matrices", op_name(op));
    ir_foreach_id(v->inst, ref) {
        Id type = type_of(v, *ref);
        bool alike = ir_op(v->m, type) == ir_op(v->m, result);
        for (uint32_t i = SCOPE; i <= USE; i++)
            alike &= agree(v, type, i, result, i);
        require(v, alike || !has_trait(v, type, FORM_COOPERATIVE),
                "the matrices must have the same kind, scope, size and use");
    }
}

static void check_product(Validator *v)
{
    Id types[] = {arg_type(v, 0), arg_type(v, 1), arg_type(v, 2), v->inst->type};
    bool fit = agree(v, types[0], COLUMNS, types[1], ROWS);
    for (uint32_t i = 0; i < COUNT_OF(types); i++) {
        require(v, may_have_use(v, types[i], MIN(i, CooperativeMatrixUseMatrixAccumulatorKHR)),
                "the matrices must have the uses A, B and accumulator");
        require(v, agree(v, types[i], SCOPE, v->inst->type, SCOPE),
                "the matrices must have the same scope");
        fit &= i < 2 || (agree(v, types[0], ROWS, types[i], ROWS) &&
                         agree(v, types[1], COLUMNS, types[i], COLUMNS));
    }
    require(v, fit, "the sizes of the matrices do not fit");
}

void check_matrix_length(Validator *v, uint32_t op, Id type)
{
    bool is_khr = op == OpCooperativeMatrixLengthKHR;
    expect_result(v, UINT32);
    require(v,
            ir_op(v->m, type) == (is_khr ? OpTypeCooperativeMatrixKHR : OpTypeCooperativeMatrixNV),
            "the operand must be a cooperative matrix type");
}

static void check_length(Validator *v)
{
    check_matrix_length(v, v->inst->op, v->inst->args[0]);
}

/* Memory */

static void expect_shared_pointer(Validator *v, uint32_t index)
{
    uint32_t storage_class = arg_storage(v, index);
    bool is_khr =
        v->inst->op == OpCooperativeMatrixLoadKHR || v->inst->op == OpCooperativeMatrixStoreKHR;
    require(v,
            storage_class == StorageClassWorkgroup || storage_class == StorageClassStorageBuffer ||
                storage_class == StorageClassPhysicalStorageBuffer || (is_khr && !v->rules->vulkan),
            "the pointer cannot be into %s%s", storage_name(storage_class),
            is_khr ? VUID("Pointer-08973") : "");
}

static void check_matrix_pointer(Validator *v)
{
    Id pointee = ir_pointee_type(v->m, arg_type(v, 0));
    require(v, !pointee || fits(v, pointee, NUMBERS),
            "the pointer must point to a numeric scalar or vector");
    expect_shared_pointer(v, 0);
}

static void check_strided_access(Validator *v)
{
    uint32_t at = v->inst->op == OpCooperativeMatrixLoadKHR ? 1 : 2, layout;
    check_matrix_pointer(v);
    if (ir_const_index(v->m, v->inst->args[at], &layout))
        require(v, layout > CooperativeMatrixLayoutColumnMajorKHR || v->inst->count > at + 1,
                "this layout needs a stride");
}

static void check_tensor_access(Validator *v)
{
    bool loads = v->inst->op == OpCooperativeMatrixLoadTensorNV;
    uint32_t at = check_memory_operands(v, 3, arg_storage(v, 0), loads, !loads);
    uint32_t mask = ir_arg(v->m, v->id, at++);
    expect_shared_pointer(v, 0);
    if (mask & TensorAddressingOperandsTensorViewMask)
        expect_operand(v, at, TENSOR_VIEW);
}

static void check_each_dimension(Validator *v)
{
    uint32_t each = v->inst->op == OpTensorLayoutSliceNV ? 2 : 1, count = v->inst->count - 1u;
    require(v, count % each == 0 && may_have_value(v, ir_arg(v->m, v->inst->type, 0), count / each),
            "there must be %s for each dimension",
            each == 2 ? "an offset and a span" : "one value");
}

static void expect_array_pointer(Validator *v, uint32_t index)
{
    Id pointee = ir_pointee_type(v->m, arg_type(v, index));
    expect_shared_pointer(v, index);
    require(
        v, !pointee || (type_is_array(v->m, pointee) && fits(v, ir_arg(v->m, pointee, 0), NUMBERS)),
        "operand %u must point to an array of numeric scalars or vectors", index + 1);
}

static void check_vector_access(Validator *v)
{
    expect_array_pointer(v, 0);
}

static void check_outer_product(Validator *v)
{
    check_vector_access(v);
    require(v, component_of(v, arg_type(v, 2)) == component_of(v, arg_type(v, 3)),
            "the vectors must have the same component type");
}

static void check_vector_product(Validator *v)
{
    const Id *args = v->inst->args;
    bool adds = v->inst->op == OpCooperativeVectorMatrixMulAddNV;
    uint32_t rows = adds ? 8 : 5, reading;
    expect_array_pointer(v, 2);
    if (adds)
        expect_array_pointer(v, 5);
    require(v, may_be_equal(v, ir_arg(v->m, v->inst->type, 1), args[rows]),
            "the result must have M components");
    if (ir_const_index(v->m, args[1], &reading) && reading != ComponentTypeSignedInt8PackedNV &&
        reading != ComponentTypeUnsignedInt8PackedNV)
        require(v, may_be_equal(v, ir_arg(v->m, arg_type(v, 0), 1), args[rows + 1]),
                "the input must have K components");
}

/* Conversions between arrays and matrices */

static bool is_word_or_half(const Validator *v, Id type)
{
    return fits(v, type, INT32) || fits(v, type, FLOAT | WIDTH_16 | WIDTH_32);
}

static void check_array_cast(Validator *v)
{
    Id from = arg_type(v, 0), to = v->inst->type;
    Id before = ir_arg(v->m, from, 0), after = ir_arg(v->m, to, 0);
    uint64_t from_bits = bits_in_array(v, from), to_bits = bits_in_array(v, to);
    require(v, is_word_or_half(v, before) && is_word_or_half(v, after),
            "the elements must be 32-bit integers, or 16- or 32-bit floats");
    if (v->inst->op == OpExtractSubArrayQCOM)
        require(v, before == after, "the arrays must have the same element type");
    else
        require(v, !from_bits || !to_bits || from_bits == to_bits,
                "the arrays must have the same size");
}

/* An invocation's array is a row of the matrix, or a column of a matrix B. */
static void check_matrix_slice(Validator *v)
{
    enum {
        FACTOR_BITS = 256
    };
    bool constructs = v->inst->op == OpCompositeConstructCoopMatQCOM;
    Id matrix = constructs ? v->inst->type : arg_type(v, 0);
    Id array = constructs ? arg_type(v, 0) : v->inst->type;
    Id component = component_of(v, matrix), element = ir_arg(v->m, array, 0);
    uint32_t use, length;
    require(v, element == component || fits(v, element, UINT32),
            "the elements must be of the matrix's component type, or 32-bit unsigned integers");
    require(v, may_have_value(v, ir_arg(v->m, matrix, SCOPE), ScopeSubgroup),
            "the scope must be Subgroup");
    if (!ir_const_index(v->m, ir_arg(v->m, matrix, USE), &use))
        return;
    bool is_factor = use != CooperativeMatrixUseMatrixAccumulatorKHR;
    require(v,
            fits(v, component, INT | (is_factor ? WIDTH_8 : WIDTH_32)) ||
                fits(v, component, FLOAT | WIDTH_16 | WIDTH_32),
            "a matrix of this use cannot be converted with this component type");
    if (!ir_const_index(
            v->m, ir_arg(v->m, matrix, use == CooperativeMatrixUseMatrixBKHR ? ROWS : COLUMNS),
            &length))
        return;
    uint64_t bits = (uint64_t)length * v->facts[component].width;
    require(v, !is_factor || bits == FACTOR_BITS, "a row of A or a column of B must have %d bits",
            FACTOR_BITS);
    require(v, !bits_in_array(v, array) || bits_in_array(v, array) == bits,
            "the array must be as large as a row of the matrix, or a column of B");
}

enum {
    FIXED = INT32 | CONSTANT,
    OFFSET = INT | WIDTH_32 | WIDTH_64
};

/* Where a matrix or a bias is, and how to read it. */
#define STORED POINTER, OFFSET, FIXED

/* clang-format off */
static const Form forms[] = {
    {{OpCooperativeMatrixLoadKHR},
     MATRIX_KHR, {POINTER, FIXED, INT, READ_ACCESS}, check_strided_access},
    {{OpCooperativeMatrixStoreKHR},
     0, {POINTER, MATRIX_KHR, FIXED, INT, WRITE_ACCESS}, check_strided_access},
    {{OpCooperativeMatrixMulAddKHR},
     MATRIX_KHR, {MATRIX_KHR, MATRIX_KHR, MATRIX_KHR}, check_product},
    {{OpCooperativeMatrixLoadNV},
     MATRIX_NV, {POINTER, INT, BOOL | CONSTANT, READ_ACCESS}, check_matrix_pointer},
    {{OpCooperativeMatrixStoreNV},
     0, {POINTER, MATRIX_NV, INT, BOOL | CONSTANT, WRITE_ACCESS}, check_matrix_pointer},
    {{OpCooperativeMatrixMulAddNV}, MATRIX_NV, {MATRIX_NV, MATRIX_NV, MATRIX_NV}, check_product},
    {{OpCooperativeMatrixLengthKHR, OpCooperativeMatrixLengthNV}, 0, {0}, check_length},
    
    {{OpCooperativeMatrixLoadTensorNV},
     MATRIX_KHR, {POINTER, SAME, TENSOR_LAYOUT}, check_tensor_access},
    {{OpCooperativeMatrixStoreTensorNV},
     0, {POINTER, MATRIX_KHR, TENSOR_LAYOUT}, check_tensor_access},
    {{OpTensorLayoutSetDimensionNV, OpTensorLayoutSetStrideNV, OpTensorLayoutSliceNV,
      OpTensorLayoutSetBlockSizeNV}, TENSOR_LAYOUT, {SAME, INT32, LIKEWISE}, check_each_dimension},
    {{OpCreateTensorLayoutNV, OpTensorLayoutSetClampValueNV}, TENSOR_LAYOUT, {SAME, INT32}, NULL},
    {{OpTensorViewSetDimensionNV, OpTensorViewSetStrideNV},
     TENSOR_VIEW, {SAME, INT32, LIKEWISE}, check_each_dimension},
    {{OpCreateTensorViewNV, OpTensorViewSetClipNV}, TENSOR_VIEW, {SAME, INT32, LIKEWISE}, NULL},

    {{OpCooperativeVectorLoadNV}, LONG_VECTOR, {POINTER, OFFSET, READ_ACCESS}, check_vector_access},
    {{OpCooperativeVectorStoreNV, OpCooperativeVectorReduceSumAccumulateNV},
     0, {POINTER, OFFSET, LONG_VECTOR, WRITE_ACCESS}, check_vector_access},
    {{OpCooperativeVectorOuterProductAccumulateNV},
     0, {POINTER, OFFSET, LONG_VECTOR, LONG_VECTOR, FIXED, FIXED, INT32}, check_outer_product},
    {{OpCooperativeVectorMatrixMulNV}, LONG_VECTOR,
     {LONG_VECTOR, FIXED, STORED, FIXED, FIXED, FIXED, BOOL | CONSTANT, INT32},
     check_vector_product},
    {{OpCooperativeVectorMatrixMulAddNV}, LONG_VECTOR,
     {LONG_VECTOR, FIXED, STORED, STORED, FIXED, FIXED, FIXED, BOOL | CONSTANT, INT32},
     check_vector_product},

    {{OpBitCastArrayQCOM, OpExtractSubArrayQCOM}, ARRAY, {ARRAY, INT32}, check_array_cast},
    {{OpCompositeConstructCoopMatQCOM}, MATRIX_KHR, {ARRAY}, check_matrix_slice},
    {{OpCompositeExtractCoopMatQCOM}, ARRAY, {MATRIX_KHR}, check_matrix_slice}};
/* clang-format on */

bool check_cooperative_rules(Validator *v)
{
    return APPLY_FORM(v, forms);
}
