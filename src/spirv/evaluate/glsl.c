/* The float instructions of GLSL.std.450 that work component by component, and packing. */
#include "spirv/evaluate/evaluation.h"

/* Devices break ties either way. */
static double round_unless_tied(Evaluation *e, double x)
{
    require(e, math_abs(x - math_trunc(x)) != 0.5);
    return math_round_even(x);
}

static double smooth_step(Evaluation *e, double low, double high, double x)
{
    require(e, low < high);
    if (x <= low || x >= high)
        return x > low;
    double t = real_divide(e, real_subtract(e, x, low), real_subtract(e, high, low));
    return real_multiply(e, real_multiply(e, t, t), real_subtract(e, 3, 2 * t));
}

static double compute_float(Evaluation *e, double x, double y, double z)
{
    switch (e->op) {
    case GlslRound: return round_unless_tied(e, x);
    case GlslRoundEven: return math_round_even(x);
    case GlslTrunc: return math_trunc(x);
    case GlslFloor: return math_floor(x);
    case GlslCeil: return -math_floor(-x);
    case GlslFract: {
        /* A tiny negative number gives 1 on some devices and the number below 1 on others. */
        double fraction = real_subtract(e, x, math_floor(x));
        require(e, fraction < 1);
        return fraction;
    }
    case GlslSqrt: return real_sqrt(e, x);
    case GlslInverseSqrt:
        if (e->exact_only || x <= 0)
            return real_divide(e, 1, real_sqrt(e, x));
        return real_round(e, 1 / math_sqrt(x));
    case GlslFMix:
        return real_add(e, real_multiply(e, x, real_subtract(e, 1, z)), real_multiply(e, y, z));
    case GlslSmoothStep: return smooth_step(e, x, y, z);
    default: /* GlslFma, which need not be fused */ return real_add(e, real_multiply(e, x, y), z);
    }
}

uint64_t evaluate_glsl_float(Evaluation *e, uint32_t component)
{
    double values[3] = {0};
    for (uint32_t i = 0; i < e->operand_count; i++)
        values[i] = real_operand(e, i, component);
    return real_bits(e, compute_float(e, values[0], values[1], values[2]));
}

/* Negative zero is below positive zero, and a NaN gives way to the other operand. */
static double minimum(double x, double y)
{
    return y < x || x != x || (x == y && math_sign_bit(y)) ? y : x;
}

static double maximum(double x, double y)
{
    return -minimum(-x, -y);
}

static double compute_ordering(Evaluation *e, double x, double y, double z)
{
    switch (e->op) {
    case GlslFAbs: return math_abs(x);
    case GlslFSign: return x == 0 ? x : math_copy_sign(1, x);
    case GlslStep: return y >= x;
    case GlslFMin:
    case GlslNMin: return minimum(x, y);
    case GlslFMax:
    case GlslNMax: return maximum(x, y);
    default: /* GlslFClamp and GlslNClamp */ require(e, !(y > z)); return minimum(maximum(x, y), z);
    }
}

/* These only compare, so they can take infinities. */
uint64_t evaluate_glsl_ordering(Evaluation *e, uint32_t component)
{
    bool takes_nan = e->op == GlslNMin || e->op == GlslNMax || e->op == GlslNClamp;
    double values[3] = {0};
    for (uint32_t i = 0; i < e->operand_count; i++) {
        values[i] = real_operand_or_special(e, i, component);
        require(e, takes_nan || values[i] == values[i]);
    }
    double result = compute_ordering(e, values[0], values[1], values[2]);
    require(e, result == result);
    return real_bits(e, result);
}

static bool in_domain(uint32_t instruction, double x, double y)
{
    switch (instruction) {
    case GlslSin:
    case GlslCos:
    case GlslTan: return math_abs(x) <= MATH_LARGEST_ANGLE;
    case GlslAsin:
    case GlslAcos: return math_abs(x) <= 1;
    case GlslAcosh: return x >= 1;
    case GlslAtanh: return math_abs(x) < 1;
    case GlslAtan2: /* on the cut, devices need not tell -0 from 0 */
        return x != 0 || y > 0 || (y < 0 && !math_sign_bit(x));
    case GlslPow: return x > 0 || (x == 0 && y > 0 && !math_sign_bit(x));
    case GlslLog:
    case GlslLog2: return x > 0;
    default: return true;
    }
}

static double compute_elementary(uint32_t instruction, double x, double y)
{
    static double (*const unary[])(double) = {
        [GlslSin] = math_sin,     [GlslCos] = math_cos,     [GlslTan] = math_tan,
        [GlslAsin] = math_asin,   [GlslAcos] = math_acos,   [GlslAtan] = math_atan,
        [GlslSinh] = math_sinh,   [GlslCosh] = math_cosh,   [GlslTanh] = math_tanh,
        [GlslAsinh] = math_asinh, [GlslAcosh] = math_acosh, [GlslAtanh] = math_atanh,
        [GlslExp] = math_exp,     [GlslLog] = math_log,     [GlslExp2] = math_exp2,
        [GlslLog2] = math_log2,
    };
    switch (instruction) {
    case GlslRadians: return x * (MATH_PI / 180);
    case GlslDegrees: return x * (180 / MATH_PI);
    case GlslAtan2: return math_atan2(x, y);
    case GlslPow: return x == 0 ? 0 : math_pow(x, y);
    default: return unary[instruction](x);
    }
}

