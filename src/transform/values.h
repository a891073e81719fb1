/* Rules about values that every transformation has to keep. */
#ifndef SPVKIT_TRANSFORM_VALUES_H
#define SPVKIT_TRANSFORM_VALUES_H

#include "ir/ir.h"

/* A map over ids for a whole pass. It starts in the scratch arena, but grows in the module's, so
 * the pass may release scratch memory after each function. */
IndexMap value_map(const Module *m);

/* The decorations of a value. Two values are interchangeable only if these are equal. */
typedef enum ValueTrait {
    TRAIT_RELAXED = 1 << 0,
    TRAIT_NO_CONTRACTION = 1 << 1,
    TRAIT_NON_UNIFORM = 1 << 2,
    TRAIT_OTHER = 1 << 3 /* any other decoration; such a value is merged with nothing */
} ValueTrait;

uint32_t value_traits_slow(const Module *m, Id id);

static inline uint32_t value_traits(const Module *m, Id id)
{
    return ir_inst(m, id)->annotations ? value_traits_slow(m, id) : 0;
}

/* Replaces `id` by an equal value. Where that would lose NonUniform, `id` becomes a copy of the
 * value instead, and the result is false. */
bool value_replace(Module *m, Id id, Id value);

/* Whether each lane of the result comes from that lane alone of each vector operand. */
bool value_works_by_lane(const Module *m, const Inst *inst);

/* Whether values of this type may meet in a phi: no handles and no logical pointers. */
bool type_allows_phi(const Module *m, Id type);

/* Whether constants and arithmetic are allowed on this scalar, vector or matrix type. They are not
 * on 8- and 16-bit types that a module may only load, store and convert. */
bool type_allows_arithmetic(const Module *m, Id type);

/* A Function variable for a pass's own use, with the decorations that its type requires. */
Id value_add_variable(Module *m, Id function, Id type);

/* Handles must be made in the block that consumes them. Repeats those that now are not. */
void value_localize_handles(Module *m, Id function);

/* Turns an OpCopyMemory into a load and a store, and returns the load. It keeps its id as the
 * store. Zero if the pointers have no common type, or the copy has memory operands. */
Id value_split_copy(Module *m, Id copy);

#endif
