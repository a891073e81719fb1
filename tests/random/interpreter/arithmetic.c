/* The instructions that work on each component apart, core and GLSL.std.450. */
#include "machine.h"

#include <math.h>

/* GLSL.std.450's numbers, moved clear of the opcodes. */
#define GLSL(name) (UINT16_MAX + Glsl##name)

#define PI 3.14159265358979323846

/* The operands of one component. */
typedef struct Operands {
    uint64_t u[MOST_OPERANDS];
    uint32_t width[MOST_OPERANDS], result_width;
    bool is_undefined; /* the result */
} Operands;

static int fraction_bits(uint32_t width)
{
    return width == 16 ? 10 : 23;
}

static int least_exponent(uint32_t width)
{
    return width == 16 ? -14 : -126;
}

static double flush(const Machine *m, double value, uint32_t width)
{
    bool flushes = m->modes[width / 16].flushes && width < 64;
    return flushes && fabs(value) < ldexp(1, least_exponent(width)) ? copysign(0, value) : value;
}

static double half_value(uint64_t bits)
{
    int exponent = bits >> 10 & 31;
    double fraction = (double)(bits & 1023);
    double size = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
    if (exponent == 31)
        size = fraction > 0 ? NAN : INFINITY;
    return bits >> 15 & 1 ? -size : size;
}

/* `value` must be one that a half holds, or too large for one. */
static uint64_t half_bits(double value)
{
    uint64_t sign = signbit(value) ? 0x8000 : 0;
    if (!(fabs(value) <= 65504))
        return sign | (isnan(value) ? 0x7E00 : 0x7C00);
    int exponent = MAX(value != 0 ? ilogb(value) : -14, -14);
    return sign | (((uint64_t)(exponent + 14) << 10) + (uint64_t)ldexp(fabs(value), 10 - exponent));
}

double real_of(const Machine *m, uint64_t bits, uint32_t width)
{
    double wide;
    float single;
    uint32_t word = (uint32_t)bits;
    memcpy(&wide, &bits, sizeof wide);
    memcpy(&single, &word, sizeof single);
    return flush(m, width == 64 ? wide : width == 32 ? single : half_value(bits), width);
}

uint64_t real_bits(const Machine *m, double value, uint32_t width)
{
    uint64_t bits;
    if (width == 64) {
        memcpy(&bits, &value, sizeof bits);
        return bits;
    }
    bool truncates = m->modes[width / 16].truncates;
    if ((truncates || width == 16) && isfinite(value) && value != 0) {
        int unit = MAX(ilogb(value), least_exponent(width)) - fraction_bits(width);
        double units = ldexp(value, -unit);
        value = ldexp(truncates ? trunc(units) : nearbyint(units), unit);
    }
    if (width == 16)
        return half_bits(flush(m, value, width));
    float single = (float)flush(m, value, width);
    uint32_t word;
    memcpy(&word, &single, sizeof word);
    return word;
}

static int64_t highest_bit(uint64_t bits)
{
    int64_t index = -1;
    for (; bits; bits >>= 1)
        index++;
    return index;
}

static uint64_t divide(Machine *m, uint32_t op, Operands *in)
{
    int64_t a = sign_extend(in->u[0], in->width[0]), b = sign_extend(in->u[1], in->width[1]);
    if (!b)
        fault(m, "%s by zero", op_name(op));
    if (op == OpUDiv || op == OpUMod)
        return op == OpUDiv ? in->u[0] / in->u[1] : in->u[0] % in->u[1];
    if (b == -1 && in->u[0] == low_bits(in->width[0] - 1) + 1)
        fault(m, "%s overflows", op_name(op));
    if (op == OpSDiv)
        return (uint64_t)(a / b);
    return (uint64_t)(a % b + (op == OpSMod && a % b && (a < 0) != (b < 0) ? b : 0));
}

