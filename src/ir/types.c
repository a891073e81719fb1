#include "ir/types.h"

#include "ir/annotations.h"
#include "ir/constants.h"
#include "ir/function.h"

enum {
    USUAL_GLOBALS = 120
};

/* Equal ones of these may be told apart by their decorations. */
static bool may_be_declared_twice(uint32_t op)
{
    switch (op) {
    case OpTypeArray:
    case OpTypeRuntimeArray:
    case OpTypePointer:
    case OpTypeUntypedPointerKHR:
    case OpUndef:
    case OpConstantTrue:
    case OpConstantFalse:
    case OpConstant:
    case OpConstantComposite:
    case OpConstantCompositeReplicateEXT:
    case OpConstantNull: return true;
    default: return false;
    }
}

bool ir_op_is_internable(uint32_t op)
{
    return may_be_declared_twice(op) ||
           (op != OpTypeStruct && op != OpTypeNodePayloadArrayAMDX && op_is_type(op));
}

bool ir_is_internable(const Module *m, Id id)
{
    const Inst *inst = ir_inst(m, id);
    if (!may_be_declared_twice(inst->op))
        return ir_op_is_internable(inst->op);
    return !ir_has_decorations(m, id) && ir_op(m, inst->next) != OpConstantCompositeContinuedINTEL;
}

static uint32_t hash_global(uint32_t op, Id type, const uint32_t *args, uint32_t count)
{
    return hash_words(hash_mix(op << 20, type), args, count);
}

static HashSlot *find_slot(const Module *m, uint32_t hash, uint32_t op, Id type,
                           const uint32_t *args, uint32_t count)
{
    HashSlot *slot = hash_first(&m->interned, hash);
    for (; slot->value; slot = hash_next(&m->interned, slot, hash)) {
        const Inst *inst = ir_inst(m, slot->value);
        if (inst->op == op && inst->type == type && inst->count == count &&
            (!count || memcmp(inst->args, args, count * sizeof *args) == 0) &&
            (!inst->annotations || ir_is_internable(m, slot->value)))
            break;
    }
    return slot;
}

void ir_restart_interning(Module *m)
{
    m->interned = hash_make(m->arena, USUAL_GLOBALS);
}

Id ir_index_global(Module *m, Id id)
{
    if (!ir_is_internable(m, id))
        return id;
    const Inst *inst = ir_inst(m, id);
    uint32_t hash = hash_global(inst->op, inst->type, inst->args, inst->count);
    HashSlot *slot = find_slot(m, hash, inst->op, inst->type, inst->args, inst->count);
    if (slot->value)
        return slot->value;
    hash_fill(&m->interned, slot, hash, id);
    return id;
}

void ir_offer_for_interning(Module *m, Id id)
{
    if (m->interned.slots)
        ir_index_global(m, id);
}

static void index_globals(Module *m)
{
    ir_restart_interning(m);
    ir_foreach(m, SECTION_GLOBALS, id)
        ir_index_global(m, id);
}

void ir_weaken_logical_copies(Module *m)
{
    ir_foreach_function(m, function)
        ir_foreach_in_function(m, function, id)
            if (ir_op(m, id) == OpCopyLogical &&
                ir_type_of(m, ir_as_unary(m, id)->value) == ir_type_of(m, id))
                ir_inst(m, id)->op = OpCopyObject;
}

bool ir_merge_duplicates(Module *m)
{
    BitSet forward = {{.arena = m->arena}}; /* pointers that were named before their declaration */
    bool merged = false, merged_arrays = false;
    ir_restart_interning(m);
    ir_foreach(m, SECTION_GLOBALS, id) {
        Inst *inst = ir_inst(m, id);
        if (merged) {
            inst->type = ir_resolve(m, inst->type);
            ir_resolve_args(m, inst);
        }
        if (inst->op == OpTypeForwardPointer)
            bitset_add(&forward, as_forward_pointer(inst)->pointer_type);
        Id first = ir_index_global(m, id);
        if (first != id && !ir_is_pinned(m, id) && !bitset_has(&forward, id)) {
            merged_arrays |= inst->op == OpTypeArray;
            ir_replace(m, id, first);
            merged = true;
        }
    }
    if (merged)
        ir_resolve_module(m);
    if (merged_arrays)
        ir_weaken_logical_copies(m);
    return merged;
}

