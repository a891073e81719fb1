/* What a module's capabilities let it do with values of a type. */
#ifndef SPVKIT_ANALYSIS_TYPES_H
#define SPVKIT_ANALYSIS_TYPES_H

#include "ir/operands.h"

bool type_allows_arithmetic_slow(const Module *m, Id type);

/* Whether constants and arithmetic are allowed on this scalar, vector or matrix type. They are not
 * on 8- and 16-bit types that a module may only load, store and convert. */
static inline bool type_allows_arithmetic(const Module *m, Id type)
{
    const Inst *scalar = ir_inst(m, type);
    if (scalar->op == OpTypeVector)
        scalar = ir_inst(m, as_vector_type(scalar)->element);
    bool is_plain = scalar->op == OpTypeInt || (scalar->op == OpTypeFloat && scalar->count == 1);
    return (is_plain && as_number_type(scalar)->width == 32) ||
           type_allows_arithmetic_slow(m, type);
}

/* Whether values of this type may meet in a phi, or be kept in a Function variable: no handles, no
 * logical pointers, and no numbers that are only for storage. */
bool type_allows_phi(const Module *m, Id type);

/* Whether it is a logical pointer that the capabilities let phis, selects and variables hold. */
bool type_is_variable_pointer(const Module *m, Id type);

/* Whether it is a pointer into PhysicalStorageBuffer. */
bool type_is_buffer_address(const Module *m, Id type);

/* Whether they are images, or like arrays of them, that differ in their format and nothing else. */
bool types_differ_in_format(const Module *m, Id a, Id b);

#endif
