/* Patterns: what the type of a result or an operand must be, in one word. */
#ifndef SPVKIT_VALIDATE_PATTERNS_H
#define SPVKIT_VALIDATE_PATTERNS_H

#include "validate/validator.h"

/* The components and forms that are allowed, with any of the constraints below. */
typedef uint32_t Pattern;

enum {
    ANYTHING = ANY_COMPONENT | ANY_FORM,

    /* The widths that are allowed, if not all. */
    WIDTH_8 = 1 << 10,
    WIDTH_16 = 1 << 11,
    WIDTH_32 = 1 << 12,
    WIDTH_64 = 1 << 13,
    ANY_WIDTH = WIDTH_8 | WIDTH_16 | WIDTH_32 | WIDTH_64,

    LANES_SHIFT = 14,
    LANES_2 = 2 << LANES_SHIFT,
    LANES_3 = 3 << LANES_SHIFT,
    LANES_4 = 4 << LANES_SHIFT,
    LANES_FIELD = 7 << LANES_SHIFT,

    /* What it must share with the result, or with the first operand. */
    RESULT_TYPE = 1 << 17,
    RESULT_LANES = 1 << 18,
    RESULT_WIDTH = 1 << 19,
    RESULT_COMPONENT = 1 << 20,
    FIRST_TYPE = 1 << 21,
    FIRST_WIDTH = 1 << 22,
    CONSTANT = 1 << 23,

    SAME = ANYTHING | RESULT_TYPE,
    BOOL = OF_BOOL | FORM_SCALAR,
    INT = OF_INT | FORM_SCALAR,
    UINT = OF_UNSIGNED | FORM_SCALAR,
    FLOAT = OF_FLOAT | FORM_SCALAR,
    BOOL_VECTOR = OF_BOOL | FORM_VECTOR,
    INT_VECTOR = OF_INT | FORM_VECTOR,
    UINT_VECTOR = OF_UNSIGNED | FORM_VECTOR,
    FLOAT_VECTOR = OF_FLOAT | FORM_VECTOR,
    FLOAT_MATRIX = OF_FLOAT | FORM_MATRIX,
    ANY_SCALAR = ANY_COMPONENT | FORM_SCALAR,
    ANY_VECTOR = ANY_COMPONENT | FORM_VECTOR,
    POINTER = FORM_POINTER,
    INT32 = INT | WIDTH_32,
    UINT32 = UINT | WIDTH_32,
    FLOAT32 = FLOAT | WIDTH_32,
    VEC2 = FLOAT_VECTOR | WIDTH_32 | LANES_2,
    VEC3 = FLOAT_VECTOR | WIDTH_32 | LANES_3,
    VEC4 = FLOAT_VECTOR | WIDTH_32 | LANES_4,
    IVEC2 = INT_VECTOR | WIDTH_32 | LANES_2,
    IVEC3 = INT_VECTOR | WIDTH_32 | LANES_3,
    IVEC4 = INT_VECTOR | WIDTH_32 | LANES_4,

    /* A plural stands for a scalar or a vector. */
    BOOLS = BOOL | FORM_VECTOR,
    INTS = INT | FORM_VECTOR,
    UINTS = UINT | FORM_VECTOR,
    FLOATS = FLOAT | FORM_VECTOR,
    NUMBERS = INTS | FLOATS
};

/* A pattern of zero ends the operands. `check` runs last, if all the patterns match. */
typedef struct Signature {
    Pattern result;
    Pattern operands[5];
    void (*check)(Validator *v);
} Signature;

enum {
    GLSL_SIGNATURE_COUNT = GlslNClamp + 1
};
extern const Signature glsl_signatures[GLSL_SIGNATURE_COUNT];

/* Whether it asks no more than that all operands have the result's type, which is floats. */
static inline bool maps_floats(const Signature *signature)
{
    const Pattern *operands = signature->operands;
    return signature->result == FLOATS && !signature->check && operands[0] == SAME &&
           (operands[1] == SAME || !operands[1]) && (operands[2] == SAME || !operands[2]) &&
           !operands[3];
}

/* Whether a type, or a value's type, fits a pattern that refers to nothing else. */
static inline bool fits(const Validator *v, Id id, Pattern pattern)
{
    const Fact *fact = &v->facts[id];
    if (fact->traits & ANYTHING & ~pattern)
        return false;
    uint32_t width = fact->width, lanes = (pattern & LANES_FIELD) >> LANES_SHIFT;
    if (pattern & ANY_WIDTH &&
        (width & (width - 1) || !(width * (WIDTH_8 / 8) & pattern & ANY_WIDTH)))
        return false;
    return !lanes || lanes == fact->lanes;
}

/* For types or values. */
static inline bool same_lanes(const Validator *v, Id a, Id b)
{
    const Fact *x = &v->facts[a], *y = &v->facts[b];
    return !((x->traits ^ y->traits) & ANY_FORM) &&
           (x->lanes == y->lanes || !x->lanes || !y->lanes);
}

/* The operands of an extended instruction are counted from after its set and number. */
static inline uint32_t first_operand(const Validator *v)
{
    return op_is_ext_inst(v->inst->op) ? 2 : 0;
}

/* `wanted` is in words, such as "a sampler". Returns false. */
bool reject_arg(Validator *v, uint32_t index, const char *wanted);

/* These report what does not match, and return whether all did. */
bool expect_result(Validator *v, Pattern pattern);
bool expect_arg(Validator *v, uint32_t index, Pattern pattern);
bool expect_arg_type(Validator *v, uint32_t index, Id type);
bool expect_result_type(Validator *v, Id type);

/* The args from `first` on, as far as there are any. */
bool expect_args(Validator *v, uint32_t first, const Pattern *patterns, uint32_t count);

/* The signature's operands start at arg `first`. */
void expect_signature(Validator *v, const Signature *signature, uint32_t first);

#endif