Id ir_intern(Module *m, uint32_t op, Id type, const uint32_t *args, uint32_t count)
{
    if (!m->interned.slots)
        index_globals(m);
    uint32_t hash = hash_global(op, type, args, count);
    HashSlot *slot = find_slot(m, hash, op, type, args, count);
    if (slot->value)
        return slot->value;
    Id id = ir_add(m, SECTION_GLOBALS, op, type, args, count);
    hash_fill(&m->interned, slot, hash, id);
    return id;
}

Id ir_find_interned(Module *m, uint32_t op, Id type, const uint32_t *args, uint32_t count)
{
    if (!m->interned.slots)
        index_globals(m);
    return find_slot(m, hash_global(op, type, args, count), op, type, args, count)->value;
}

Id ir_type_void(Module *m)
{
    return ir_intern(m, OpTypeVoid, 0, NULL, 0);
}

Id ir_type_bool(Module *m)
{
    return ir_intern(m, OpTypeBool, 0, NULL, 0);
}

Id ir_type_int(Module *m, uint32_t width, bool is_signed)
{
    return ir_intern(m, OpTypeInt, 0, WORDS(width, is_signed));
}

Id ir_type_float(Module *m, uint32_t width)
{
    return ir_intern(m, OpTypeFloat, 0, WORDS(width));
}

Id ir_type_vector(Module *m, Id component, uint32_t count)
{
    return count == 1 ? component : ir_intern(m, OpTypeVector, 0, WORDS(component, count));
}

Id ir_type_pointer(Module *m, uint32_t storage_class, Id pointee)
{
    return ir_intern(m, OpTypePointer, 0, WORDS(storage_class, pointee));
}

Id ir_type_array(Module *m, Id element, uint32_t length)
{
    Id constant = ir_const_uint(m, length);
    return ir_intern(m, OpTypeArray, 0, WORDS(element, constant));
}

Id ir_type_function(Module *m, Id result, const Id *params, uint32_t count)
{
    Id *args = arena_array(m->arena, Id, count + 1);
    args[0] = result;
    for (uint32_t i = 0; i < count; i++)
        args[i + 1] = params[i];
    return ir_intern(m, OpTypeFunction, 0, args, count + 1);
}

uint32_t ir_element_count(const Module *m, Id type)
{
    const Inst *inst = ir_inst(m, type);
    uint64_t bits;
    switch (inst->op) {
    case OpTypeVector:
    case OpTypeMatrix: return as_vector_type(inst)->count;
    case OpTypeStruct: return ir_op(m, inst->next) == OpTypeStructContinuedINTEL ? 0 : inst->count;
    case OpTypeArray:
        return ir_const_bits(m, as_array_type(inst)->length, &bits) && bits <= INT32_MAX
                   ? (uint32_t)bits
                   : 0;
    default: return 0;
    }
}

Id ir_element_type(const Module *m, Id type, uint32_t index)
{
    const Inst *inst = ir_inst(m, type);
    switch (inst->op) {
    case OpTypeStruct: return index < inst->count ? inst->args[index] : 0;
    case OpTypeVector:
    case OpTypeMatrix:
    case OpTypeArray:
    case OpTypeRuntimeArray:
    case OpTypeVectorIdEXT:
    case OpTypeCooperativeMatrixKHR:
    case OpTypeCooperativeMatrixNV:
    case OpTypeNodePayloadArrayAMDX:
    case OpTypeTensorARM: return inst->args[0];
    default: return 0;
    }
}

Id ir_indexed_type(const Module *m, Id type, Id index)
{
    uint32_t member = 0;
    ir_const_index(m, index, &member);
    return ir_element_type(m, type, member);
}

Id ir_chain_type(const Module *m, Id type, const Id *indices, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        type = ir_indexed_type(m, type, indices[i]);
    return type;
}

bool ir_is_opaque_type(const Module *m, Id type)
{
    return !ir_is_scalar_type(m, type) && !ir_is_pointer_type(m, type) &&
           ir_op(m, type) != OpTypeStruct && !ir_element_type(m, type, 0);
}
