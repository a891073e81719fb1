/* What each instruction evaluates to, and when it is left to the device. */
#include "harness/unit.h"

#include <math.h>

#include "base/floats.h"
#include "harness/random.h"
#include "spirv/evaluate/evaluate.h"
#include "spirv/spirv.gen.h"

static Constant floats(uint32_t width, const double *values, size_t count)
{
    Constant constant = {NUMBER_FLOAT, width, (uint32_t)count, 1, {0}};
    for (size_t i = 0; i < count; i++)
        constant.bits[i] = float_from_double(values[i], width);
    return constant;
}

static Constant integers(uint32_t width, const int64_t *values, size_t count)
{
    Constant constant = {width == 1 ? NUMBER_BOOL : NUMBER_INT, width, (uint32_t)count, 1, {0}};
    for (size_t i = 0; i < count; i++)
        constant.bits[i] = (uint64_t)values[i] & low_bits(width);
    return constant;
}

static Constant matrix(uint32_t columns, Constant components)
{
    components.columns = columns;
    components.rows /= columns;
    return components;
}

#define LIST(Type, ...) (const Type[]){__VA_ARGS__}, COUNT_OF(((const Type[]){__VA_ARGS__}))
#define H(...) floats(16, LIST(double, __VA_ARGS__))
#define F(...) floats(32, LIST(double, __VA_ARGS__))
#define D(...) floats(64, LIST(double, __VA_ARGS__))
#define B(...) integers(1, LIST(int64_t, __VA_ARGS__))
#define I8(...) integers(8, LIST(int64_t, __VA_ARGS__))
#define I16(...) integers(16, LIST(int64_t, __VA_ARGS__))
#define I(...) integers(32, LIST(int64_t, __VA_ARGS__))
#define I64(...) integers(64, LIST(int64_t, __VA_ARGS__))

typedef enum Outcome {
    IS_EXACT,   /* evaluated with or without EVALUATE_EXACT_ONLY */
    IS_ROUNDED, /* evaluated only without it */
    IS_DECLINED
} Outcome;

static void check(const char *name, uint32_t op, Outcome outcome, Constant first, Constant second,
                  const Constant *operands, size_t count)
{
    const Constant expected[2] = {first, second};
    for (uint32_t flags = 0; flags <= EVALUATE_EXACT_ONLY; flags++) {
        Constant result[2] = {first, second};
        memset(result[0].bits, 0xA5, sizeof result[0].bits);
        memset(result[1].bits, 0xA5, sizeof result[1].bits);
        bool evaluated = (starts_with(name, "Op") ? evaluate_core : evaluate_glsl)(
            op, operands, (uint32_t)count, flags, result);
        if (evaluated != (outcome == IS_EXACT || (outcome == IS_ROUNDED && !flags)))
            fail_msg("%s: %s with flags %u", name, evaluated ? "evaluated" : "declined", flags);
        for (int member = 0; evaluated && member < 2; member++)
            for (uint32_t i = 0; i < result[member].rows * result[member].columns; i++)
                if (result[member].bits[i] != expected[member].bits[i])
                    fail_msg("%s: component %u of member %d is %#llx", name, i, member,
                             (unsigned long long)result[member].bits[i]);
    }
}

