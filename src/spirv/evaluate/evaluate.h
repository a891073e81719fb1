/* Computes the result of an instruction whose operands are constants.
 *
 * The answer is the same on every host. There is none, and the instruction is left to the device,
 * when the opcode is unknown, the operands do not suit it, SPIR-V leaves the result undefined,
 * arithmetic meets an infinity, a NaN or a denormal, or devices may differ by a whole step. */
#ifndef SPVKIT_SPIRV_EVALUATE_EVALUATE_H
#define SPVKIT_SPIRV_EVALUATE_EVALUATE_H

#include "base/base.h"
#include "base/bounds.h"

typedef enum NumberKind {
    NUMBER_BOOL, /* of width 1 */
    NUMBER_INT,
    NUMBER_FLOAT /* IEEE binary16, binary32 or binary64 */
} NumberKind;

/* A scalar is 1 x 1 and a vector `rows` x 1. A matrix is stored column by column. */
typedef struct Constant {
    NumberKind kind;
    uint32_t width;
    uint32_t rows, columns;
    uint64_t bits[LIMIT_VECTOR_COMPONENTS]; /* zero-extended */
} Constant;

enum {
    EVALUATE_EXACT_ONLY = 1 << 0, /* refuse a float result that had to be rounded */
    EVALUATE_TOWARD_ZERO = 1 << 1 /* round a conversion so; any other result must be exact */
};

/* `result` points at two constants, apart from the operands, with all but their bits filled in.
 * The second is the second member of a struct result, and has no rows if there is none.
 * `operands` holds the id operands only. After a false return the result's bits mean nothing. */
bool evaluate_core(uint32_t opcode, const Constant *operands, uint32_t count, uint32_t flags,
                   Constant *result);

/* The same for an instruction of GLSL.std.450. */
bool evaluate_glsl(uint32_t instruction, const Constant *operands, uint32_t count, uint32_t flags,
                   Constant *result);

#endif
