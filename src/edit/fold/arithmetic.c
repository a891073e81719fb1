/* Sums, products and quotients. Integers and floats share the rules; floats pay for them. */
#include "analysis/constants.h"
#include "base/floats.h"
#include "edit/fold/fold.h"

enum {
    FEWEST_FRACTION_BITS = 10
};

typedef struct Algebra {
    uint32_t add, subtract, multiply, negate;
} Algebra;

static const Algebra integers = {OpIAdd, OpISub, OpIMul, OpSNegate};
static const Algebra floats = {OpFAdd, OpFSub, OpFMul, OpFNegate};

/* What a value is in every component, of the few numbers that rules look for. */
typedef enum Number {
    NUMBER_OTHER,
    NUMBER_ONE,
    NUMBER_MINUS_ONE,
    NUMBER_ZERO,
    NUMBER_MINUS_ZERO
} Number;

static Number number_of_constant(const Module *m, const Algebra *a, Id constant)
{
    uint64_t bits;
    if (!ir_const_splat_bits(m, constant, &bits))
        return NUMBER_OTHER;
    Id type = ir_type_of(m, constant);
    uint32_t width = ir_scalar_width(m, type);
    if (a == &integers)
        return bits == 0                 ? NUMBER_ZERO
               : bits == 1               ? NUMBER_ONE
               : bits == low_bits(width) ? NUMBER_MINUS_ONE
                                         : NUMBER_OTHER;
    uint64_t size = bits & low_bits(width) >> 1;
    uint64_t one = width == 32 ? 0x3F800000 : width == 16 ? 0x3C00 : UINT64_C(0x3FF) << 52;
    if ((size && size != one) || ir_is_encoded_float(m, type))
        return NUMBER_OTHER;
    return (Number)((size ? NUMBER_ONE : NUMBER_ZERO) + (size != bits));
}

static inline Number number_of(const Folder *f, const Algebra *a, Id value)
{
    return ir_is_constant(f->m, value) ? number_of_constant(f->m, a, value) : NUMBER_OTHER;
}

static bool is_zero(Number number)
{
    return number >= NUMBER_ZERO;
}

static Id zero(Folder *f)
{
    return ir_const_splat(f->m, f->inst->type, 0);
}

static Id combine(Folder *f, uint32_t op, Id x, Id y)
{
    return fold_evaluate(f->m, op, ir_type_of(f->m, x), WORDS(x, y), 0);
}

static Id negated(Folder *f, const Algebra *a, Id constant)
{
    return fold_evaluate(f->m, a->negate, ir_type_of(f->m, constant), WORDS(constant), 0);
}

/* An operation that changes nothing may still flush a denormal. */
static Id identity(Folder *f, Id value, uint32_t freedoms)
{
    return fold_may(f, freedoms | FLOAT_KEEP_DENORMALS) ? fold_to_value(f, value) : 0;
}

/* `constant + value` or `constant - value`. */
typedef struct Offset {
    Id value, constant;
    bool negative;
} Offset;

static bool as_offset(Folder *f, const Algebra *a, const Inst *inst, Offset *offset)
{
    Id x = as_binary(inst)->left, y = as_binary(inst)->right;
    bool left = ir_is_constant(f->m, x), right = ir_is_constant(f->m, y);
    if (left == right)
        return false;
    *offset = left ? (Offset){y, x, inst->op == a->subtract} : (Offset){x, y, false};
    if (right && inst->op == a->subtract)
        offset->constant = negated(f, a, offset->constant);
    return offset->constant != 0;
}

static bool floats_of(const Folder *f, Id constant, double *values)
{
    Constant numbers;
    if (!constant_numbers(f->m, constant, &numbers))
        return false;
    for (uint32_t i = 0; i < ir_lane_count(f->m, f->inst->type); i++)
        values[i] = float_to_double(numbers.bits[numbers.rows > 1 ? i : 0], numbers.width);
    return true;
}

/* Whether a test holds for each lane of two float constants, of which a scalar stands for all. */
static bool holds_in_each_lane(const Folder *f, Id x, Id y,
                               bool (*test)(const Folder *, double, double))
{
    double xs[LIMIT_VECTOR_COMPONENTS] = {0}, ys[LIMIT_VECTOR_COMPONENTS] = {0};
    bool holds = floats_of(f, x, xs) && floats_of(f, y, ys);
    for (uint32_t i = 0; holds && i < ir_lane_count(f->m, f->inst->type); i++)
        holds = test(f, xs[i], ys[i]);
    return holds;
}

