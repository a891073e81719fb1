/* The result and operand types of GLSL.std.450. */
#include "validate/patterns.h"

enum {
    FIRST = 2, /* the arg that holds the first operand */
    LIKE_RESULT = INTS | RESULT_LANES | RESULT_WIDTH
};

static void check_square(Validator *v)
{
    Id matrix = arg_type(v, FIRST);
    require(v, v->facts[matrix].lanes == v->facts[ir_arg(v->m, matrix, 0)].lanes,
            "the matrix must be square");
}

static void check_distance(Validator *v)
{
    require(v, same_lanes(v, v->inst->args[FIRST], v->inst->args[FIRST + 1]),
            "the operands must have the same number of components");
}

/* What Modf and Frexp give besides the fraction. */
static void check_second_result(Validator *v, Id type)
{
    Id operand = arg_type(v, FIRST);
    if (v->inst->args[1] == GlslModf || v->inst->args[1] == GlslModfStruct)
        require(v, type == operand, "the whole part must have the type of the operand");
    else
        require(v, fits(v, type, INTS | WIDTH_16 | WIDTH_32) && same_lanes(v, type, operand),
                "the exponent must be 32-bit integers, as many as the operand has components");
}

static void check_out_pointer(Validator *v)
{
    Id pointee = ir_pointee_type(v->m, arg_type(v, FIRST + 1));
    if (pointee)
        check_second_result(v, pointee);
}

static void check_out_struct(Validator *v)
{
    const Inst *type = ir_inst(v->m, v->inst->type);
    if (require(v,
                type->op == OpTypeStruct && type->count == 2 && type->args[0] == arg_type(v, FIRST),
                "the result must be a struct of two members, the first of the operand's type"))
        check_second_result(v, type->args[1]);
}

/* Before legalization the interpolant may be a value. */
static void check_interpolant(Validator *v)
{
    Id type = arg_type(v, FIRST);
    require(v,
            type == v->inst->type || ir_pointee_type(v->m, type) == v->inst->type ||
                ir_op(v->m, type) == OpTypeUntypedPointerKHR,
            "the interpolant must point to the result's type");
}

/* clang-format off */
#define FLOAT_1 {FLOATS, {SAME}, NULL}
#define FLOAT_2 {FLOATS, {SAME, SAME}, NULL}
#define FLOAT_3 {FLOATS, {SAME, SAME, SAME}, NULL}
#define INT_1   {INTS, {LIKE_RESULT}, NULL}
#define INT_2   {INTS, {LIKE_RESULT, LIKE_RESULT}, NULL}
#define INT_3   {INTS, {LIKE_RESULT, LIKE_RESULT, LIKE_RESULT}, NULL}
/* clang-format on */

