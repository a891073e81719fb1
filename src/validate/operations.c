/* The result and operand types of the instructions that passes interpret. */
#include "analysis/types.h"
#include "validate/patterns.h"

/* Memory and calls */

static bool expect_pointer(Validator *v, uint32_t index)
{
    return has_trait(v, v->inst->args[index], FORM_POINTER) || expect_arg(v, index, POINTER);
}

/* Zero for an untyped pointer. */
static Id arg_pointee(const Validator *v, uint32_t index)
{
    return ir_pointee_type(v->m, arg_type(v, index));
}

static void check_not_void(Validator *v)
{
    uint32_t op = ir_op(v->m, v->inst->type);
    require(v, op != OpTypeVoid && op != OpTypeFunction, "the result cannot be of type %s",
            describe_type(v, v->inst->type));
}

NOINLINE static void check_variable(Validator *v)
{
    const Inst *inst = v->inst;
    bool untyped = inst->op == OpUntypedVariableKHR;
    const Inst *pointer = ir_inst(v->m, inst->type);
    if (!require(v, pointer->op == (untyped ? OpTypeUntypedPointerKHR : OpTypePointer),
                 "the result must be %s pointer", untyped ? "an untyped" : "a typed") ||
        !require(v, pointer->args[0] == inst->args[0],
                 "the storage class differs from the result type's") ||
        !require(v, (inst->args[0] == StorageClassFunction) == (v->function != 0),
                 "the storage class must be Function inside functions, and only there"))
        return;
    if (untyped && inst->count > 1 && !check_type_operand(v, inst->args[1]))
        return;
    uint32_t index = untyped ? 2 : 1;
    if (inst->count <= index)
        return;
    Id value = inst->args[index];
    bool address = op_is_variable(ir_op(v->m, value)) && ir_parent(v->m, value) == SECTION_GLOBALS;
    if (require(v, address || has_trait(v, value, IS_CONSTANT),
                "the initializer must be a constant or a global variable"))
        expect_arg_type(v, index, untyped ? inst->args[1] : pointer->args[1]);
}

/* DXC gives vk::image_format to the variable alone, and not to what is loaded from it. */
static bool is_raw_image(const Validator *v, Id pointee, Id value_type)
{
    return has_flag(v, SPK_BEFORE_HLSL_LEGALIZATION) && !is_strict(v) &&
           types_differ_in_format(v->m, pointee, value_type);
}

static void check_load(Validator *v)
{
    Id pointee = arg_pointee(v, 0);
    if (pointee != v->inst->type && expect_pointer(v, 0) && pointee &&
        !is_raw_image(v, pointee, v->inst->type))
        expect_result_type(v, pointee);
    if (has_trait(v, v->inst->type, FORM_OTHER))
        check_not_void(v);
}

static void check_store(Validator *v)
{
    Id pointee = arg_pointee(v, 0), object = arg_type(v, 1);
    if ((pointee && pointee == object) || !expect_pointer(v, 0) || !expect_arg(v, 1, ANYTHING))
        return;
    bool relaxed = v->level == VALIDATE_ESSENTIALS || has_flag(v, SPK_RELAX_STRUCT_STORE);
    if (pointee && !is_raw_image(v, pointee, object) &&
        !(relaxed && ir_op(v->m, object) == OpTypeStruct &&
          types_match_logically(v, pointee, object)))
        expect_arg_type(v, 1, pointee);
}

static void check_copy_memory(Validator *v)
{
    Id target = arg_pointee(v, 0), source = arg_pointee(v, 1);
    if (require(v, target || source, "at least one of the pointers must be typed") &&
        require(v, ir_op(v->m, target ? target : source) != OpTypeVoid, "void cannot be copied"))
        require(v, !target || !source || target == source,
                "the target points to %s, but the source to %s", describe_type(v, target),
                describe_type(v, source));
}

