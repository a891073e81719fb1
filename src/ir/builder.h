/* A cursor that emits instructions into a block. */
#ifndef SPVKIT_IR_BUILDER_H
#define SPVKIT_IR_BUILDER_H

#include "ir/module.h"

typedef struct Builder {
    Module *m;
    Id block;
    Id before;         /* zero for the end of the block */
    uint32_t location; /* given to what is emitted */
} Builder;

static inline Builder builder_at_end(Module *m, Id block)
{
    return (Builder){m, block, 0, 0};
}

/* Emits in front of `anchor`, with its source location. */
static inline Builder builder_before(Module *m, Id anchor)
{
    const Inst *inst = ir_inst(m, anchor);
    return (Builder){m, inst->parent, anchor, inst->location};
}

/* For example `build(b, OpIAdd, type, WORDS(x, y))`. C leaves the order of a call's arguments open,
 * so at most one of them may make an instruction, or output would differ between compilers. */
Id build(Builder *b, uint32_t op, Id type, const uint32_t *args, uint32_t count);

Id build_glsl(Builder *b, GlslOp op, Id type, const Id *operands, uint32_t count);
Id build_load(Builder *b, Id pointer);
Id build_store(Builder *b, Id pointer, Id value);

/* These two work out the result type. A struct's index must be a constant. */
Id build_access_chain(Builder *b, Id base, const Id *indices, uint32_t count);
Id build_extract(Builder *b, Id composite, uint32_t index);

/* Converts between types of the same shape and different layout, as the version allows. */
Id build_logical_copy(Builder *b, Id type, Id value);

#endif