static bool pull_together(const Folder *f, double x, double y)
{
    (void)f;
    return (x >= 0 && y >= 0) || (x <= 0 && y <= 0);
}

/* Floats must not cancel, as in (x + 0x1.8p23) - 0x1.8p23, which rounds x to a whole number. Nor
 * may one absorb the other, as in (1 - x) + 1e-8, which keeps a divisor from being zero. */
static Id add_offsets(Folder *f, const Algebra *a, Id x, Id y)
{
    if (!y || (a == &floats && !holds_in_each_lane(f, x, y, pull_together)))
        return 0;
    return fold_evaluate(f->m, a->add, ir_type_of(f->m, x), WORDS(x, y), EVALUATE_EXACT_ONLY);
}

/* (x + 1) + 2 = x + 3, and its variations in sign */
static Id merge_offsets(Folder *f, const Algebra *a, Id x, Id y)
{
    bool starts_constant = ir_is_constant(f->m, x);
    if (starts_constant == ir_is_constant(f->m, y))
        return 0;
    Id variable = starts_constant ? y : x;
    const Inst *sum = fold_operand(f, variable, a->add);
    Offset outer, inner;
    if (!sum)
        sum = fold_operand(f, variable, a->subtract);
    /* A sum from another block mostly has other users, and then only its operand would live on. */
    if (sum && a == &floats && sum->parent != f->inst->parent)
        return 0;
    if (!sum || !fold_may(f, FLOAT_REASSOCIATE | FLOAT_IGNORE_ZERO_SIGN) ||
        !as_offset(f, a, f->inst, &outer) || !as_offset(f, a, sum, &inner))
        return 0;
    Id constant = add_offsets(f, a, outer.constant,
                              outer.negative ? negated(f, a, inner.constant) : inner.constant);
    if (!constant)
        return 0;
    return outer.negative != inner.negative ? fold_to(f, a->subtract, WORDS(constant, inner.value))
                                            : fold_to(f, a->add, WORDS(inner.value, constant));
}

static Id fold_add(Folder *f, const Algebra *a, Id x, Id y)
{
    const Inst *other;
    Number right = number_of(f, a, y);
    if (is_zero(right))
        return identity(f, x, right == NUMBER_ZERO ? FLOAT_IGNORE_ZERO_SIGN : 0);
    if ((other = fold_operand(f, y, a->negate)) != NULL)
        return fold_to(f, a->subtract, WORDS(x, as_unary(other)->value));
    if ((other = fold_operand(f, x, a->negate)) != NULL)
        return fold_to(f, a->subtract, WORDS(y, as_unary(other)->value));
    /* Not for floats, where people write this to round or to measure an error. */
    if ((other = fold_operand(f, x, OpISub)) != NULL && as_binary(other)->right == y)
        return fold_to_value(f, as_binary(other)->left);
    if ((other = fold_operand(f, y, OpISub)) != NULL && as_binary(other)->right == x)
        return fold_to_value(f, as_binary(other)->left);
    return merge_offsets(f, a, x, y);
}

static Id fold_subtract(Folder *f, const Algebra *a, Id x, Id y)
{
    const Inst *other;
    Number right = number_of(f, a, y);
    if (is_zero(right))
        return identity(f, x, right == NUMBER_ZERO ? 0 : FLOAT_IGNORE_ZERO_SIGN);
    if (is_zero(number_of(f, a, x)) && fold_may(f, FLOAT_IGNORE_ZERO_SIGN | FLOAT_KEEP_DENORMALS))
        return fold_to(f, a->negate, WORDS(y));
    if (x == y && a == &integers) /* a float's difference from itself tests for infinity */
        return zero(f);
    if ((other = fold_operand(f, y, a->negate)) != NULL)
        return fold_to(f, a->add, WORDS(x, as_unary(other)->value));
    if ((other = fold_operand(f, x, OpIAdd)) != NULL) {
        const BinaryOperands *sum = as_binary(other);
        if (sum->left == y || sum->right == y)
            return fold_to_value(f, sum->left == y ? sum->right : sum->left);
    }
    return merge_offsets(f, a, x, y);
}

