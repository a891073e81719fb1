/* Making constants and reading them. A specialization constant is not a constant here. */
#ifndef SPVKIT_IR_CONSTANTS_H
#define SPVKIT_IR_CONSTANTS_H

#include "ir/module.h"

static inline bool op_is_plain_constant(uint32_t op)
{
    return (op >= OpConstantTrue && op <= OpConstantComposite) || op == OpConstantNull ||
           op == OpConstantCompositeReplicateEXT;
}

static inline bool ir_is_constant(const Module *m, Id id)
{
    return op_is_plain_constant(ir_op(m, id));
}

/* A boolean, integer or float of up to 64 bits, from its bit pattern. */
Id ir_const_scalar(Module *m, Id type, uint64_t bits);

/* A scalar, or a vector with that value in each component. */
Id ir_const_splat(Module *m, Id type, uint64_t bits);

Id ir_const_bool(Module *m, bool value);
Id ir_const_uint(Module *m, uint32_t value);
Id ir_const_int(Module *m, int32_t value);
Id ir_const_float(Module *m, float value);
Id ir_const_composite(Module *m, Id type, const Id *parts, uint32_t count);
Id ir_const_null(Module *m, Id type);
Id ir_undef(Module *m, Id type);

/* The zero-extended bits of a scalar constant of up to 64 bits; false for anything else. */
bool ir_const_bits(const Module *m, Id id, uint64_t *bits);

/* The same for a scalar, or a vector whose components are all equal. */
bool ir_const_splat_bits(const Module *m, Id id, uint64_t *bits);

/* An integer constant as an index, which is signed. False also if it is negative or huge. */
bool ir_const_index(const Module *m, Id id, uint32_t *index);

/* One element of a composite constant or OpUndef of any form, or zero if that is not known. */
Id ir_const_element(Module *m, Id composite, uint32_t index);

#endif
