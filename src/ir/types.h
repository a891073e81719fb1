/* Making types and asking about them. Queries give zero for a type of another kind. */
#ifndef SPVKIT_IR_TYPES_H
#define SPVKIT_IR_TYPES_H

#include "ir/operands.h"

/* The global with this opcode, type and args; it is added at the end if there is none. Structs,
 * specialization constants and decorated arrays, pointers or constants have an identity and are
 * never found: make those with ir_add(m, SECTION_GLOBALS, ...). */
Id ir_intern(Module *m, uint32_t op, Id type, const uint32_t *args, uint32_t count);

/* The same without adding it; zero if there is none. */
Id ir_find_interned(Module *m, uint32_t op, Id type, const uint32_t *args, uint32_t count);

/* Whether ir_intern treats this global as equal to any other of the same shape. */
bool ir_is_internable(const Module *m, Id id);
bool ir_op_is_internable(uint32_t op);

/* Lets ir_intern find a global that was added or changed by other means. */
void ir_offer_for_interning(Module *m, Id id);

/* Replaces each such global by the first that equals it. Returns whether there was any. */
bool ir_merge_duplicates(Module *m);

/* The parts of that, for a walk that merges more: after a restart, enter each global in order, with
 * its operands resolved. The result is the first that equals it. */
void ir_restart_interning(Module *m);
Id ir_index_global(Module *m, Id id);

/* OpCopyLogical must change the type, so after types were merged some become OpCopyObject. */
void ir_weaken_logical_copies(Module *m);

Id ir_type_void(Module *m);
Id ir_type_bool(Module *m);
Id ir_type_int(Module *m, uint32_t width, bool is_signed);
Id ir_type_float(Module *m, uint32_t width);
Id ir_type_pointer(Module *m, uint32_t storage_class, Id pointee);
Id ir_type_array(Module *m, Id element, uint32_t length);
Id ir_type_function(Module *m, Id result, const Id *params, uint32_t count);

/* One component gives the scalar type itself. */
Id ir_type_vector(Module *m, Id component, uint32_t count);

static inline bool ir_is_pointer_type(const Module *m, Id type)
{
    return ir_op(m, type) == OpTypePointer || ir_op(m, type) == OpTypeUntypedPointerKHR;
}

static inline bool ir_is_scalar_type(const Module *m, Id type)
{
    uint32_t op = ir_op(m, type);
    return op == OpTypeBool || op == OpTypeInt || op == OpTypeFloat;
}

static inline bool ir_is_aggregate_type(const Module *m, Id type)
{
    return ir_op(m, type) == OpTypeStruct || ir_op(m, type) == OpTypeArray;
}

static inline Id ir_pointee_type(const Module *m, Id pointer_type)
{
    const Inst *inst = ir_inst(m, pointer_type);
    return inst->op == OpTypePointer ? as_pointer_type(inst)->pointee : 0;
}

/* The type that a pointer value points at. */
static inline Id ir_pointee_of(const Module *m, Id pointer)
{
    return ir_pointee_type(m, ir_type_of(m, pointer));
}

/* What a variable holds; zero for an untyped one that does not say. */
static inline Id variable_data_type(const Module *m, Id variable)
{
    return ir_op(m, variable) == OpUntypedVariableKHR
               ? OPERAND_OR_ZERO(m, variable, UntypedVariableOperands, data_type)
               : ir_pointee_of(m, variable);
}

enum {
    IR_NOT_A_POINTER = 0x7FFFFFFF
};

/* The storage class of a pointer value. */
static inline uint32_t ir_storage_of(const Module *m, Id pointer)
{
    Id type = ir_type_of(m, pointer);
    return ir_is_pointer_type(m, type) ? ir_as_pointer_type(m, type)->storage : IR_NOT_A_POINTER;
}

/* Whether a pointer is into Function or Private memory. */
static inline bool ir_is_own_memory(const Module *m, Id pointer)
{
    uint32_t storage = ir_storage_of(m, pointer);
    return storage == StorageClassFunction || storage == StorageClassPrivate;
}

static inline bool ir_loads_handle(const Module *m, const Inst *inst)
{
    return inst->op == OpLoad &&
           ir_storage_of(m, as_load(inst)->pointer) == StorageClassUniformConstant;
}

/* The components of a vector; one for any other type. */
static inline uint32_t ir_lane_count(const Module *m, Id type)
{
    const Inst *inst = ir_inst(m, type);
    return inst->op == OpTypeVector ? as_vector_type(inst)->count : 1;
}

/* The same for a value. */
static inline uint32_t ir_lanes_of(const Module *m, Id value)
{
    return ir_lane_count(m, ir_type_of(m, value));
}

/* The component type of a vector or matrix; any other type is returned as it is. */
static inline Id ir_scalar_type(const Module *m, Id type)
{
    if (ir_op(m, type) == OpTypeMatrix)
        type = ir_as_vector_type(m, type)->element;
    return ir_op(m, type) == OpTypeVector ? ir_as_vector_type(m, type)->element : type;
}

/* The bits in a component of a numeric scalar, vector or matrix. */
static inline uint32_t ir_scalar_width(const Module *m, Id type)
{
    const Inst *scalar = ir_inst(m, ir_scalar_type(m, type));
    return scalar->op == OpTypeInt || scalar->op == OpTypeFloat ? as_number_type(scalar)->width : 0;
}

/* Whether the components are floats that are not IEEE 754's, such as bfloat16. Their width does not
 * tell their format. */
static inline bool ir_is_encoded_float(const Module *m, Id type)
{
    const Inst *scalar = ir_inst(m, ir_scalar_type(m, type));
    return scalar->op == OpTypeFloat && scalar->count > 1;
}

static inline bool ir_is_ieee_float(const Module *m, Id type)
{
    return ir_op(m, ir_scalar_type(m, type)) == OpTypeFloat && !ir_is_encoded_float(m, type);
}

/* The members, elements, columns or components; zero also if the length is not a plain constant. */
uint32_t ir_element_count(const Module *m, Id type);

/* Whether this is an OpCompositeConstruct with one operand for each element. */
static inline bool ir_lists_parts(const Module *m, const Inst *inst)
{
    return inst->op == OpCompositeConstruct && inst->count == ir_element_count(m, inst->type);
}

/* The type at `index` in a composite. Only a struct checks the index. */
Id ir_element_type(const Module *m, Id type, uint32_t index);

/* The same for an access chain's index, which is a value, and for all its indices. */
Id ir_indexed_type(const Module *m, Id type, Id index);
Id ir_chain_type(const Module *m, Id type, const Id *indices, uint32_t count);

/* Whether values of this type are handles (images, samplers, acceleration structures and the like),
 * which stay out of phis and selects. Composites that hold one do not count. */
bool ir_is_opaque_type(const Module *m, Id type);

static inline bool ir_is_opaque_value(const Module *m, Id id)
{
    return ir_type_of(m, id) && ir_is_opaque_type(m, ir_type_of(m, id));
}

#endif