/* The type that the indices from arg `first` on lead to; zero after an error. */
static Id follow_indices(Validator *v, Id type, uint32_t first)
{
    const Inst *inst = v->inst;
    for (uint32_t i = first; i < inst->count; i++) {
        if (!fits(v, inst->args[i], INT) || !has_trait(v, inst->args[i], IS_VALUE))
            return expect_arg(v, i, INT), 0;
        uint32_t member = 0;
        bool is_struct = ir_op(v->m, type) == OpTypeStruct;
        if (is_struct && !ir_const_index(v->m, inst->args[i], &member))
            return reject(v, "the index into struct %s must be a constant that is not negative",
                          ir_describe(v->m, type));
        Id element = ir_element_type(v->m, type, member);
        if (!element && is_struct)
            return reject(v, "struct %s has no member %u", ir_describe(v->m, type), member);
        if (!element)
            return reject(v, "type %s cannot be indexed", describe_type(v, type));
        type = element;
    }
    return type;
}

static void check_access_chain(Validator *v)
{
    const Inst *inst = v->inst;
    Id base = arg_pointee(v, 0), result = ir_pointee_type(v->m, inst->type);
    if (!require(v, base, "the base must be a typed pointer") ||
        !require(v, result, "the result must be a typed pointer"))
        return;
    Id reached = follow_indices(v, base, op_is_access_chain(inst->op) ? 1 : 2);
    /* DXC types a part of a temporary copy of a buffer without its layout. */
    bool is_raw = reached && reached != result && has_flag(v, SPK_BEFORE_HLSL_LEGALIZATION) &&
                  !is_strict(v) && types_match_logically(v, reached, result);
    require(v, !reached || reached == result || is_raw,
            "the indices lead to %s, but the result points to %s", describe_type(v, reached),
            describe_type(v, result));
}

static void check_untyped_chain(Validator *v)
{
    uint32_t op = v->inst->op;
    bool has_element = op == OpUntypedPtrAccessChainKHR || op == OpUntypedInBoundsPtrAccessChainKHR;
    if (require(v, ir_op(v->m, v->inst->type) == OpTypeUntypedPointerKHR,
                "the result must be an untyped pointer") &&
        check_type_operand(v, v->inst->args[0]) && expect_pointer(v, 1) &&
        (!has_element || expect_arg(v, 2, INT)))
        follow_indices(v, v->inst->args[0], has_element ? 3 : 2);
}

static void check_array_length(Validator *v)
{
    bool untyped = v->inst->op == OpUntypedArrayLengthKHR;
    const Inst *type = ir_inst(v->m, untyped ? v->inst->args[0] : arg_pointee(v, 0));
    if (expect_result(v, UINT | WIDTH_32 | WIDTH_64) && expect_arg(v, untyped, POINTER) &&
        require(v, type->op == OpTypeStruct, "the array must be in a struct"))
        require(v,
                type->count && v->inst->args[1 + untyped] == type->count - 1u &&
                    ir_op(v->m, type->args[type->count - 1]) == OpTypeRuntimeArray,
                "the member must be the struct's last, and a runtime array");
}

static void check_call(Validator *v)
{
    const Module *m = v->m;
    const Inst *call = v->inst, *callee = ir_inst(m, call->args[0]);
    if (!require(v, callee->op == OpFunction, "%s is not a function",
                 ir_describe(m, call->args[0])))
        return;
    const Inst *type = ir_inst(m, callee->args[1]);
    if (!expect_result_type(v, callee->type) ||
        !require(v, call->count == type->count, "the call has %u arguments, but %s takes %u",
                 call->count - 1u, ir_describe(m, call->args[0]), type->count - 1u))
        return;
    bool relaxed = v->level == VALIDATE_ESSENTIALS || has_flag(v, SPK_BEFORE_HLSL_LEGALIZATION);
    for (uint32_t i = 1; i < call->count; i++) {
        if (arg_type(v, i) == type->args[i])
            continue;
        Id pointee = ir_pointee_type(m, type->args[i]);
        if (!relaxed || !pointee || !types_match_logically(v, pointee, arg_pointee(v, i)))
            expect_arg_type(v, i, type->args[i]);
    }
}

/* Composites */

/* Zero if it is not known. */
static uint32_t part_count(const Validator *v, Id type)
{
    uint32_t count;
    if (ir_op(v->m, type) == OpTypeVectorIdEXT)
        return ir_const_index(v->m, ir_arg(v->m, type, 1), &count) ? count : 0;
    return ir_element_count(v->m, type);
}

static bool expect_composite_result(Validator *v)
{
    Id type = v->inst->type;
    uint32_t op = ir_op(v->m, type);
    return require(
        v, op == OpTypeStruct || (ir_element_type(v->m, type, 0) && op != OpTypeRuntimeArray),
        "the result must be a composite, but has type %s", describe_type(v, type));
}

