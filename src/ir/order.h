/* Restoring the order that SPIR-V asks of types, constants and global variables. */
#ifndef SPVKIT_IR_ORDER_H
#define SPVKIT_IR_ORDER_H

#include "ir/module.h"

/* Moves each global that is used ahead of its definition to just before its first user, and leaves
 * the rest in place. For after a global was given a type or operand that is newer than itself.
 * Operands must be resolved. */
void ir_order_globals(Module *m);

/* Whether this opcode holds more operands of the instruction before it, and must stay there. */
static inline bool op_is_continuation(uint32_t op)
{
    return op == OpTypeStructContinuedINTEL || op == OpConstantCompositeContinuedINTEL ||
           op == OpSpecConstantCompositeContinuedINTEL || op == OpSourceContinued;
}

#endif
