/* Which instructions can be evaluated, what they take, and who computes them. */
#include "spirv/evaluate/evaluation.h"

typedef enum ResultForm {
    ANY_RESULT,
    BOOLS,
    INTS,
    FLOATS,
    ONE_BOOL,
    ONE_INT,
    ONE_FLOAT,
    INT_PAIR,
    FLOAT_PAIR,
    FLOAT_INT_PAIR
} ResultForm;

typedef enum OperandForm {
    NO_OPERAND,
    ANY_OPERAND,
    RESULT_TYPE,
    FIRST_TYPE, /* that of the first operand */
    INT_EACH,   /* of any width, with a component for each of the result's */
    FLOAT_EACH,
    CONDITION,
    INT_SCALAR,
    FLOAT_SCALAR,
    BOOL_VECTOR, /* here a scalar counts as a vector, and a vector as a matrix */
    INT_VECTOR,
    FLOAT_VECTOR,
    FLOAT_MATRIX /* of the result's width */
} OperandForm;

enum {
    MOST_OPERANDS = 4
};

typedef struct Rule {
    ComponentHandler *each;
    WholeHandler *whole;
    uint8_t result;                  /* ResultForm */
    uint8_t operands[MOST_OPERANDS]; /* OperandForm */
} Rule;

#define EACH(result, handler, ...) ((Rule){handler, NULL, result, {__VA_ARGS__}})
#define WHOLE(result, handler, ...) ((Rule){NULL, handler, result, {__VA_ARGS__}})