void check_parts(Validator *v)
{
    const Inst *inst = v->inst;
    uint32_t op = ir_op(v->m, inst->type);
    if (!expect_composite_result(v) || op == OpTypeTensorARM)
        return;
    uint32_t count = has_trait(v, inst->type, FORM_COOPERATIVE) ? 1 : part_count(v, inst->type);
    if (!require(v, inst->count == count || (!count && op != OpTypeStruct),
                 "the result has %u parts, but %u are given", count, inst->count))
        return;
    for (uint32_t i = 0; i < inst->count; i++)
        if (!expect_arg_type(v, i, ir_element_type(v->m, inst->type, i)))
            return;
}

void check_replicated_part(Validator *v)
{
    const Inst *type = ir_inst(v->m, v->inst->type);
    if (!expect_composite_result(v) || type->op == OpTypeTensorARM)
        return;
    for (uint32_t i = 0; i < (type->op == OpTypeStruct ? type->count : 1u); i++)
        expect_arg_type(v, 0, type->args[i]);
}

static void check_construct(Validator *v)
{
    const Inst *inst = v->inst;
    const Inst *type = ir_inst(v->m, inst->type);
    if (!has_trait(v, inst->type, FORM_VECTOR)) {
        check_parts(v);
        return;
    }
    uint64_t given = 0;
    uint32_t wanted = part_count(v, inst->type);
    bool known = wanted;
    for (uint32_t i = 0; i < inst->count; i++) {
        uint32_t count = 1;
        if (arg_type(v, i) != type->args[0]) {
            if (!expect_arg(v, i, ANY_SCALAR | FORM_VECTOR | RESULT_COMPONENT))
                return;
            count = part_count(v, arg_type(v, i));
        }
        known &= count != 0;
        given += count;
    }
    if (require(v, !known || given == wanted, "the result has %u components, but %u are given",
                wanted, (uint32_t)given))
        require(v,
                inst->count >= 2 || ir_has_capability(v->m, CapabilityLongVectorEXT) ||
                    type->op != OpTypeVector,
                "a vector must be constructed from at least two parts");
}

/* The same as follow_indices, for literals. */
static Id follow_literals(Validator *v, Id type, uint32_t first)
{
    const Inst *inst = v->inst;
    if (!require(v, inst->count > first, "there must be at least one index"))
        return 0;
    for (uint32_t i = first; i < inst->count; i++) {
        uint32_t index = inst->args[i], count = part_count(v, type);
        Id element = ir_element_type(v->m, type, index);
        if (!element || (count && index >= count))
            return reject(v, "type %s has no part %u", describe_type(v, type), index);
        type = element;
    }
    return type;
}

static void check_extract(Validator *v)
{
    Id part = follow_literals(v, arg_type(v, 0), 1);
    if (part && part != v->inst->type)
        expect_result_type(v, part);
}

static void check_insert(Validator *v)
{
    Id part = follow_literals(v, v->inst->type, 2);
    if (part)
        expect_arg_type(v, 0, part);
}

static void check_shuffle(Validator *v)
{
    const Inst *inst = v->inst;
    uint32_t wanted = part_count(v, inst->type);
    uint64_t first = part_count(v, arg_type(v, 0)), second = part_count(v, arg_type(v, 1));
    require(v, !wanted || inst->count - 2u == wanted,
            "the result has %u components, but %u are selected", wanted, inst->count - 2u);
    for (uint32_t i = 2; first && second && i < inst->count; i++)
        require(v, inst->args[i] < first + second || inst->args[i] == UINT32_MAX,
                "the operands have no component %u", inst->args[i]);
}

static void check_copy_logical(Validator *v)
{
    require(v, types_match_logically(v, v->inst->type, arg_type(v, 0)),
            "the operand's type %s does not match the result's logically",
            describe_type(v, arg_type(v, 0)));
}

static void check_select(Validator *v)
{
    if (has_trait(v, v->inst->args[0], FORM_VECTOR))
        expect_arg(v, 0, BOOLS | RESULT_LANES);
    check_not_void(v);
}

/* Arithmetic */

/* A vector counts as one column. */
typedef struct Dimensions {
    uint32_t rows, columns;
} Dimensions;