static uint64_t run_bit_field(uint32_t op, Operands *in)
{
    const uint64_t *field = in->u + (op == OpBitFieldInsert ? 2 : 1);
    in->is_undefined |= field[0] > 64 || field[1] > 64 || field[0] + field[1] > in->result_width;
    if (in->is_undefined || !field[1])
        return op == OpBitFieldInsert ? in->u[0] : 0;
    uint64_t mask = low_bits((uint32_t)field[1]) << field[0];
    if (op == OpBitFieldInsert)
        return (in->u[0] & ~mask) | (in->u[1] << field[0] & mask);
    uint64_t bits = (in->u[0] & mask) >> field[0];
    return op == OpBitFieldSExtract ? (uint64_t)sign_extend(bits, (uint32_t)field[1]) : bits;
}

static uint64_t shift(uint32_t op, Operands *in)
{
    uint64_t a = in->u[0], amount = in->u[1] & 63;
    in->is_undefined |= in->u[1] >= in->result_width;
    if (op == OpShiftLeftLogical)
        return a << amount;
    bool fills = op == OpShiftRightArithmetic && sign_extend(a, in->width[0]) < 0;
    return fills ? ~((~a & low_bits(in->width[0])) >> amount) : a >> amount;
}

static bool integer_result(Machine *m, uint32_t op, Operands *in, uint64_t *result)
{
    uint64_t a = in->u[0], b = in->u[1], c = in->u[2], r = 0;
    int64_t x = sign_extend(a, in->width[0]), y = sign_extend(b, in->width[1]);
    switch (op) {
    case OpIAdd: r = a + b; break;
    case OpISub: r = a - b; break;
    case OpIMul: r = a * b; break;
    case OpSNegate: r = 0 - a; break;
    case OpNot:
    case OpLogicalNot: r = ~a; break;
    case OpBitwiseAnd:
    case OpLogicalAnd: r = a & b; break;
    case OpBitwiseOr:
    case OpLogicalOr: r = a | b; break;
    case OpBitwiseXor: r = a ^ b; break;
    case OpIEqual:
    case OpLogicalEqual: r = a == b; break;
    case OpINotEqual:
    case OpLogicalNotEqual: r = a != b; break;
    case OpULessThan: r = a < b; break;
    case OpULessThanEqual: r = a <= b; break;
    case OpUGreaterThan: r = a > b; break;
    case OpUGreaterThanEqual: r = a >= b; break;
    case OpSLessThan: r = x < y; break;
    case OpSLessThanEqual: r = x <= y; break;
    case OpSGreaterThan: r = x > y; break;
    case OpSGreaterThanEqual: r = x >= y; break;
    case OpUConvert: r = a; break;
    case OpSConvert: r = (uint64_t)x; break;
    case OpConvertUToF: r = real_bits(m, (double)a, in->result_width); break;
    case OpConvertSToF: r = real_bits(m, (double)x, in->result_width); break;
    case OpUDiv:
    case OpUMod:
    case OpSDiv:
    case OpSRem:
    case OpSMod: r = divide(m, op, in); break;
    case OpShiftLeftLogical:
    case OpShiftRightLogical:
    case OpShiftRightArithmetic: r = shift(op, in); break;
    case OpBitFieldInsert:
    case OpBitFieldSExtract:
    case OpBitFieldUExtract: r = run_bit_field(op, in); break;
    case OpBitCount:
        for (; a; a >>= 1)
            r += a & 1;
        break;
    case OpBitReverse:
        for (uint32_t i = 0; i < in->result_width; i++)
            r = r << 1 | (a >> i & 1);
        break;
    case GLSL(SAbs): r = x < 0 ? 0 - a : a; break;
    case GLSL(SSign): r = (uint64_t)(int64_t)((x > 0) - (x < 0)); break;
    case GLSL(UMin): r = MIN(a, b); break;
    case GLSL(UMax): r = MAX(a, b); break;
    case GLSL(SMin): r = (uint64_t)MIN(x, y); break;
    case GLSL(SMax): r = (uint64_t)MAX(x, y); break;
    case GLSL(UClamp):
        r = MIN(MAX(a, b), c);
        in->is_undefined |= b > c;
        break;
    case GLSL(SClamp):
        r = (uint64_t)MIN(MAX(x, y), sign_extend(c, in->width[2]));
        in->is_undefined |= y > sign_extend(c, in->width[2]);
        break;
    case GLSL(FindILsb): r = (uint64_t)highest_bit(a & (0 - a)); break;
    case GLSL(FindUMsb): r = (uint64_t)highest_bit(a); break;
    case GLSL(FindSMsb): r = (uint64_t)highest_bit((uint64_t)(x < 0 ? ~x : x)); break;
    default: return false;
    }
    *result = r;
    return true;
}