#define EXACT(op, result, ...)                                                                     \
    check(#op " to " #result, op, IS_EXACT, result, (Constant){0}, LIST(Constant, __VA_ARGS__))
#define ROUNDED(op, result, ...)                                                                   \
    check(#op " to " #result, op, IS_ROUNDED, result, (Constant){0}, LIST(Constant, __VA_ARGS__))
#define DECLINED(op, type, ...)                                                                    \
    check(#op " of " #__VA_ARGS__, op, IS_DECLINED, type, (Constant){0},                           \
          LIST(Constant, __VA_ARGS__))
#define PAIR(op, first, second, ...)                                                               \
    check(#op " to " #first, op, IS_EXACT, first, second, LIST(Constant, __VA_ARGS__))

TEST(integers_wrap_at_their_width)
{
    EXACT(OpIAdd, I8(-128, 0), I8(127, -1), I8(1, 1));
    EXACT(OpISub, I16(-1), I16(0), I16(1));
    EXACT(OpIMul, I64(INT64_MIN), I64(INT64_MIN), I64(-1));
    EXACT(OpSNegate, I(INT32_MIN, -3), I(INT32_MIN, 3));
    EXACT(GlslSAbs, I(INT32_MIN, 3), I(INT32_MIN, -3));
    PAIR(OpIAddCarry, I(1, 3), I(1, 0), I(-1, 1), I(2, 2));
    PAIR(OpISubBorrow, I(-1, 0), I(1, 0), I(1, 2), I(2, 2));
    PAIR(OpUMulExtended, I64(1), I64(-2), I64(-1), I64(-1));
    PAIR(OpSMulExtended, I64(1, 0), I64(0, -2), I64(-1, INT64_MIN), I64(-1, 4));
    PAIR(OpSMulExtended, I16(0x8001), I16(-1), I16(-1), I16(0x7FFF));
}

TEST(the_opcode_gives_the_signedness)
{
    EXACT(OpUDiv, I8(124), I8(-7), I8(2));
    EXACT(OpUMod, I8(9), I8(-7), I8(10));
    EXACT(OpSDiv, I8(-3), I8(-7), I8(2));
    EXACT(OpSRem, I(-1, 1, -1, 0), I(-7, 7, -7, -6), I(3, -3, -3, 3));
    EXACT(OpSMod, I(2, -2, -1, 0), I(-7, 7, -7, -6), I(3, -3, -3, 3));
    EXACT(OpSConvert, I64(-2), I8(-2));
    EXACT(OpUConvert, I64(254), I8(-2));
    EXACT(OpSatConvertSToU, I8(0, 255, 7), I(-1, 300, 7));
    EXACT(OpSatConvertUToS, I8(127, 7), I(-1, 7));
    EXACT(GlslUMin, I(1), I(-1), I(1));
    EXACT(GlslSMin, I(-1), I(-1), I(1));
    EXACT(GlslUMax, I(-1), I(-1), I(1));
    EXACT(GlslSMax, I(1), I(-1), I(1));
    EXACT(GlslUClamp, I(5, 2), I(-9, 0), I(2, 2), I(5, 5));
    EXACT(GlslSClamp, I(-2, 3), I(-9, 3), I(-2, 2), I(5, 5));
    EXACT(GlslSSign, I16(-1, 0, 1), I16(-5, 0, 5));

    const Constant x = I16(-1, 1, 1), y = I16(1, 1, -1);
    EXACT(OpIEqual, B(0, 1, 0), x, y);
    EXACT(OpINotEqual, B(1, 0, 1), x, y);
    EXACT(OpULessThan, B(0, 0, 1), x, y);
    EXACT(OpSLessThan, B(1, 0, 0), x, y);
    EXACT(OpULessThanEqual, B(0, 1, 1), x, y);
    EXACT(OpSLessThanEqual, B(1, 1, 0), x, y);
    EXACT(OpUGreaterThan, B(1, 0, 0), x, y);
    EXACT(OpSGreaterThan, B(0, 0, 1), x, y);
    EXACT(OpUGreaterThanEqual, B(1, 1, 0), x, y);
    EXACT(OpSGreaterThanEqual, B(0, 1, 1), x, y);
}

TEST(bits_and_booleans)
{
    EXACT(OpShiftLeftLogical, I8(0x80), I8(3), I64(7));
    EXACT(OpShiftRightLogical, I16(0x0800), I16(0x8000), I(4));
    EXACT(OpShiftRightArithmetic, I16(0xF800, 1), I16(0x8000, 0x4000), I(4, 14));
    EXACT(OpBitFieldInsert, I(0xFFFFF5AF), I(-1), I(0x15A), I(4), I8(8));
    EXACT(OpBitFieldUExtract, I(0xA, 1), I(0xA0, 0x10), I(4), I(4));
    EXACT(OpBitFieldSExtract, I(-6), I(0xA0), I(4), I(4));
    EXACT(OpBitFieldSExtract, I64(0), I64(-1), I(64), I(0));
    EXACT(OpBitReverse, I16(0xC000), I16(3));
    EXACT(OpBitCount, I(64), I64(-1));
    EXACT(OpNot, I8(0xF0), I8(0x0F));
    EXACT(OpBitwiseXor, I(6), I(3), I(5));
    EXACT(GlslFindILsb, I(-1, 2), I(0, 12));
    EXACT(GlslFindUMsb, I(-1, 31), I(0, -1));
    EXACT(GlslFindSMsb, I(-1, -1, 2, 3), I(0, -1, -8, 8));
    EXACT(OpLogicalNot, B(1, 0), B(0, 1));
    EXACT(OpLogicalEqual, B(1, 0), B(0, 1), B(0, 0));
    EXACT(OpLogicalAnd, B(0, 1), B(0, 1), B(1, 1));
    EXACT(OpLogicalOr, B(0, 1), B(0, 1), B(0, 0));
    EXACT(OpAny, B(1), B(0, 1));
    EXACT(OpAll, B(0), B(0, 1));
    EXACT(OpSelect, F(3, NAN), B(0, 1), F(1, NAN), F(3, 4));
    EXACT(OpSelect, I(1, 2), B(1), I(1, 2), I(3, 4));
    EXACT(OpBitcast, I8(0, 0, 0x80, 0x3F), F(1));
    EXACT(OpBitcast, I(0xC0003C00), H(1, -2));
    EXACT(GlslPackDouble2x32, D(1), I(0, 0x3FF00000));
}

TEST(integer_dot_products)
{
    EXACT(OpSDot, I(-1 * 3 + 2 * -4), I8(-1, 2), I8(3, -4));
    EXACT(OpUDot, I(255 * 3 + 2 * 252), I(0x02FF), I(0xFC03));
    EXACT(OpSUDot, I(-1 * 3 + 2 * 252), I(0x02FF), I(0xFC03));
    EXACT(OpUDotAccSat, I(-1), I8(9, 9), I8(9, 9), I(-5));
    EXACT(OpSDotAccSat, I(INT32_MIN), I8(-9, 1), I8(9, 1), I(INT32_MIN + 5));
    DECLINED(OpSDotAccSat, I8(0), I8(100, 100), I8(2, -2), I8(0));
}

TEST(undefined_integer_results_are_declined)
{
    DECLINED(OpUDiv, I(0, 0), I(1, 1), I(1, 0));
    DECLINED(OpSMod, I(0), I(1), I(0));
    DECLINED(OpSDiv, I8(0), I8(-128), I8(-1));
    DECLINED(OpSRem, I64(0), I64(INT64_MIN), I64(-1));
    DECLINED(OpShiftLeftLogical, I16(0), I16(1), I(16));
    DECLINED(OpBitFieldUExtract, I(0), I(1), I(30), I(3));
    DECLINED(GlslSClamp, I(0), I(0), I(1), I(-1));
}

TEST(floats_round_in_their_own_format)
{
    ROUNDED(OpFAdd, H(2048), H(2048), H(1));
    EXACT(OpFAdd, F(2049), F(2048), F(1));
    ROUNDED(OpFAdd, F(1), F(1), F(0x1p-100));
    ROUNDED(OpFSub, D(-1), D(0x1p-100), D(1));
    EXACT(OpFAdd, F(0, -0.0), F(-0.0, -0.0), F(0, -0.0));
    ROUNDED(OpFMul, D(0.1 * 3), D(0.1), D(3));
    EXACT(OpFMul, D(0.1 * 4), D(0.1), D(4));
    ROUNDED(OpFDiv, D(1.0 / 3), D(1), D(3));
    EXACT(OpFDiv, H(1.5), H(4.5), H(3));
    EXACT(OpFNegate, F(-0.0, INFINITY), F(0, -INFINITY));
    EXACT(OpFMod, F(0.5, 1.5, -0.5, 0), F(2.5, -2.5, 5.5, 6), F(1, 2, -2, 3));
    EXACT(OpFRem, F(-0.5, 1.5), F(-2.5, 5.5), F(2, -2));
    EXACT(OpFmaKHR, F(7), F(2), F(3), F(1));
    EXACT(GlslSqrt, D(1.5, 0), D(2.25, 0));
    ROUNDED(GlslSqrt, D(sqrt(2)), D(2));
    EXACT(GlslInverseSqrt, F(0.5), F(4));
    ROUNDED(GlslInverseSqrt, F(sqrt(0.5)), F(2));
}

TEST(special_floats_are_left_to_the_device)
{
    DECLINED(OpFMul, H(0), H(300), H(300));
    DECLINED(OpFMul, D(0), D(1e-200), D(1e-200));
    DECLINED(OpFMul, F(0), F(1e-20), F(1e-20));
    DECLINED(OpFAdd, F(0), F(1), F(1e-40));
    DECLINED(OpFAdd, F(0), F(1), F(NAN));
    DECLINED(OpFDiv, F(0), F(1), F(0));
    DECLINED(OpFMod, F(0), F(1), F(0.1));
    DECLINED(OpFmaKHR, F(0), F(0.1), F(10), F(-1));
    DECLINED(OpFOrdEqual, B(0), F(0), F(1e-40));
    DECLINED(GlslFMin, F(0), F(1), F(NAN));
    DECLINED(GlslFClamp, F(0), F(0), F(2), F(1));
    DECLINED(GlslRound, F(0), F(2.5));
    DECLINED(GlslFract, F(0), F(-1e-20));
    DECLINED(GlslSqrt, F(0), F(-1));
    DECLINED(GlslInverseSqrt, F(0), F(0));
    DECLINED(GlslPow, F(0), F(-2), F(2));
    DECLINED(GlslPow, F(0), F(0), F(0));
    DECLINED(GlslLog, F(0), F(0));
    DECLINED(GlslExp, F(0), F(100));
    DECLINED(GlslExp, F(0), F(-100));
    DECLINED(GlslSin, F(0), F(43758.5));
    DECLINED(GlslAcos, F(0), F(1.5));
    DECLINED(GlslAtan2, F(0), F(0), F(0));
    DECLINED(GlslSmoothStep, F(0), F(1), F(1), F(0));
    DECLINED(GlslNormalize, F(0, 0), F(0, 0));
    DECLINED(GlslMatrixInverse, matrix(2, F(0, 0, 0, 0)), matrix(2, F(1, 2, 2, 4)));
}

TEST(ordered_and_unordered_comparisons_differ)
{
    const Constant x = H(1, -0.0, INFINITY, NAN), y = H(2, 0, 1, 1);
    EXACT(OpFOrdEqual, B(0, 1, 0, 0), x, y);
    EXACT(OpFUnordEqual, B(0, 1, 0, 1), x, y);
    EXACT(OpFOrdNotEqual, B(1, 0, 1, 0), x, y);
    EXACT(OpFUnordNotEqual, B(1, 0, 1, 1), x, y);
    EXACT(OpFOrdLessThan, B(1, 0, 0, 0), x, y);
    EXACT(OpFUnordLessThan, B(1, 0, 0, 1), x, y);
    EXACT(OpFOrdGreaterThan, B(0, 0, 1, 0), x, y);
    EXACT(OpFUnordGreaterThan, B(0, 0, 1, 1), x, y);
    EXACT(OpFOrdLessThanEqual, B(1, 1, 0, 0), x, y);
    EXACT(OpFUnordLessThanEqual, B(1, 1, 0, 1), x, y);
    EXACT(OpFOrdGreaterThanEqual, B(0, 1, 1, 0), x, y);
    EXACT(OpFUnordGreaterThanEqual, B(0, 1, 1, 1), x, y);
    EXACT(OpUnordered, B(0, 0, 0, 1), x, y);
    EXACT(OpIsNan, B(0, 0, 0, 1), x);
    EXACT(OpIsInf, B(0, 0, 1, 0), x);
    EXACT(GlslNMin, H(1, -0.0, 1, 1), x, y);
    EXACT(GlslNMax, H(2, 0, INFINITY, 1), y, x);
    EXACT(GlslNClamp, F(1), F(NAN), F(1), F(2));
}

TEST(conversions)
{
    EXACT(OpConvertFToS, I8(-128, 127, 0), F(-128.9, 127.9, 1e-40));
    EXACT(OpConvertFToU, I64(0, INT64_MIN), D(-0.5, 0x1p63));
    DECLINED(OpConvertFToS, I(0), F(0x1p31));
    DECLINED(OpConvertFToU, I(0), F(-1));
    DECLINED(OpConvertFToU, I(0), F(NAN));
    EXACT(OpConvertSToF, F(-0x1p63, 0), I64(INT64_MIN, 0));
    EXACT(OpConvertUToF, H(255), I8(-1));
    /* Rounding to double first would land on a tie, and then round down. */
    ROUNDED(OpConvertUToF, F(0x1.000002p62), I64(INT64_C(0x4000004000000001)));
    DECLINED(OpConvertUToF, H(0), I(70000));
    ROUNDED(OpFConvert, H(0.1), D(0.1));
    EXACT(OpFConvert, D(0.1f), F(0.1));
    EXACT(OpQuantizeToF16, F(1.5, -INFINITY, 0), F(1.5, -1e5, 1e-6));
    ROUNDED(OpQuantizeToF16, F(2048), F(2049));
    EXACT(GlslPackUnorm4x8, I(0x40FF00FF), F(1, -3, 9, 0.25));
    EXACT(GlslPackSnorm2x16, I(0x7FFF8001), F(-2, 1));
    DECLINED(GlslPackUnorm4x8, I(0), F(0.5, 0, 0, 0));
    EXACT(GlslPackHalf2x16, I(0xC0003C00), F(1, -2));
    DECLINED(GlslPackHalf2x16, I(0), F(0.1, 0));
    EXACT(GlslUnpackHalf2x16, F(1, -2), I(0xC0003C00));
    EXACT(GlslUnpackSnorm4x8, F(-1, -1, 1, 0), I(0x007F8180));
    ROUNDED(GlslUnpackUnorm2x16, F(0.2, 1), I(0xFFFF3333));
}

TEST(glsl_functions)
{
    const Constant x = F(-2.5, -0.25, 1.5, 2.75);
    EXACT(GlslRoundEven, F(-2, -0.0, 2, 3), x);
    EXACT(GlslTrunc, F(-2, -0.0, 1, 2), x);
    EXACT(GlslFloor, F(-3, -1, 1, 2), x);
    EXACT(GlslCeil, F(-2, -0.0, 2, 3), x);
    EXACT(GlslFract, F(0.5, 0.75, 0.5, 0.75), x);
    EXACT(GlslFAbs, F(2.5, 0.25, 1.5, 2.75), x);
    EXACT(GlslFSign, F(-1, -1, 1, 1), x);
    EXACT(GlslFClamp, F(-1, -0.25, 1.5, 2), x, F(-1, -1, -1, -1), F(2, 2, 2, 2));
    PAIR(GlslModfStruct, F(-0.5, -0.25, 0.5, 0.75), F(-2, -0.0, 1, 2), x);
    PAIR(GlslFrexpStruct, F(-0.625, -0.5, 0), I(2, -1, 0), F(-2.5, -0.25, 0));
    EXACT(GlslLdexp, H(12, 0.375), H(3, 3), I(2, -3));
    EXACT(GlslRound, F(-3), F(-2.6));
    EXACT(GlslStep, F(0, 1), F(1, 1), F(0.5, 1));
    EXACT(GlslFMix, F(3), F(2), F(6), F(0.25));
    EXACT(GlslSmoothStep, F(0, 0.15625, 1), F(1, 1, 1), F(5, 5, 5), F(0, 2, 9));
    EXACT(GlslFma, F(7), F(2), F(3), F(1));
    ROUNDED(GlslRadians, F(acos(-1)), F(180));
    ROUNDED(GlslDegrees, H(57.29578), H(1));
    ROUNDED(GlslSin, F(sin(1), -0.0), F(1, -0.0));
    ROUNDED(GlslAtan2, F(atan2(1, -2)), F(1), F(-2));
    ROUNDED(GlslPow, F(1000, 0, 3), F(10, 0, 9), F(3, 2, 0.5));
    ROUNDED(GlslLog2, F(10, 0), F(1024, 1));
}

TEST(vectors_and_matrices)
{
    const Constant wide = matrix(3, F(1, 2, 3, 4, 5, 6)), tall = matrix(2, F(1, 3, 5, 2, 4, 6));
    EXACT(OpDot, F(11), F(1, 2), F(3, 4));
    EXACT(OpTranspose, tall, wide);
    EXACT(OpVectorTimesScalar, F(2, 4), F(1, 2), F(2));
    EXACT(OpMatrixTimesScalar, matrix(3, F(2, 4, 6, 8, 10, 12)), wide, F(2));
    EXACT(OpMatrixTimesVector, F(531, 642), wide, F(1, 10, 100));
    EXACT(OpVectorTimesMatrix, F(21, 43, 65), F(1, 10), wide);
    EXACT(OpMatrixTimesMatrix, matrix(2, F(35, 44, 44, 56)), wide, tall);
    EXACT(OpOuterProduct, matrix(3, F(3, 6, 4, 8, 5, 10)), F(1, 2), F(3, 4, 5));
    EXACT(GlslDeterminant, D(30), matrix(4, D(1, 0, 2, -1, 3, 0, 0, 5, 2, 1, 4, -3, 1, 0, 5, 0)));
    EXACT(GlslMatrixInverse, matrix(3, F(-24, 18, 5, 20, -15, -4, -5, 4, 1)),
          matrix(3, F(1, 2, 3, 0, 1, 4, 5, 6, 0)));
    EXACT(GlslLength, F(5), F(3, -4));
    EXACT(GlslDistance, F(2), F(1), F(3));
    EXACT(GlslCross, F(-3, 6, -3), F(1, 2, 3), F(4, 5, 6));
    ROUNDED(GlslNormalize, F(0.6, -0.8), F(3, -4));
    EXACT(GlslFaceForward, F(-1, -2), F(1, 2), F(1, 0), F(1, 0));
    EXACT(GlslReflect, F(1, 1), F(1, -1), F(0, 1));
    EXACT(GlslRefract, F(0, -1), F(0, -1), F(0, 1), F(0.5));
    EXACT(GlslRefract, F(0, 0), F(1, 0), F(0, 1), F(2));
}

TEST(mismatched_operands_are_declined)
{
    DECLINED(OpIAdd, I(0), I(1));
    DECLINED(OpIAdd, I(0), I(1), I(1), I(1));
    DECLINED(OpIAdd, I(0), I(1), I16(1));
    DECLINED(OpFAdd, I(0), I(1), I(1));
    DECLINED(OpIAddCarry, I(0), I(1), I(1));
    DECLINED(OpDot, F(0), F(1, 2), F(1, 2, 3));
    DECLINED(OpBitcast, I64(0), F(1));
    DECLINED(OpLoad, I(0), I(1));
}

static Constant random_type(uint64_t *seed)
{
    uint64_t bits = random_bits(seed);
    Constant type = {(NumberKind)(bits % 3), 8u << (bits >> 8 & 3), 1, 1, {0}};
    type.width = type.kind == NUMBER_BOOL ? 1 : type.width;
    type.rows = bits >> 16 & 1 ? 1 : bits >> 17 & 7 ? (bits >> 20) % 5 : (bits >> 20) % 20;
    type.columns = bits >> 40 & 3 ? 1 : (bits >> 42) % 5;
    return type;
}

/* The sanitizers judge the rest. */
TEST(any_operands_give_a_result_that_fits_its_type)
{
    static const uint32_t other_opcodes[] = {OpSDot,       OpUDot,        OpSUDot, OpSDotAccSat,
                                             OpUDotAccSat, OpSUDotAccSat, OpFmaKHR};
    uint64_t seed = 5;
    uint32_t evaluated = 0;
    for (uint32_t round = 0; round < 300000; round++) {
        const Constant types[2] = {random_type(&seed), random_type(&seed)};
        Constant result[2] = {types[0], round % 7 ? (Constant){0} : types[round & 1]}, operands[4];
        uint32_t count = (uint32_t)(random_bits(&seed) % 4) + 1;
        for (uint32_t i = 0; i < count; i++) {
            operands[i] = types[random_bits(&seed) % 3 == 0];
            for (size_t j = 0; j < COUNT_OF(operands[i].bits); j++)
                operands[i].bits[j] = random_bits(&seed) & low_bits(operands[i].width >> round % 4);
        }
        uint32_t op = (uint32_t)(random_bits(&seed) % (OpBitCount + 1));
        bool is_glsl = op <= GlslNClamp;
        if (!is_glsl && op < OpConvertFToU && op != OpTranspose)
            op = other_opcodes[op % COUNT_OF(other_opcodes)];
        if (!(is_glsl ? evaluate_glsl : evaluate_core)(op, operands, count, round >> 4 & 1, result))
            continue;
        evaluated++;
        for (uint32_t i = 0; i < result->rows * result->columns; i++)
            assert_true(result->bits[i] <= low_bits(result->width));
    }
    assert_true(evaluated > 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_wrap_at_their_width),
        cmocka_unit_test(the_opcode_gives_the_signedness),
        cmocka_unit_test(bits_and_booleans),
        cmocka_unit_test(integer_dot_products),
        cmocka_unit_test(undefined_integer_results_are_declined),
        cmocka_unit_test(floats_round_in_their_own_format),
        cmocka_unit_test(special_floats_are_left_to_the_device),
        cmocka_unit_test(ordered_and_unordered_comparisons_differ),
        cmocka_unit_test(conversions),
        cmocka_unit_test(glsl_functions),
        cmocka_unit_test(vectors_and_matrices),
        cmocka_unit_test(mismatched_operands_are_declined),
        cmocka_unit_test(any_operands_give_a_result_that_fits_its_type),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