static Rule core_rule(uint32_t opcode)
{
    switch (opcode) {
    case OpSNegate:
    case OpNot:
    case OpBitReverse: return EACH(INTS, evaluate_integer, RESULT_TYPE);
    case OpIAdd:
    case OpISub:
    case OpIMul:
    case OpBitwiseOr:
    case OpBitwiseXor:
    case OpBitwiseAnd: return EACH(INTS, evaluate_integer, RESULT_TYPE, RESULT_TYPE);
    case OpBitCount: return EACH(INTS, evaluate_integer, INT_EACH);
    case OpUDiv:
    case OpSDiv:
    case OpUMod:
    case OpSRem:
    case OpSMod: return EACH(INTS, evaluate_integer_division, RESULT_TYPE, RESULT_TYPE);
    case OpShiftRightLogical:
    case OpShiftRightArithmetic:
    case OpShiftLeftLogical: return EACH(INTS, evaluate_shift, RESULT_TYPE, INT_EACH);
    case OpBitFieldInsert:
        return EACH(INTS, evaluate_bit_field, RESULT_TYPE, RESULT_TYPE, INT_SCALAR, INT_SCALAR);
    case OpBitFieldSExtract:
    case OpBitFieldUExtract:
        return EACH(INTS, evaluate_bit_field, RESULT_TYPE, INT_SCALAR, INT_SCALAR);
    case OpIAddCarry:
    case OpISubBorrow:
    case OpUMulExtended:
    case OpSMulExtended: return EACH(INT_PAIR, evaluate_extended_integer, RESULT_TYPE, RESULT_TYPE);
    case OpIEqual:
    case OpINotEqual:
    case OpUGreaterThan:
    case OpSGreaterThan:
    case OpUGreaterThanEqual:
    case OpSGreaterThanEqual:
    case OpULessThan:
    case OpSLessThan:
    case OpULessThanEqual:
    case OpSLessThanEqual: return EACH(BOOLS, evaluate_integer_comparison, INT_EACH, FIRST_TYPE);
    case OpSDot:
    case OpUDot:
    case OpSUDot: return WHOLE(ONE_INT, evaluate_integer_dot, INT_VECTOR, FIRST_TYPE);
    case OpSDotAccSat:
    case OpUDotAccSat:
    case OpSUDotAccSat:
        return WHOLE(ONE_INT, evaluate_integer_dot, INT_VECTOR, FIRST_TYPE, RESULT_TYPE);
    case OpLogicalNot: return EACH(BOOLS, evaluate_integer, RESULT_TYPE);
    case OpLogicalEqual:
    case OpLogicalNotEqual:
    case OpLogicalOr:
    case OpLogicalAnd: return EACH(BOOLS, evaluate_integer, RESULT_TYPE, RESULT_TYPE);
    case OpAny:
    case OpAll: return WHOLE(ONE_BOOL, evaluate_any_or_all, BOOL_VECTOR);
    case OpSelect: return EACH(ANY_RESULT, evaluate_select, CONDITION, RESULT_TYPE, RESULT_TYPE);
    case OpUConvert:
    case OpSConvert:
    case OpSatConvertSToU:
    case OpSatConvertUToS: return EACH(INTS, evaluate_integer_conversion, INT_EACH);
    case OpConvertFToU:
    case OpConvertFToS: return EACH(INTS, evaluate_float_to_integer, FLOAT_EACH);
    case OpConvertSToF:
    case OpConvertUToF: return EACH(FLOATS, evaluate_conversion_to_float, INT_EACH);
    case OpFConvert: return EACH(FLOATS, evaluate_conversion_to_float, FLOAT_EACH);
    case OpQuantizeToF16: return EACH(FLOATS, evaluate_quantize, RESULT_TYPE);
    case OpBitcast: return WHOLE(ANY_RESULT, evaluate_bitcast, ANY_OPERAND);
    case OpFNegate: return EACH(FLOATS, evaluate_float, RESULT_TYPE);
    case OpFAdd:
    case OpFSub:
    case OpFMul:
    case OpFDiv:
    case OpFRem:
    case OpFMod: return EACH(FLOATS, evaluate_float, RESULT_TYPE, RESULT_TYPE);
    case OpFmaKHR: return EACH(FLOATS, evaluate_float, RESULT_TYPE, RESULT_TYPE, RESULT_TYPE);
    case OpVectorTimesScalar:
    case OpMatrixTimesScalar: return EACH(FLOATS, evaluate_float, RESULT_TYPE, FLOAT_SCALAR);
    case OpIsNan:
    case OpIsInf:
    case OpIsFinite:
    case OpIsNormal:
    case OpSignBitSet: return EACH(BOOLS, evaluate_float_class, FLOAT_EACH);
    case OpLessOrGreater:
    case OpOrdered:
    case OpUnordered:
    case OpFOrdEqual:
    case OpFUnordEqual:
    case OpFOrdNotEqual:
    case OpFUnordNotEqual:
    case OpFOrdLessThan:
    case OpFUnordLessThan:
    case OpFOrdGreaterThan:
    case OpFUnordGreaterThan:
    case OpFOrdLessThanEqual:
    case OpFUnordLessThanEqual:
    case OpFOrdGreaterThanEqual:
    case OpFUnordGreaterThanEqual:
        return EACH(BOOLS, evaluate_float_comparison, FLOAT_EACH, FIRST_TYPE);
    case OpDot:
    case OpVectorTimesMatrix:
    case OpMatrixTimesVector:
    case OpMatrixTimesMatrix:
    case OpOuterProduct: return WHOLE(FLOATS, evaluate_product, FLOAT_MATRIX, FLOAT_MATRIX);
    case OpTranspose: return WHOLE(FLOATS, evaluate_transpose, FLOAT_MATRIX);
    default: return (Rule){0};
    }
}