static uint64_t truncate_real(uint32_t op, double x, Operands *in)
{
    bool is_signed = op == OpConvertFToS;
    double limit = ldexp(1, (int)in->result_width - is_signed);
    if (trunc(x) < limit && trunc(x) >= (is_signed ? -limit : 0))
        return is_signed ? (uint64_t)(int64_t)x : (uint64_t)fabs(x);
    in->is_undefined = true;
    return 0;
}

static bool test_reals(uint32_t op, double x, double y, Operands *in, uint64_t *result)
{
    switch (op) {
    case OpFOrdEqual: *result = x == y; break;
    case OpFUnordEqual: *result = !(x < y || x > y); break;
    case OpFOrdNotEqual: *result = x < y || x > y; break;
    case OpFUnordNotEqual: *result = x != y; break;
    case OpFOrdLessThan: *result = x < y; break;
    case OpFUnordLessThan: *result = !(x >= y); break;
    case OpFOrdGreaterThan: *result = x > y; break;
    case OpFUnordGreaterThan: *result = !(x <= y); break;
    case OpFOrdLessThanEqual: *result = x <= y; break;
    case OpFUnordLessThanEqual: *result = !(x > y); break;
    case OpFOrdGreaterThanEqual: *result = x >= y; break;
    case OpFUnordGreaterThanEqual: *result = !(x < y); break;
    case OpIsNan: *result = isnan(x) != 0; break;
    case OpIsInf: *result = isinf(x) != 0; break;
    case OpConvertFToS:
    case OpConvertFToU: *result = truncate_real(op, x, in); break;
    default: return false;
    }
    return true;
}

static bool real_result(const Machine *m, uint32_t op, Operands *in, uint64_t *result)
{
    double x = real_of(m, in->u[0], in->width[0]), y = real_of(m, in->u[1], in->width[1]);
    double z = real_of(m, in->u[2], in->width[2]), r;
    switch (op) {
    case OpFAdd: r = x + y; break;
    case OpFSub: r = x - y; break;
    case OpFMul:
    case OpVectorTimesScalar:
    case OpMatrixTimesScalar: r = x * y; break;
    case OpFDiv: r = x / y; break;
    case OpFRem: r = fmod(x, y); break;
    case OpFMod: r = x - y * floor(x / y); break;
    case OpFNegate: r = -x; break;
    case OpFConvert: r = x; break;
    case GLSL(Round):
    case GLSL(RoundEven): r = nearbyint(x); break;
    case GLSL(Trunc): r = trunc(x); break;
    case GLSL(Floor): r = floor(x); break;
    case GLSL(Ceil): r = ceil(x); break;
    case GLSL(Fract): r = x - floor(x); break;
    case GLSL(FAbs): r = fabs(x); break;
    case GLSL(FSign): r = (x > 0) - (x < 0); break;
    case GLSL(FMin):
    case GLSL(NMin): r = fmin(x, y); break;
    case GLSL(FMax):
    case GLSL(NMax): r = fmax(x, y); break;
    case GLSL(FClamp):
    case GLSL(NClamp): r = fmin(fmax(x, y), z); break;
    case GLSL(FMix): r = x * (1 - z) + y * z; break;
    case GLSL(Step): r = y >= x; break;
    case GLSL(SmoothStep):
        r = fmin(fmax((z - x) / (y - x), 0), 1);
        r *= r * (3 - 2 * r);
        break;
    case GLSL(Fma): r = fma(x, y, z); break;
    case GLSL(Ldexp): r = ldexp(x, (int)sign_extend(in->u[1], in->width[1])); break;
    case GLSL(Radians): r = x * PI / 180; break;
    case GLSL(Degrees): r = x * 180 / PI; break;
    case GLSL(Sin): r = sin(x); break;
    case GLSL(Cos): r = cos(x); break;
    case GLSL(Tan): r = tan(x); break;
    case GLSL(Asin): r = asin(x); break;
    case GLSL(Acos): r = acos(x); break;
    case GLSL(Atan): r = atan(x); break;
    case GLSL(Sinh): r = sinh(x); break;
    case GLSL(Cosh): r = cosh(x); break;
    case GLSL(Tanh): r = tanh(x); break;
    case GLSL(Asinh): r = asinh(x); break;
    case GLSL(Acosh): r = acosh(x); break;
    case GLSL(Atanh): r = atanh(x); break;
    case GLSL(Atan2): r = atan2(x, y); break;
    case GLSL(Pow): r = pow(x, y); break;
    case GLSL(Exp): r = exp(x); break;
    case GLSL(Exp2): r = exp2(x); break;
    case GLSL(Log): r = log(x); break;
    case GLSL(Log2): r = log2(x); break;
    case GLSL(Sqrt): r = sqrt(x); break;
    case GLSL(InverseSqrt): r = 1 / sqrt(x); break;
    default: return test_reals(op, x, y, in, result);
    }
    *result = real_bits(m, r, in->result_width);
    return true;
}

