/* The values of constants, and of specialization constants at their defaults. Specialization,
 * layout and reflection all evaluate here, so they cannot disagree. Nothing changes the module. */
#ifndef SPVKIT_ANALYSIS_CONSTANTS_H
#define SPVKIT_ANALYSIS_CONSTANTS_H

#include "analysis/float_freedom.h"
#include "spirv/evaluate/evaluate.h"

typedef enum ValueForm {
    VALUE_UNKNOWN,
    VALUE_DECLARED, /* `id` is an ordinary constant or an OpUndef */
    VALUE_NULL,
    VALUE_UNDEFINED,
    VALUE_SCALAR,  /* `bits`, zero-extended */
    VALUE_LISTED,  /* `parts` has each element */
    VALUE_REPEATED /* `parts` has one, for all */
} ValueForm;

typedef struct ConstantValue {
    ValueForm form;
    Id type;
    union {
        Id id;
        uint64_t bits;
        const struct ConstantValue *parts;
    };
} ConstantValue;

/* The value lasts as long as `arena` keeps it. Floats are rounded as the module's modes say; where
 * those do not tell, a result that is not exact is unknown. */
ConstantValue constant_evaluate(const Module *m, Id constant, Arena *arena);

/* While this is on, the module must not change, and no declaration is evaluated twice. */
void constants_keep_values(const Module *m, bool keeps);

ConstantValue constant_element(const Module *m, ConstantValue composite, uint32_t index);

/* The bits of a scalar constant or specialization constant. False if they are not known. */
bool constant_default_bits(const Module *m, Id constant, uint64_t *bits);

/* For the arithmetic of spirv/evaluate/evaluate.h, which takes scalars, vectors and matrices. The
 * first fills in all but the bits. Both are false for anything else. */
bool constant_shape(const Module *m, Id type, Constant *shape);
bool constant_numbers(const Module *m, Id constant, Constant *numbers);

/* The shapes of evaluate_core's two results, for a type that may be a struct of two. */
bool constant_result_shapes(const Module *m, Id type, Constant *results);

enum {
    MOST_COMPUTED_OPERANDS = 4
};

/* The operands of an instruction that computes on numbers, and how many; zero for any other. */
uint32_t constant_operands(const Module *m, const Inst *inst, const Id **operands);

/* What such an instruction gives for these values of them, where a device has to agree. */
bool constant_compute(const Module *m, const FloatFreedoms *floats, Id id, const Constant *operands,
                      uint32_t count, Constant *results);

#endif