static Rule glsl_rule(uint32_t instruction)
{
    switch (instruction) {
    case GlslSAbs:
    case GlslSSign: return EACH(INTS, evaluate_glsl_integer, RESULT_TYPE);
    case GlslFindILsb:
    case GlslFindSMsb:
    case GlslFindUMsb: return EACH(INTS, evaluate_glsl_integer, INT_EACH);
    case GlslUMin:
    case GlslSMin:
    case GlslUMax:
    case GlslSMax: return EACH(INTS, evaluate_glsl_integer, RESULT_TYPE, RESULT_TYPE);
    case GlslUClamp:
    case GlslSClamp:
        return EACH(INTS, evaluate_glsl_integer, RESULT_TYPE, RESULT_TYPE, RESULT_TYPE);
    case GlslRound:
    case GlslRoundEven:
    case GlslTrunc:
    case GlslFloor:
    case GlslCeil:
    case GlslFract:
    case GlslSqrt:
    case GlslInverseSqrt: return EACH(FLOATS, evaluate_glsl_float, RESULT_TYPE);
    case GlslFMix:
    case GlslSmoothStep:
    case GlslFma: return EACH(FLOATS, evaluate_glsl_float, RESULT_TYPE, RESULT_TYPE, RESULT_TYPE);
    case GlslFAbs:
    case GlslFSign: return EACH(FLOATS, evaluate_glsl_ordering, RESULT_TYPE);
    case GlslFMin:
    case GlslFMax:
    case GlslNMin:
    case GlslNMax:
    case GlslStep: return EACH(FLOATS, evaluate_glsl_ordering, RESULT_TYPE, RESULT_TYPE);
    case GlslFClamp:
    case GlslNClamp:
        return EACH(FLOATS, evaluate_glsl_ordering, RESULT_TYPE, RESULT_TYPE, RESULT_TYPE);
    case GlslRadians:
    case GlslDegrees:
    case GlslSin:
    case GlslCos:
    case GlslTan:
    case GlslAsin:
    case GlslAcos:
    case GlslAtan:
    case GlslSinh:
    case GlslCosh:
    case GlslTanh:
    case GlslAsinh:
    case GlslAcosh:
    case GlslAtanh:
    case GlslExp:
    case GlslLog:
    case GlslExp2:
    case GlslLog2: return EACH(FLOATS, evaluate_glsl_elementary, RESULT_TYPE);
    case GlslAtan2:
    case GlslPow: return EACH(FLOATS, evaluate_glsl_elementary, RESULT_TYPE, RESULT_TYPE);
    case GlslLdexp: return EACH(FLOATS, evaluate_ldexp, RESULT_TYPE, INT_EACH);
    case GlslFrexpStruct: return EACH(FLOAT_INT_PAIR, evaluate_frexp, RESULT_TYPE);
    case GlslModfStruct: return EACH(FLOAT_PAIR, evaluate_modf, RESULT_TYPE);
    case GlslPackSnorm4x8:
    case GlslPackUnorm4x8:
    case GlslPackSnorm2x16:
    case GlslPackUnorm2x16:
    case GlslPackHalf2x16: return WHOLE(ONE_INT, evaluate_pack, FLOAT_VECTOR);
    case GlslUnpackSnorm4x8:
    case GlslUnpackUnorm4x8:
    case GlslUnpackSnorm2x16:
    case GlslUnpackUnorm2x16:
    case GlslUnpackHalf2x16: return WHOLE(FLOATS, evaluate_unpack, INT_SCALAR);
    case GlslPackDouble2x32:
    case GlslUnpackDouble2x32: return WHOLE(ANY_RESULT, evaluate_bitcast, ANY_OPERAND);
    case GlslDeterminant: return WHOLE(ONE_FLOAT, evaluate_determinant, FLOAT_MATRIX);
    case GlslMatrixInverse: return WHOLE(FLOATS, evaluate_inverse, RESULT_TYPE);
    case GlslLength: return WHOLE(ONE_FLOAT, evaluate_geometry, FLOAT_VECTOR);
    case GlslDistance: return WHOLE(ONE_FLOAT, evaluate_geometry, FLOAT_VECTOR, FIRST_TYPE);
    case GlslNormalize: return WHOLE(FLOATS, evaluate_geometry, RESULT_TYPE);
    case GlslCross:
    case GlslReflect: return WHOLE(FLOATS, evaluate_geometry, RESULT_TYPE, RESULT_TYPE);
    case GlslFaceForward:
        return WHOLE(FLOATS, evaluate_geometry, RESULT_TYPE, RESULT_TYPE, RESULT_TYPE);
    case GlslRefract:
        return WHOLE(FLOATS, evaluate_geometry, RESULT_TYPE, RESULT_TYPE, FLOAT_SCALAR);
    default: return (Rule){0};
    }
}

static bool is_well_formed(const Constant *constant)
{
    uint32_t width = constant->width;
    bool wide = width == 16 || width == 32 || width == 64;
    bool known = constant->kind == NUMBER_BOOL  ? width == 1
                 : constant->kind == NUMBER_INT ? wide || width == 8
                                                : constant->kind == NUMBER_FLOAT && wide;
    uint64_t count = (uint64_t)constant->rows * constant->columns;
    return known && count >= 1 && count <= LIMIT_VECTOR_COMPONENTS;
}

static bool same_shape(const Constant *a, const Constant *b)
{
    return a->rows == b->rows && a->columns == b->columns;
}

