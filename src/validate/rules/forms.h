/* Forms: the result and operands of an instruction, as one row of a table. */
#ifndef SPVKIT_VALIDATE_RULES_FORMS_H
#define SPVKIT_VALIDATE_RULES_FORMS_H

#include "validate/rules/rules.h"

/* A form's operand is a pattern, or one of these. The `kinds` in forms.c say what each means. */
enum {
    FIRST_KIND = CONSTANT << 1,
    NOTHING = FIRST_KIND,
    SCENE,
    EVENT,
    PIPE,
    PIPE_STORAGE,
    RESERVATION,
    TENSOR,
    TENSOR_LAYOUT,
    TENSOR_VIEW,
    MATRIX_KHR,
    MATRIX_NV,
    LONG_VECTOR,
    ARRAY,
    EVENTS,
    RAY_QUERY,
    HIT_OBJECT,
    PAYLOAD,
    CALLABLE_DATA,
    HIT_ATTRIBUTES,
    TASK_PAYLOAD,
    THREE_POINTS,
    TWO_POINTS,
    TWO_FLOATS,

    UNCHECKED,
    LIKEWISE, /* any number more of the operand before */
    SIZE,     /* an integer as wide as an address */
    EXECUTION_SCOPE,
    READ_ACCESS, /* memory operands, for the pointer that is the first operand */
    WRITE_ACCESS
};

/* A result of zero is not checked, and an operand of zero ends them. `check` runs if all match. */
typedef struct Form {
    uint16_t ops[6]; /* opcodes, or the numbers of extended instructions */
    Pattern result;
    Pattern operands[15];
    void (*check)(Validator *v);
} Form;

/* Holds the current instruction to its form. False if the table has none for it. */
bool apply_form(Validator *v, const Form *forms, size_t count);

#define APPLY_FORM(v, forms) apply_form(v, forms, COUNT_OF(forms))

bool expect_operand(Validator *v, uint32_t index, Pattern pattern);

#endif
