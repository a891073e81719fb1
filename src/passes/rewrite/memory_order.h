/* The part of --upgrade-memory-model that deals with barriers and atomics. */
#ifndef SPVKIT_PASSES_REWRITE_MEMORY_ORDER_H
#define SPVKIT_PASSES_REWRITE_MEMORY_ORDER_H

#include "passes/pass.h"

/* The arg at which the grammar has an operand of this kind; the instruction may end before it. */
bool find_operand_of_kind(const Inst *inst, OperandKind kind, uint32_t *position);

/* Fails the job if the instruction, which has to change, is in a frozen function. */
void upgrade_require_editable(const Module *m, Id id);

/* Restates an instruction's memory scope and semantics, if it has any, in the forms that the Vulkan
 * memory model allows, and adds the `extra` semantics. A barrier that orders nothing is erased. */
void upgrade_order(Module *m, Id id, uint32_t extra);

#endif
