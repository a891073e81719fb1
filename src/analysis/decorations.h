/* The effects of a module's decorations and modes, by the tables of spirv/decorations.h. */
#ifndef SPVKIT_ANALYSIS_DECORATIONS_H
#define SPVKIT_ANALYSIS_DECORATIONS_H

#include "ir/annotations.h"
#include "spirv/decorations.h"

static inline uint32_t effects_of_decoration(const DecorationView *view)
{
    return decoration_effects(view->kind, view->values, view->value_count);
}

uint32_t effects_on_slow(const Module *m, Id target);

/* The DecorationEffects of all decorations on `target` and its members. */
static inline uint32_t effects_on(const Module *m, Id target)
{
    return ir_inst(m, target)->annotations ? effects_on_slow(m, target) : 0;
}

/* The few decorations that bear on a module as a whole, among the many that only lay out or bind
 * something: those that keep their target or its accesses, `Invariant`, and all those of
 * functions. The module keeps the list until its decorations change. */
IdVec effects_notable_decorations(const Module *m);

/* Adds each type and global variable that holds, at any depth, a type that is in the set. */
void effects_spread_to_holders(const Module *m, BitSet *ids);

/* The global variables and functions that do something without being used. An input or a block of
 * Workgroup memory does so only for the entry points that list it. */
BitSet effects_without_use(const Module *m, Arena *arena);

/* The ModeEffects that the module's code may run under. A library may meet any. */
uint32_t effects_of_modes(const Module *m);

/* Whether code in this module may run under entry points that it does not hold. */
bool module_is_library(const Module *m);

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

#endif
