/* What the evaluator's files share.
 *
 * evaluate.c checks the operands against the instruction's signature, and a handler computes the
 * result. Declining is sticky, so a formula reads as a formula and needs no test after each step.
 */
#ifndef SPVKIT_SPIRV_EVALUATE_EVALUATION_H
#define SPVKIT_SPIRV_EVALUATE_EVALUATION_H

#include "spirv/evaluate/elementary.h"
#include "spirv/evaluate/evaluate.h"
#include "spirv/spirv.gen.h"

typedef struct Evaluation {
    uint32_t op; /* an opcode, or an instruction of GLSL.std.450 */
    const Constant *operands;
    uint32_t operand_count;
    Constant *result;
    uint32_t float_width; /* what the real_ functions round to */
    bool exact_only, toward_zero;
    bool declined;
} Evaluation;

static inline uint32_t component_count(const Constant *constant)
{
    return constant->rows * constant->columns;
}

/* Declines unless `condition` holds, and returns it. */
static inline bool require(Evaluation *e, bool condition)
{
    e->declined |= !condition;
    return condition;
}

/* A scalar operand stands for every component. */
static inline uint64_t operand_bits(const Evaluation *e, uint32_t operand, uint32_t component)
{
    const Constant *constant = &e->operands[operand];
    return constant->bits[component_count(constant) == 1 ? 0 : component];
}

static inline int64_t operand_signed(const Evaluation *e, uint32_t operand, uint32_t component)
{
    return sign_extend(operand_bits(e, operand, component), e->operands[operand].width);
}

/* real.c: arithmetic as a device does it. Values are doubles that hold numbers of the evaluation's
 * width. Each step rounds to that width, and declines and gives zero unless it ends on a normal
 * number or on a zero that is not an underflow. */

/* Any operand but a denormal. */
double real_operand_or_special(Evaluation *e, uint32_t operand, uint32_t component);
double real_operand(Evaluation *e, uint32_t operand, uint32_t component);
uint64_t real_bits(const Evaluation *e, double value);

double real_join(Evaluation *e, FloatParts parts);
double real_round(Evaluation *e, double value);
double real_add(Evaluation *e, double x, double y);
double real_subtract(Evaluation *e, double x, double y);
double real_multiply(Evaluation *e, double x, double y);
double real_divide(Evaluation *e, double x, double y);
double real_sqrt(Evaluation *e, double x);

/* A handler gives the bits of one component of the result, or fills in all of it. */
typedef uint64_t ComponentHandler(Evaluation *e, uint32_t component);
typedef void WholeHandler(Evaluation *e);

/* integer.c */
ComponentHandler evaluate_integer, evaluate_integer_division, evaluate_shift, evaluate_bit_field,
    evaluate_integer_comparison, evaluate_integer_conversion, evaluate_extended_integer,
    evaluate_select, evaluate_glsl_integer;
WholeHandler evaluate_any_or_all, evaluate_integer_dot, evaluate_bitcast;

/* float.c */
ComponentHandler evaluate_float, evaluate_float_comparison, evaluate_float_class,
    evaluate_conversion_to_float, evaluate_float_to_integer, evaluate_quantize;

/* glsl.c */
ComponentHandler evaluate_glsl_float, evaluate_glsl_ordering, evaluate_glsl_elementary,
    evaluate_ldexp, evaluate_frexp, evaluate_modf;
WholeHandler evaluate_pack, evaluate_unpack;

/* linear.c */
WholeHandler evaluate_product, evaluate_transpose, evaluate_determinant, evaluate_inverse,
    evaluate_geometry;

#endif
