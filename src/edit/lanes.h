/* Which lanes of each vector something reads. */
#ifndef SPVKIT_EDIT_LANES_H
#define SPVKIT_EDIT_LANES_H

#include "base/bounds.h"
#include "ir/ir.h"

enum {
    ALL_LANES = (1 << LIMIT_VECTOR_COMPONENTS) - 1
};

/* Fills in `read` for the values of a function. Returns the inserts, shuffles and constructs that
 * make vectors, last first. */
IdVec lanes_find_read(const Module *m, Id function, IndexMap *read, Arena *arena);

/* A mask. For what is no vector it is zero if nothing reads the value, and else has bit 0 set. */
static inline uint32_t lanes_read(const IndexMap *read, Id value)
{
    return map_get(read, value) & ALL_LANES;
}

/* The lanes that a shuffle reads from its first operand, and from its second. */
void lanes_split_shuffle(const Module *m, const Inst *shuffle, uint32_t read, uint32_t *masks);

#endif
