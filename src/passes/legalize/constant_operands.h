/* The operands that Vulkan wants to be constants, and that HLSL lets a program compute. */
#ifndef SPVKIT_PASSES_LEGALIZE_CONSTANT_OPERANDS_H
#define SPVKIT_PASSES_LEGALIZE_CONSTANT_OPERANDS_H

#include "ir/ir.h"

typedef struct ConstantOperand {
    Id value; /* zero if the instruction has none that is not a constant yet */
    const char *name;
    bool has_feature; /* maintenance8 lets it vary */
} ConstantOperand;

ConstantOperand find_variable_operand(const Module *m, const Inst *inst);

#endif