const Signature glsl_signatures[GLSL_SIGNATURE_COUNT] = {
    [GlslRound] = FLOAT_1,
    [GlslRoundEven] = FLOAT_1,
    [GlslTrunc] = FLOAT_1,
    [GlslFAbs] = FLOAT_1,
    [GlslFSign] = FLOAT_1,
    [GlslFloor] = FLOAT_1,
    [GlslCeil] = FLOAT_1,
    [GlslFract] = FLOAT_1,
    [GlslRadians] = FLOAT_1,
    [GlslDegrees] = FLOAT_1,
    [GlslSin] = FLOAT_1,
    [GlslCos] = FLOAT_1,
    [GlslTan] = FLOAT_1,
    [GlslAsin] = FLOAT_1,
    [GlslAcos] = FLOAT_1,
    [GlslAtan] = FLOAT_1,
    [GlslSinh] = FLOAT_1,
    [GlslCosh] = FLOAT_1,
    [GlslTanh] = FLOAT_1,
    [GlslAsinh] = FLOAT_1,
    [GlslAcosh] = FLOAT_1,
    [GlslAtanh] = FLOAT_1,
    [GlslExp] = FLOAT_1,
    [GlslLog] = FLOAT_1,
    [GlslExp2] = FLOAT_1,
    [GlslLog2] = FLOAT_1,
    [GlslSqrt] = FLOAT_1,
    [GlslInverseSqrt] = FLOAT_1,
    [GlslNormalize] = FLOAT_1,
    [GlslAtan2] = FLOAT_2,
    [GlslPow] = FLOAT_2,
    [GlslFMin] = FLOAT_2,
    [GlslFMax] = FLOAT_2,
    [GlslNMin] = FLOAT_2,
    [GlslNMax] = FLOAT_2,
    [GlslStep] = FLOAT_2,
    [GlslReflect] = FLOAT_2,
    [GlslFClamp] = FLOAT_3,
    [GlslNClamp] = FLOAT_3,
    [GlslFMix] = FLOAT_3,
    [GlslSmoothStep] = FLOAT_3,
    [GlslFma] = FLOAT_3,
    [GlslFaceForward] = FLOAT_3,
    [GlslSAbs] = INT_1,
    [GlslSSign] = INT_1,
    [GlslFindILsb] = INT_1,
    [GlslFindSMsb] = INT_1,
    [GlslFindUMsb] = INT_1,
    [GlslUMin] = INT_2,
    [GlslSMin] = INT_2,
    [GlslUMax] = INT_2,
    [GlslSMax] = INT_2,
    [GlslUClamp] = INT_3,
    [GlslSClamp] = INT_3,
    [GlslIMix] = INT_3,
    [GlslDeterminant] = {FLOAT, {FLOAT_MATRIX | RESULT_COMPONENT}, check_square},
    [GlslMatrixInverse] = {FLOAT_MATRIX, {SAME}, check_square},
    [GlslModf] = {FLOATS, {SAME, POINTER}, check_out_pointer},
    [GlslFrexp] = {FLOATS, {SAME, POINTER}, check_out_pointer},
    [GlslModfStruct] = {0, {FLOATS}, check_out_struct},
    [GlslFrexpStruct] = {0, {FLOATS}, check_out_struct},
    [GlslLdexp] = {FLOATS, {SAME, INTS | RESULT_LANES}, NULL},
    [GlslPackSnorm4x8] = {INT32, {VEC4}, NULL},
    [GlslPackUnorm4x8] = {INT32, {VEC4}, NULL},
    [GlslPackSnorm2x16] = {INT32, {VEC2}, NULL},
    [GlslPackUnorm2x16] = {INT32, {VEC2}, NULL},
    [GlslPackHalf2x16] = {INT32, {VEC2}, NULL},
    [GlslPackDouble2x32] = {FLOAT | WIDTH_64, {IVEC2}, NULL},
    [GlslUnpackSnorm4x8] = {VEC4, {INT32}, NULL},
    [GlslUnpackUnorm4x8] = {VEC4, {INT32}, NULL},
    [GlslUnpackSnorm2x16] = {VEC2, {INT32}, NULL},
    [GlslUnpackUnorm2x16] = {VEC2, {INT32}, NULL},
    [GlslUnpackHalf2x16] = {VEC2, {INT32}, NULL},
    [GlslUnpackDouble2x32] = {IVEC2, {FLOAT | WIDTH_64}, NULL},
    [GlslLength] = {FLOAT, {FLOATS | RESULT_COMPONENT}, NULL},
    [GlslDistance] = {FLOAT,
                      {FLOATS | RESULT_COMPONENT, FLOATS | RESULT_COMPONENT},
                      check_distance},
    [GlslCross] = {FLOAT_VECTOR | LANES_3, {SAME, SAME}, NULL},
    [GlslRefract] = {FLOATS, {SAME, SAME, FLOAT}, NULL},
    [GlslInterpolateAtCentroid] = {FLOATS, {ANYTHING}, check_interpolant},
    [GlslInterpolateAtSample] = {FLOATS, {ANYTHING, INT32}, check_interpolant},
    [GlslInterpolateAtOffset] = {FLOATS, {ANYTHING, FLOAT_VECTOR | LANES_2}, check_interpolant}};

void check_glsl_operation(Validator *v)
{
    uint32_t number = ir_glsl_op(v->m, v->inst);
    if (number && number < GLSL_SIGNATURE_COUNT)
        expect_signature(v, &glsl_signatures[number], FIRST);
}
