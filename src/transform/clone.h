/* Copying blocks, with their instructions' names and decorations. */
#ifndef SPVKIT_TRANSFORM_CLONE_H
#define SPVKIT_TRANSFORM_CLONE_H

#include "ir/ir.h"

typedef struct Cloner {
    Module *m;
    IndexMap copies;
    IdVec originals; /* those that `copies` holds */
} Cloner;

Cloner cloner_make(Module *m);

/* Forgets all copies and substitutions. */
void cloner_reset(Cloner *cloner);

/* Makes copies use `value` where the originals use `original`. */
void cloner_substitute(Cloner *cloner, Id original, Id value);

/* The copy of `id`, or `id` itself if it has none. */
static inline Id cloner_lookup(const Cloner *cloner, Id id)
{
    Id copy = map_get(&cloner->copies, id);
    return copy ? copy : id;
}

/* Copies blocks to the end of `function`. Their operands must be resolved. */
void clone_blocks(Cloner *cloner, const Id *blocks, uint32_t count, Id function);

#endif