uint64_t evaluate_glsl_elementary(Evaluation *e, uint32_t component)
{
    double x = real_operand(e, 0, component);
    double y = real_operand(e, e->operand_count - 1, component);
    /* These functions exist for 16 and 32 bits only, and are never known to be exact. */
    if (!require(e, e->float_width < 64 && !e->exact_only && in_domain(e->op, x, y)))
        return 0;
    return real_bits(e, real_round(e, compute_elementary(e->op, x, y)));
}

static FloatParts operand_parts(Evaluation *e, uint32_t component)
{
    return float_split(float_format(64), double_to_bits(real_operand(e, 0, component)));
}

uint64_t evaluate_ldexp(Evaluation *e, uint32_t component)
{
    /* Devices may form 2^exponent first, so that must be a normal number too. */
    int64_t exponent = operand_signed(e, 1, component);
    int32_t bias = float_bias(float_format(e->float_width));
    if (!require(e, exponent > -bias && exponent <= bias))
        return 0;
    FloatParts parts = operand_parts(e, component);
    parts.exponent += (int32_t)exponent;
    return real_bits(e, real_join(e, parts));
}

uint64_t evaluate_frexp(Evaluation *e, uint32_t component)
{
    Constant *exponents = &e->result[1];
    FloatParts parts = operand_parts(e, component);
    int32_t length = (int32_t)bit_length(parts.significand);
    int64_t exponent = length ? parts.exponent + length : 0;
    require(e, sign_extend((uint64_t)exponent, exponents->width) == exponent);
    exponents->bits[component] = (uint64_t)exponent & low_bits(exponents->width);
    parts.exponent = -length;
    return real_bits(e, real_join(e, parts));
}

uint64_t evaluate_modf(Evaluation *e, uint32_t component)
{
    double x = real_operand(e, 0, component), whole = math_trunc(x);
    e->result[1].bits[component] = real_bits(e, whole);
    return real_bits(e, math_copy_sign(x - whole, x));
}

/* How the components of a float vector sit in a 32-bit word. */
typedef struct Packing {
    uint32_t width;
    double lowest; /* of the normalized range, which ends at 1 */
    double scale;  /* zero for binary16 */
} Packing;

static Packing packing_of(uint32_t instruction)
{
    switch (instruction) {
    case GlslPackSnorm4x8:
    case GlslUnpackSnorm4x8: return (Packing){8, -1, INT8_MAX};
    case GlslPackUnorm4x8:
    case GlslUnpackUnorm4x8: return (Packing){8, 0, UINT8_MAX};
    case GlslPackSnorm2x16:
    case GlslUnpackSnorm2x16: return (Packing){16, -1, INT16_MAX};
    case GlslPackUnorm2x16:
    case GlslUnpackUnorm2x16: return (Packing){16, 0, UINT16_MAX};
    default: return (Packing){16, 0, 0};
    }
}

static bool suits_packing(Packing packing, const Constant *vector, const Constant *word)
{
    return vector->width == 32 && word->width == 32 && vector->rows * packing.width == 32;
}

static uint64_t pack_component(Evaluation *e, Packing packing, double x)
{
    if (packing.scale != 0) {
        double scaled = real_multiply(e, minimum(maximum(x, packing.lowest), 1), packing.scale);
        return (uint64_t)(int64_t)round_unless_tied(e, scaled) & low_bits(packing.width);
    }
    /* Devices round to binary16 differently, and here the bits become an integer. */
    e->float_width = 16;
    e->exact_only = true;
    return real_bits(e, real_round(e, x));
}

void evaluate_pack(Evaluation *e)
{
    Packing packing = packing_of(e->op);
    if (!require(e, suits_packing(packing, e->operands, e->result)))
        return;
    e->result->bits[0] = 0;
    for (uint32_t i = 0; i < e->operands->rows; i++)
        e->result->bits[0] |= pack_component(e, packing, real_operand(e, 0, i))
                              << i * packing.width;
}

static double unpack_component(Evaluation *e, Packing packing, uint64_t bits)
{
    if (packing.scale == 0) {
        FloatClass kind = float_classify(float_format(16), bits);
        require(e, kind == FLOAT_ZERO || kind == FLOAT_NORMAL);
        return float_to_double(bits, 16);
    }
    double whole = packing.lowest < 0 ? (double)sign_extend(bits, packing.width) : (double)bits;
    return real_divide(e, maximum(whole, -packing.scale), packing.scale);
}

void evaluate_unpack(Evaluation *e)
{
    Packing packing = packing_of(e->op);
    if (!require(e, suits_packing(packing, e->result, e->operands)))
        return;
    for (uint32_t i = 0; i < e->result->rows; i++) {
        uint64_t bits = e->operands->bits[0] >> i * packing.width & low_bits(packing.width);
        e->result->bits[i] = real_bits(e, unpack_component(e, packing, bits));
    }
}
