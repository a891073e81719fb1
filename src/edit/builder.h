/* A cursor that emits instructions into a block.
 *
 * With a Folding it emits the simplest form that it finds, and nothing at all where a constant or
 * an earlier instruction of the block gives the same value. What it returns may then have other
 * users, so it is not for the caller to edit or decorate: `traits` says beforehand what the value
 * needs. Without one, each call makes exactly the instruction that it names. */
#ifndef SPVKIT_EDIT_BUILDER_H
#define SPVKIT_EDIT_BUILDER_H

#include "ir/module.h"

typedef struct Folding Folding;

typedef struct Builder {
    Module *m;
    Id block;
    Id before;         /* zero for the end of the block */
    uint32_t location; /* given to what is emitted */
    uint32_t traits;   /* ValueTraits, likewise */
    Folding *folding;
} Builder;

/* It lasts as long as the module. Its folds hold under any float mode, so the module's modes and
 * decorations may still change. */
Folding *folding_create(Module *m);

/* The same for a finished module, with the freedom that its modes give. */
Folding *folding_create_for_modes(Module *m);

static inline Builder builder_at_end(Module *m, Id block)
{
    return (Builder){.m = m, .block = block};
}

/* Emits in front of `anchor`, with its source location. */
static inline Builder builder_before(Module *m, Id anchor)
{
    const Inst *inst = ir_inst(m, anchor);
    return (Builder){.m = m, .block = inst->parent, .before = anchor, .location = inst->location};
}

/* For example `build(b, OpIAdd, type, WORDS(x, y))`. C leaves the order of a call's arguments open,
 * so at most one of them may make an instruction, or output would differ between compilers. */
Id build(Builder *b, uint32_t op, Id type, const uint32_t *args, uint32_t count);

/* Emits an instruction that is in no list, with the location and decorations that it has. */
Id build_existing(Builder *b, Id id);

Id build_glsl(Builder *b, GlslOp op, Id type, const Id *operands, uint32_t count);
Id build_load(Builder *b, Id pointer);
Id build_store(Builder *b, Id pointer, Id value);

/* These two work out the result type. A struct's index must be a constant. */
Id build_access_chain(Builder *b, Id base, const Id *indices, uint32_t count);
Id build_extract(Builder *b, Id composite, uint32_t index);

/* A scalar counts as a vector of one. */
Id build_vector(Builder *b, const Id *lanes, uint32_t count);
Id build_lane(Builder *b, Id vector, uint32_t lane);

/* The result has the type of the first value, or for a comparison a bool for each of its lanes.
 * Those "with" a number put it on the right, in each lane of that type. */
Id build_unary(Builder *b, uint32_t op, Id value);
Id build_binary(Builder *b, uint32_t op, Id left, Id right);
Id build_binary_with(Builder *b, uint32_t op, Id left, uint64_t bits);
Id build_compare(Builder *b, uint32_t op, Id left, Id right);
Id build_compare_with(Builder *b, uint32_t op, Id left, uint64_t bits);
Id build_select(Builder *b, Id condition, Id if_true, Id if_false);

/* These wait for the workgroup. The second orders its shared memory. */
void build_barrier(Builder *b, Scope memory_scope, uint32_t semantics);
void build_workgroup_barrier(Builder *b);

#endif