/* A product with a constant factor, of any of the kinds that scale each component. */
static const Inst *scaled(const Folder *f, const Algebra *a, Id value)
{
    const Inst *product = fold_operand(f, value, a->multiply);
    if (!product)
        product = fold_operand(f, value, OpVectorTimesScalar);
    return product && ir_is_constant(f->m, as_binary(product)->right) ? product : NULL;
}

static Id fold_negate(Folder *f, const Algebra *a, Id x)
{
    const Inst *other;
    Id constant;
    if ((other = fold_operand(f, x, a->negate)) != NULL)
        return identity(f, as_unary(other)->value, 0);
    if ((other = fold_operand(f, x, a->subtract)) != NULL && fold_may(f, FLOAT_IGNORE_ZERO_SIGN))
        return fold_to(f, a->subtract, WORDS(as_binary(other)->right, as_binary(other)->left));
    if ((other = scaled(f, a, x)) != NULL && fold_may(f, FLOAT_ROUND_TO_NEAREST) &&
        (constant = negated(f, a, as_binary(other)->right)) != 0)
        return fold_to(f, other->op, WORDS(as_binary(other)->left, constant));
    return 0;
}

/* Whether scaling by one factor and then the other differs from scaling by their product in
 * rounding alone. A large step and a step back would flush or overflow on the way. */
static bool scale_alike(const Folder *f, double first, double second)
{
    const double modest = 0x1p16;
    double x = first < 0 ? -first : first, y = second < 0 ? -second : second;
    if ((x >= 1 && y >= 1) || (x <= 1 && y <= 1))
        return true;
    uint32_t width = ir_scalar_width(f->m, f->inst->type);
    bool has_range = width > 16 && !(f->traits & TRAIT_RELAXED);
    bool cancels = float_from_double(x * y, width) == float_from_double(1, width);
    return has_range && !cancels && x <= modest && x >= 1 / modest;
}

/* The product of two constants, each a scalar or a vector. */
static Id multiply_constants(Folder *f, const Algebra *a, Id x, Id y)
{
    uint32_t x_lanes = ir_lanes_of(f->m, x), y_lanes = ir_lanes_of(f->m, y);
    if (x_lanes == y_lanes)
        return combine(f, a->multiply, x, y);
    return x_lanes > 1 ? combine(f, OpVectorTimesScalar, x, y)
                       : combine(f, OpVectorTimesScalar, y, x);
}

static Id scale(Folder *f, const Algebra *a, Id value, Id factor)
{
    bool by_scalar = ir_lanes_of(f->m, factor) < ir_lane_count(f->m, f->inst->type);
    return factor ? fold_to(f, by_scalar ? OpVectorTimesScalar : a->multiply, WORDS(value, factor))
                  : 0;
}

/* The scalar that a vector holds in every component, or zero. */
static Id splat_source(const Module *m, Id vector)
{
    if (ir_op(m, vector) != OpCompositeConstruct)
        return 0;
    const Inst *inst = fold_look(m, vector);
    if (ir_op(m, inst->type) != OpTypeVector || !ir_lists_parts(m, inst))
        return 0;
    ir_foreach_id(inst, part)
        if (*part != *inst->args)
            return 0;
    return *inst->args;
}

/* Also OpVectorTimesScalar. */
static Id fold_multiply(Folder *f, const Algebra *a, Id x, Id y)
{
    const Module *m = f->m;
    const Inst *other;
    Number right = number_of(f, a, y);
    if (is_zero(right) || is_zero(number_of(f, a, x)))
        return fold_may(f, FLOAT_IGNORE_ZERO_SIGN | FLOAT_ASSUME_FINITE) ? zero(f) : 0;
    if (!ir_is_constant(m, y)) {
        const Inst *negative = fold_operand(f, y, a->negate);
        if (negative && (other = fold_operand(f, x, a->negate)) != NULL)
            return fold_to(f, f->inst->op,
                           WORDS(as_unary(other)->value, as_unary(negative)->value));
        if (f->inst->op == OpFMul && splat_source(m, y))
            return fold_to(f, OpVectorTimesScalar, WORDS(x, splat_source(m, y)));
        if (f->inst->op == OpFMul && splat_source(m, x))
            return fold_to(f, OpVectorTimesScalar, WORDS(y, splat_source(m, x)));
        return 0;
    }
    if (right == NUMBER_ONE)
        return identity(f, x, 0);
    if (right == NUMBER_MINUS_ONE && fold_may(f, FLOAT_KEEP_DENORMALS))
        return fold_to(f, a->negate, WORDS(x));
    if ((other = fold_operand(f, x, a->negate)) != NULL)
        return scale(f, a, as_unary(other)->value, negated(f, a, y));
    if ((other = scaled(f, a, x)) != NULL && fold_may(f, FLOAT_REASSOCIATE) &&
        (a == &integers || holds_in_each_lane(f, as_binary(other)->right, y, scale_alike)))
        return scale(f, a, as_binary(other)->left,
                     multiply_constants(f, a, as_binary(other)->right, y));
    return 0;
}