static Dimensions dimensions(const Validator *v, Id type)
{
    if (!has_trait(v, type, FORM_MATRIX))
        return (Dimensions){v->facts[type].lanes, 1};
    return (Dimensions){v->facts[ir_arg(v->m, type, 0)].lanes, v->facts[type].lanes};
}

static Dimensions transposed(Dimensions d)
{
    return (Dimensions){d.columns, d.rows};
}

static void check_product(Validator *v)
{
    Dimensions result = dimensions(v, v->inst->type);
    Dimensions left = dimensions(v, arg_type(v, 0)), right = dimensions(v, arg_type(v, 1));
    if (v->inst->op == OpVectorTimesMatrix) {
        left = transposed(left);
        result = transposed(result);
    } else if (v->inst->op == OpOuterProduct) {
        right = transposed(right);
    }
    require(v,
            left.columns == right.rows && result.rows == left.rows &&
                result.columns == right.columns,
            "the product of %ux%u and %ux%u (rows by columns) cannot be %ux%u", left.rows,
            left.columns, right.rows, right.columns, result.rows, result.columns);
}

static void check_transpose(Validator *v)
{
    Dimensions result = dimensions(v, v->inst->type), operand = dimensions(v, arg_type(v, 0));
    require(v, result.rows == operand.columns && result.columns == operand.rows,
            "the result must have the operand's rows as columns, and its columns as rows");
}

static void check_dot(Validator *v)
{
    require(v, same_lanes(v, v->inst->args[0], v->inst->args[1]),
            "the vectors must have the same number of components");
}

static void check_integer_dot(Validator *v)
{
    const Inst *inst = v->inst;
    bool accumulates = inst->op >= OpSDotAccSat;
    bool packed = has_trait(v, inst->args[0], FORM_SCALAR);
    check_dot(v);
    if (accumulates)
        expect_arg(v, 2, SAME);
    if (packed && expect_arg(v, 0, INT32))
        require(v, inst->count == (accumulates ? 4 : 3), "scalars need a packed vector format");
}

static void check_two_results(Validator *v)
{
    const Inst *type = ir_inst(v->m, v->inst->type);
    Id operand = arg_type(v, 0);
    require(v,
            type->op == OpTypeStruct && type->count == 2 && type->args[0] == operand &&
                type->args[1] == operand,
            "the result must be a struct of two members of the operands' type");
}

static uint32_t total_bits(const Validator *v, Id type)
{
    return (uint32_t)v->facts[type].width * v->facts[type].lanes;
}

static void check_bitcast(Validator *v)
{
    Id to = v->inst->type, from = arg_type(v, 0);
    bool to_pointer = has_trait(v, component_of(v, to), FORM_POINTER);
    bool from_pointer = has_trait(v, component_of(v, from), FORM_POINTER);
    if (to_pointer || from_pointer) {
        Id other = to_pointer ? from : to;
        require(v, to_pointer == from_pointer || has_trait(v, other, OF_INT),
                "a pointer can only be cast to or from a pointer or integers");
    } else if (has_trait(v, to, FORM_COOPERATIVE) || has_trait(v, from, FORM_COOPERATIVE)) {
        expect_arg(v, 0, ANYTHING | RESULT_LANES | RESULT_WIDTH);
    } else if (total_bits(v, to) && total_bits(v, from)) {
        require(v, total_bits(v, to) == total_bits(v, from),
                "the result has %u bits, but the operand has %u", total_bits(v, to),
                total_bits(v, from));
    }
}

/* The table */

enum {
    /* Arithmetic and conversions also take cooperative matrices. */
    ALL_INTS = INTS | FORM_COOPERATIVE,
    ALL_UINTS = UINTS | FORM_COOPERATIVE,
    ALL_FLOATS = FLOATS | FORM_COOPERATIVE,
    LIKE_RESULT = ALL_INTS | RESULT_LANES | RESULT_WIDTH, /* the signedness may differ */
    COMPARED_INTS = INTS | RESULT_LANES | FIRST_WIDTH,
    COMPARED_FLOATS = FLOATS | RESULT_LANES | FIRST_TYPE,
    COMPONENT = ANY_SCALAR | POINTER | RESULT_COMPONENT,
    PRODUCT_VECTOR = FLOAT_VECTOR | RESULT_COMPONENT,
    PRODUCT_MATRIX = FLOAT_MATRIX | RESULT_COMPONENT,
    CASTABLE = NUMBERS | FORM_COOPERATIVE | POINTER
};

