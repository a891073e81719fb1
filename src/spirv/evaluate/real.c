/* A double has more than twice the digits of the narrower formats, so computing in double and then
 * rounding gives the correctly rounded sum, product, quotient and root at every width. */
#include "spirv/evaluate/evaluation.h"

double real_operand_or_special(Evaluation *e, uint32_t operand, uint32_t component)
{
    uint32_t width = e->operands[operand].width;
    uint64_t bits = operand_bits(e, operand, component);
    require(e, float_classify(float_format(width), bits) != FLOAT_DENORMAL);
    return float_to_double(bits, width);
}

double real_operand(Evaluation *e, uint32_t operand, uint32_t component)
{
    double value = real_operand_or_special(e, operand, component);
    bool finite = float_classify(float_format(64), double_to_bits(value)) < FLOAT_INFINITE;
    return require(e, finite) ? value : 0;
}

uint64_t real_bits(const Evaluation *e, double value)
{
    return float_from_double(value, e->float_width);
}

double real_join(Evaluation *e, FloatParts parts)
{
    FloatFormat format = float_format(e->float_width);
    FloatRounding rounding;
    uint64_t bits = (e->toward_zero ? float_join_truncating : float_join)(format, parts, &rounding);
    require(e, !e->exact_only || rounding == FLOAT_EXACT);
    if (!require(e, !parts.significand || float_classify(format, bits) == FLOAT_NORMAL))
        return 0;
    return float_to_double(bits, e->float_width);
}

double real_round(Evaluation *e, double value)
{
    return real_join(e, math_split(value));
}

double real_add(Evaluation *e, double x, double y)
{
    double sum = x + y;
    require(e, sum != 0 || x == -y);
    if (e->exact_only)
        require(e, sum - x == y && sum - y == x);
    return real_round(e, sum);
}

double real_subtract(Evaluation *e, double x, double y)
{
    return real_add(e, x, -y);
}

static uint64_t odd_part(uint64_t value)
{
    return value / (value & (0 - value));
}

static bool product_fits_double(double x, double y)
{
    uint64_t a = math_split(x).significand, b = math_split(y).significand;
    return !a || !b || odd_part(a) <= low_bits(53) / odd_part(b);
}

double real_multiply(Evaluation *e, double x, double y)
{
    double product = x * y;
    require(e, product != 0 || x == 0 || y == 0);
    if (e->exact_only)
        require(e, product_fits_double(x, y));
    return real_round(e, product);
}

double real_divide(Evaluation *e, double x, double y)
{
    if (!require(e, y != 0))
        return 0;
    double quotient = x / y;
    require(e, quotient != 0 || x == 0);
    if (e->exact_only)
        require(e, product_fits_double(quotient, y) && quotient * y == x);
    return real_round(e, quotient);
}

double real_sqrt(Evaluation *e, double x)
{
    if (!require(e, x >= 0))
        return 0;
    double root = math_sqrt(x);
    if (e->exact_only)
        require(e, product_fits_double(root, root) && root * root == x);
    return real_round(e, root);
}