/* 0 / y stays, although Vulkan lets it be 0: where y is 0 too, real shaders count on min and max
 * to drop the NaN. So does x * y / y. */
static Id fold_float_divide(Folder *f, Id x, Id y)
{
    Module *m = f->m;
    const Algebra *a = &floats;
    if (!ir_is_constant(m, y) || ir_is_constant(m, x))
        return 0;
    /* Only where the reciprocal is exact: 49.0 / 49.0 has to stay 1.0 for floor to work. */
    uint64_t bits;
    if (ir_const_splat_bits(m, y, &bits) && bits & low_bits(FEWEST_FRACTION_BITS))
        return 0; /* no power of two */
    Id one =
        ir_const_splat(m, f->inst->type, float_from_double(1, ir_scalar_width(m, f->inst->type)));
    Id reciprocal = fold_evaluate(m, OpFDiv, f->inst->type, WORDS(one, y), EVALUATE_EXACT_ONLY);
    return scale(f, a, x, reciprocal);
}

/* dot(v, (0, 1, 0)) = v.y */
static Id fold_dot(Folder *f, Id x, Id y)
{
    Module *m = f->m;
    uint32_t lanes = ir_lanes_of(m, y), chosen = lanes;
    if (!ir_is_constant(m, y) || lanes > LIMIT_VECTOR_COMPONENTS ||
        !fold_may(f, FLOAT_IGNORE_ZERO_SIGN | FLOAT_ASSUME_FINITE | FLOAT_KEEP_DENORMALS))
        return 0;
    for (uint32_t i = 0; i < lanes; i++) {
        Number weight = number_of(f, &floats, ir_const_element(m, y, i));
        if (chosen == lanes && weight == NUMBER_ONE)
            chosen = i;
        else if (!is_zero(weight))
            return 0;
    }
    return chosen == lanes ? zero(f) : fold_to(f, OpCompositeExtract, WORDS(x, chosen));
}

Id fold_arithmetic(Folder *f)
{
    const Module *m = f->m;
    const Inst *inst = f->inst;
    Id x = as_unary(inst)->value, y = inst->count > 1 ? as_binary(inst)->right : 0;
    bool x_constant = ir_is_constant(m, x), y_constant = ir_is_constant(m, y);
    if (x_constant && !y_constant && op_is_commutative(inst->op))
        return fold_to(f, inst->op, WORDS(y, x));
    if (!type_allows_arithmetic(m, inst->type) ||
        ir_lane_count(m, inst->type) > LIMIT_VECTOR_COMPONENTS)
        return 0;

    switch (inst->op) {
    case OpIAdd: return fold_add(f, &integers, x, y);
    case OpFAdd: return fold_add(f, &floats, x, y);
    case OpISub: return fold_subtract(f, &integers, x, y);
    case OpFSub: return fold_subtract(f, &floats, x, y);
    case OpSNegate: return fold_negate(f, &integers, x);
    case OpFNegate: return fold_negate(f, &floats, x);
    case OpIMul: return fold_multiply(f, &integers, x, y);
    case OpFMul:
    case OpVectorTimesScalar: return fold_multiply(f, &floats, x, y);
    case OpMatrixTimesScalar: return fold_is_float(m, y, 1) ? identity(f, x, 0) : 0;
    case OpFDiv: return fold_float_divide(f, x, y);
    case OpDot: return fold_dot(f, x, y);
    /* Zero gives zero by any divisor but zero, and by that it is undefined. */
    case OpUDiv:
    case OpSDiv: return fold_is_int(m, y, 1) || fold_is_int(m, x, 0) ? fold_to_value(f, x) : 0;
    case OpUMod:
    case OpSRem:
    case OpSMod: return fold_is_int(m, y, 1) || fold_is_int(m, x, 0) ? zero(f) : 0;
    default: return 0;
    }
}
