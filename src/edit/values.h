/* Rules about values that every transformation has to keep. */
#ifndef SPVKIT_EDIT_VALUES_H
#define SPVKIT_EDIT_VALUES_H

#include "analysis/decorations.h"
#include "analysis/pointer_flow.h"
#include "analysis/types.h"
#include "edit/builder.h"
#include "ir/ir.h"

/* Replaces `id` by an equal value. Where that would lose NonUniform, `id` becomes a copy of the
 * value instead, and the result is false. */
bool value_replace(Module *m, Id id, Id value);

/* After values have moved down: debug information that names one before its new place has to do
 * without it. This may erase the instruction. */
struct Cfg;
void value_forget_if_early(Module *m, const struct Cfg *cfg, Id debug_info);

/* Decorates a value with ValueTraits other than TRAIT_OTHER. */
void value_add_traits(Module *m, Id id, uint32_t traits);

/* Whether each lane of the result comes from that lane alone of each vector operand. */
bool value_works_by_lane(const Module *m, const Inst *inst);

/* A Function variable for a pass's own use, with the decorations that its type requires. */
Id value_add_variable(Module *m, Id function, Id type);

/* Accesses may promise the alignment of what a new variable stands for. */
void value_inherit_alignment(Module *m, Id original, Id variable);

/* Turns an OpCopyMemory into a load and a store, and returns the load. It keeps its id as the
 * store. Zero if the pointers have no common type, or the copy has memory operands. */
Id value_split_copy(Module *m, Id copy);

/* The same for each copy from or to a traced pointer, whose uses are brought up to date. A copy
 * that has to stay makes its pointers escape. Returns whether any was split. */
bool value_split_copies(Module *m, PointerFlow *flow);

#endif