static bool same_type(const Constant *a, const Constant *b)
{
    return a->kind == b->kind && a->width == b->width && same_shape(a, b);
}

static bool is_scalar_of(const Constant *constant, NumberKind kind)
{
    return constant->kind == kind && component_count(constant) == 1;
}

static bool is_vector_of(const Constant *constant, NumberKind kind)
{
    return constant->kind == kind && constant->columns == 1;
}

static bool result_fits(ResultForm form, const Constant *result)
{
    const Constant *second = &result[1];
    if (!is_well_formed(result) || (form >= INT_PAIR ? !is_well_formed(second) : second->rows != 0))
        return false;
    switch (form) {
    case BOOLS: return result->kind == NUMBER_BOOL;
    case INTS: return result->kind == NUMBER_INT;
    case FLOATS: return result->kind == NUMBER_FLOAT;
    case ONE_BOOL: return is_scalar_of(result, NUMBER_BOOL);
    case ONE_INT: return is_scalar_of(result, NUMBER_INT);
    case ONE_FLOAT: return is_scalar_of(result, NUMBER_FLOAT);
    case INT_PAIR: return result->kind == NUMBER_INT && same_type(result, second);
    case FLOAT_PAIR: return result->kind == NUMBER_FLOAT && same_type(result, second);
    case FLOAT_INT_PAIR:
        return result->kind == NUMBER_FLOAT && second->kind == NUMBER_INT &&
               same_shape(result, second);
    default: return true;
    }
}

static bool operand_fits(OperandForm form, const Constant *operand, const Constant *first,
                         const Constant *result)
{
    if (form == RESULT_TYPE)
        return same_type(operand, result);
    if (!is_well_formed(operand))
        return false;
    switch (form) {
    case FIRST_TYPE: return same_type(operand, first);
    case INT_EACH: return operand->kind == NUMBER_INT && same_shape(operand, result);
    case FLOAT_EACH: return operand->kind == NUMBER_FLOAT && same_shape(operand, result);
    case CONDITION:
        return is_scalar_of(operand, NUMBER_BOOL) ||
               (operand->kind == NUMBER_BOOL && same_shape(operand, result));
    case INT_SCALAR: return is_scalar_of(operand, NUMBER_INT);
    case FLOAT_SCALAR: return is_scalar_of(operand, NUMBER_FLOAT);
    case BOOL_VECTOR: return is_vector_of(operand, NUMBER_BOOL);
    case INT_VECTOR: return is_vector_of(operand, NUMBER_INT);
    case FLOAT_VECTOR: return is_vector_of(operand, NUMBER_FLOAT);
    case FLOAT_MATRIX: return operand->kind == NUMBER_FLOAT && operand->width == result->width;
    default: return form == ANY_OPERAND;
    }
}

static bool apply(Rule rule, uint32_t op, const Constant *operands, uint32_t count, uint32_t flags,
                  Constant *result)
{
    if (count == 0 || count > MOST_OPERANDS || (count < MOST_OPERANDS && rule.operands[count]) ||
        !result_fits((ResultForm)rule.result, result))
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (!operand_fits((OperandForm)rule.operands[i], &operands[i], operands, result))
            return false;

    bool toward_zero = flags & EVALUATE_TOWARD_ZERO && rule.each == evaluate_conversion_to_float;
    Evaluation e = {
        .op = op,
        .operands = operands,
        .operand_count = count,
        .result = result,
        .float_width = result->kind == NUMBER_FLOAT ? result->width : operands->width,
        .exact_only = flags & EVALUATE_EXACT_ONLY || (flags & EVALUATE_TOWARD_ZERO && !toward_zero),
        .toward_zero = toward_zero,
    };
    if (rule.whole)
        rule.whole(&e);
    for (uint32_t i = 0; rule.each && i < component_count(result) && !e.declined; i++)
        result->bits[i] = rule.each(&e, i) & low_bits(result->width);
    return !e.declined;
}

bool evaluate_core(uint32_t opcode, const Constant *operands, uint32_t count, uint32_t flags,
                   Constant *result)
{
    return apply(core_rule(opcode), opcode, operands, count, flags, result);
}

bool evaluate_glsl(uint32_t instruction, const Constant *operands, uint32_t count, uint32_t flags,
                   Constant *result)
{
    return apply(glsl_rule(instruction), instruction, operands, count, flags, result);
}