/* Whether one operand settles the result, so that the other may be undefined. */
static bool settles(uint32_t op, Cell operand, uint32_t width)
{
    bool is_or = op == OpLogicalOr || op == OpBitwiseOr;
    bool is_and = op == OpLogicalAnd || op == OpBitwiseAnd || op == OpIMul;
    return (is_or || is_and) && !operand.is_undefined &&
           operand.bits == (is_or ? low_bits(width) : 0);
}

static bool is_division(uint32_t op)
{
    return op == OpUDiv || op == OpUMod || op == OpSDiv || op == OpSRem || op == OpSMod;
}

bool run_arithmetic(Machine *m, const Instruction *inst, Lanes lanes)
{
    uint32_t skipped = inst->op == OpExtInst ? 2 : 0, count = inst->count - skipped;
    uint32_t op = skipped ? UINT16_MAX + inst->args[1] : inst->op;
    const Definition *type = &m->ids[inst->type], *operands[MOST_OPERANDS];
    Operands in = {.width = {64, 64, 64, 64}, .result_width = type->width};
    if (!type->width || count > MOST_OPERANDS)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        if (inst->args[skipped + i] >= m->id_bound || !m->ids[inst->args[skipped + i]].cells)
            return false;
        operands[i] = &m->ids[inst->args[skipped + i]];
        in.width[i] = operands[i]->type->width;
    }
    for_lanes(lane, lanes) {
        Cell *result = cells_of(m, inst->id, lane);
        for (uint32_t component = 0; component < type->cell_count; component++) {
            Cell cells[MOST_OPERANDS] = {{0}};
            in.is_undefined = false;
            for (uint32_t i = 0; i < count; i++) {
                uint32_t at = component < operands[i]->type->cell_count ? component : 0;
                cells[i] = operands[i]->cells[lane * operands[i]->lane_stride + at];
                in.u[i] = cells[i].bits;
                in.is_undefined |= cells[i].is_undefined;
            }
            if (in.is_undefined && is_division(op) && cells[1].is_undefined)
                fault(m, "%s by an undefined value", op_name(op));
            if (in.is_undefined)
                in.is_undefined =
                    !settles(op, cells[0], type->width) && !settles(op, cells[1], type->width);
            uint64_t bits;
            if (!integer_result(m, op, &in, &bits) && !real_result(m, op, &in, &bits))
                return false;
            result[component] = (Cell){bits & low_bits(type->width), in.is_undefined};
        }
    }
    return true;
}