/* clang-format off */
#define FLOAT_ARITHMETIC   {ALL_FLOATS, {SAME, SAME}, NULL}
#define INT_ARITHMETIC     {ALL_INTS, {LIKE_RESULT, LIKE_RESULT}, NULL}
#define SHIFT              {INTS, {LIKE_RESULT, INTS | RESULT_LANES}, NULL}
#define INT_COMPARISON     {BOOLS, {COMPARED_INTS, COMPARED_INTS}, NULL}
#define FLOAT_COMPARISON   {BOOLS, {COMPARED_FLOATS, COMPARED_FLOATS}, NULL}
#define FLOAT_TEST         {BOOLS, {COMPARED_FLOATS}, NULL}
#define LOGIC              {BOOLS, {SAME, SAME}, NULL}
#define DERIVATIVE         {FLOATS, {SAME}, NULL}
#define CONVERSION(to, from) {to, {(from) | RESULT_LANES}, NULL}
#define ONLY(check)        {0, {0}, check}
/* clang-format on */

static const Signature core_signatures[] = {
    [OpUndef] = ONLY(check_not_void),
    [OpExtInst] = ONLY(check_glsl_operation),
    [OpFunctionCall] = ONLY(check_call),
    [OpVariable] = ONLY(check_variable),
    [OpImageTexelPointer] = {POINTER, {POINTER, INTS, INT}, NULL},
    [OpLoad] = ONLY(check_load),
    [OpStore] = ONLY(check_store),
    [OpCopyMemory] = {0, {POINTER, POINTER}, check_copy_memory},
    [OpCopyMemorySized] = {0, {POINTER, POINTER, INT}, NULL},
    [OpAccessChain] = ONLY(check_access_chain),
    [OpInBoundsAccessChain] = ONLY(check_access_chain),
    [OpPtrAccessChain] = {0, {POINTER, INT}, check_access_chain},
    [OpInBoundsPtrAccessChain] = {0, {POINTER, INT}, check_access_chain},
    [OpArrayLength] = ONLY(check_array_length),
    [OpPtrEqual] = {BOOL, {POINTER, POINTER}, NULL},
    [OpPtrNotEqual] = {BOOL, {POINTER, POINTER}, NULL},
    [OpPtrDiff] = {INT, {POINTER, POINTER}, NULL},

    [OpVectorExtractDynamic] = {ANY_SCALAR | POINTER, {ANY_VECTOR | RESULT_COMPONENT, INT}, NULL},
    [OpVectorInsertDynamic] = {ANY_VECTOR, {SAME, COMPONENT, INT}, NULL},
    [OpVectorShuffle] = {ANY_VECTOR,
                         {ANY_VECTOR | RESULT_COMPONENT, ANY_VECTOR | RESULT_COMPONENT},
                         check_shuffle},
    [OpCompositeConstruct] = ONLY(check_construct),
    [OpCompositeExtract] = ONLY(check_extract),
    [OpCompositeInsert] = {0, {ANYTHING, SAME}, check_insert},
    [OpCopyObject] = {0, {SAME}, check_not_void},
    [OpCopyLogical] = ONLY(check_copy_logical),
    [OpTranspose] = {FLOAT_MATRIX, {PRODUCT_MATRIX}, check_transpose},
    [OpSelect] = {0, {BOOLS, SAME, SAME}, check_select},

    [OpConvertFToU] = CONVERSION(ALL_UINTS, ALL_FLOATS),
    [OpConvertFToS] = CONVERSION(ALL_INTS, ALL_FLOATS),
    [OpConvertSToF] = CONVERSION(ALL_FLOATS, ALL_INTS),
    [OpConvertUToF] = CONVERSION(ALL_FLOATS, ALL_INTS),
    [OpUConvert] = CONVERSION(ALL_UINTS, ALL_INTS),
    [OpSConvert] = CONVERSION(ALL_INTS, ALL_INTS),
    [OpFConvert] = CONVERSION(ALL_FLOATS, ALL_FLOATS),
    [OpSatConvertSToU] = CONVERSION(INTS, INTS),
    [OpSatConvertUToS] = CONVERSION(INTS, INTS),
    [OpQuantizeToF16] = {FLOATS | WIDTH_32, {SAME}, NULL},
    [OpConvertPtrToU] = {UINTS, {POINTER | FORM_VECTOR}, NULL},
    [OpConvertUToPtr] = {POINTER | FORM_VECTOR, {INTS}, NULL},
    [OpBitcast] = {CASTABLE, {CASTABLE}, check_bitcast},

    [OpSNegate] = {ALL_INTS, {LIKE_RESULT}, NULL},
    [OpFNegate] = {ALL_FLOATS, {SAME}, NULL},
    [OpIAdd] = INT_ARITHMETIC,
    [OpISub] = INT_ARITHMETIC,
    [OpIMul] = INT_ARITHMETIC,
    [OpSDiv] = INT_ARITHMETIC,
    [OpSRem] = INT_ARITHMETIC,
    [OpSMod] = INT_ARITHMETIC,
    [OpUDiv] = {ALL_UINTS, {SAME, SAME}, NULL},
    [OpUMod] = {UINTS, {SAME, SAME}, NULL},
    [OpFAdd] = FLOAT_ARITHMETIC,
    [OpFSub] = FLOAT_ARITHMETIC,
    [OpFMul] = FLOAT_ARITHMETIC,
    [OpFDiv] = FLOAT_ARITHMETIC,
    [OpFRem] = FLOAT_ARITHMETIC,
    [OpFMod] = FLOAT_ARITHMETIC,
    [OpVectorTimesScalar] = {FLOAT_VECTOR, {SAME, COMPONENT}, NULL},
    [OpMatrixTimesScalar] = {FLOAT_MATRIX | OF_INT | FORM_COOPERATIVE, {SAME, COMPONENT}, NULL},
    [OpVectorTimesMatrix] = {FLOAT_VECTOR, {PRODUCT_VECTOR, PRODUCT_MATRIX}, check_product},
    [OpMatrixTimesVector] = {FLOAT_VECTOR, {PRODUCT_MATRIX, PRODUCT_VECTOR}, check_product},
    [OpMatrixTimesMatrix] = {FLOAT_MATRIX, {PRODUCT_MATRIX, PRODUCT_MATRIX}, check_product},
    [OpOuterProduct] = {FLOAT_MATRIX, {PRODUCT_VECTOR, PRODUCT_VECTOR}, check_product},
    [OpDot] = {FLOAT, {PRODUCT_VECTOR, PRODUCT_VECTOR}, check_dot},
    [OpIAddCarry] = {0, {UINTS, UINTS | FIRST_TYPE}, check_two_results},
    [OpISubBorrow] = {0, {UINTS, UINTS | FIRST_TYPE}, check_two_results},
    [OpUMulExtended] = {0, {UINTS, UINTS | FIRST_TYPE}, check_two_results},
    [OpSMulExtended] = {0, {INTS, INTS | FIRST_TYPE}, check_two_results},

    [OpAny] = {BOOL, {BOOL_VECTOR}, NULL},
    [OpAll] = {BOOL, {BOOL_VECTOR}, NULL},
    [OpIsNan] = FLOAT_TEST,
    [OpIsInf] = FLOAT_TEST,
    [OpIsFinite] = FLOAT_TEST,
    [OpIsNormal] = FLOAT_TEST,
    [OpSignBitSet] = FLOAT_TEST,
    [OpLogicalEqual] = LOGIC,
    [OpLogicalNotEqual] = LOGIC,
    [OpLogicalOr] = LOGIC,
    [OpLogicalAnd] = LOGIC,
    [OpLogicalNot] = {BOOLS, {SAME}, NULL},
    [OpIEqual] = INT_COMPARISON,
    [OpINotEqual] = INT_COMPARISON,
    [OpUGreaterThan] = INT_COMPARISON,
    [OpSGreaterThan] = INT_COMPARISON,
    [OpUGreaterThanEqual] = INT_COMPARISON,
    [OpSGreaterThanEqual] = INT_COMPARISON,
    [OpULessThan] = INT_COMPARISON,
    [OpSLessThan] = INT_COMPARISON,
    [OpULessThanEqual] = INT_COMPARISON,
    [OpSLessThanEqual] = INT_COMPARISON,
    [OpLessOrGreater] = FLOAT_COMPARISON,
    [OpOrdered] = FLOAT_COMPARISON,
    [OpUnordered] = FLOAT_COMPARISON,
    [OpFOrdEqual] = FLOAT_COMPARISON,
    [OpFUnordEqual] = FLOAT_COMPARISON,
    [OpFOrdNotEqual] = FLOAT_COMPARISON,
    [OpFUnordNotEqual] = FLOAT_COMPARISON,
    [OpFOrdLessThan] = FLOAT_COMPARISON,
    [OpFUnordLessThan] = FLOAT_COMPARISON,
    [OpFOrdGreaterThan] = FLOAT_COMPARISON,
    [OpFUnordGreaterThan] = FLOAT_COMPARISON,
    [OpFOrdLessThanEqual] = FLOAT_COMPARISON,
    [OpFUnordLessThanEqual] = FLOAT_COMPARISON,
    [OpFOrdGreaterThanEqual] = FLOAT_COMPARISON,
    [OpFUnordGreaterThanEqual] = FLOAT_COMPARISON,

    [OpShiftRightLogical] = SHIFT,
    [OpShiftRightArithmetic] = SHIFT,
    [OpShiftLeftLogical] = SHIFT,
    [OpBitwiseOr] = {INTS, {LIKE_RESULT, LIKE_RESULT}, NULL},
    [OpBitwiseXor] = {INTS, {LIKE_RESULT, LIKE_RESULT}, NULL},
    [OpBitwiseAnd] = {INTS, {LIKE_RESULT, LIKE_RESULT}, NULL},
    [OpNot] = {INTS, {LIKE_RESULT}, NULL},
    [OpBitFieldInsert] = {INTS, {SAME, SAME, INT, INT}, NULL},
    [OpBitFieldSExtract] = {INTS, {SAME, INT, INT}, NULL},
    [OpBitFieldUExtract] = {INTS, {SAME, INT, INT}, NULL},
    [OpBitReverse] = {INTS, {SAME}, NULL},
    [OpBitCount] = {INTS, {INTS | RESULT_LANES}, NULL},

    [OpDPdx] = DERIVATIVE,
    [OpDPdy] = DERIVATIVE,
    [OpFwidth] = DERIVATIVE,
    [OpDPdxFine] = DERIVATIVE,
    [OpDPdyFine] = DERIVATIVE,
    [OpFwidthFine] = DERIVATIVE,
    [OpDPdxCoarse] = DERIVATIVE,
    [OpDPdyCoarse] = DERIVATIVE,
    [OpFwidthCoarse] = DERIVATIVE};

static void check_forward_references(Validator *v)
{
    bool refers_forward = false;
    ir_foreach_id(v->inst, ref)
        refers_forward |= !v->facts[*ref].traits || ir_op(v->m, *ref) == OpFunction;
    require(v, ext_set_is_non_semantic(ir_ext_set(v->m, v->inst)),
            "only non-semantic instructions may refer forward");
    require(v, refers_forward || !is_strict(v), "the instruction does not refer forward");
}

NOINLINE static void check_extension_operation(Validator *v)
{
    static const Signature fma = {FLOATS, {SAME, SAME, SAME}, NULL};
    static const Signature dot = {INT, {INTS, INTS | FIRST_WIDTH}, check_integer_dot};
    switch (v->inst->op) {
    case OpUntypedVariableKHR: check_variable(v); break;
    case OpUntypedAccessChainKHR:
    case OpUntypedInBoundsAccessChainKHR:
    case OpUntypedPtrAccessChainKHR:
    case OpUntypedInBoundsPtrAccessChainKHR: check_untyped_chain(v); break;
    case OpCompositeConstructReplicateEXT: check_replicated_part(v); break;
    case OpUntypedArrayLengthKHR: check_array_length(v); break;
    case OpFmaKHR: expect_signature(v, &fma, 0); break;
    case OpSDot:
    case OpUDot:
    case OpSUDot:
    case OpSDotAccSat:
    case OpUDotAccSat:
    case OpSUDotAccSat: expect_signature(v, &dot, 0); break;
    case OpExtInstWithForwardRefsKHR: check_forward_references(v); break;
    default: break;
    }
}

void check_operation(Validator *v)
{
    uint32_t op = v->inst->op;
    if (op >= COUNT_OF(core_signatures))
        check_extension_operation(v);
    else if (core_signatures[op].operands[0])
        expect_signature(v, &core_signatures[op], 0);
    else if (core_signatures[op].check)
        core_signatures[op].check(v);
}
