#include "analysis/types.h"

#include "ir/ir.h"

enum {
    SEARCH_BUDGET = 1024 /* types form a DAG, which a plain walk could take for ever to cover */
};

bool type_allows_arithmetic_slow(const Module *m, Id type)
{
    uint32_t width = ir_scalar_width(m, type), op = ir_op(m, ir_scalar_type(m, type));
    if (op != OpTypeInt && !ir_is_ieee_float(m, type))
        return op == OpTypeBool;
    if (width == 16)
        return ir_has_capability(m, op == OpTypeInt ? CapabilityInt16 : CapabilityFloat16);
    return width == 32 || width == 64 ||
           (width == 8 && op == OpTypeInt && ir_has_capability(m, CapabilityInt8));
}

bool type_is_buffer_address(const Module *m, Id type)
{
    return ir_is_pointer_type(m, type) &&
           ir_as_pointer_type(m, type)->storage == StorageClassPhysicalStorageBuffer;
}

bool type_is_variable_pointer(const Module *m, Id type)
{
    uint32_t storage = OPERAND_OR_ZERO(m, type, PointerType, storage);
    return ir_is_pointer_type(m, type) &&
           (storage == StorageClassStorageBuffer
                ? ir_has_capability(m, CapabilityVariablePointersStorageBuffer)
                : storage == StorageClassWorkgroup &&
                      ir_has_capability(m, CapabilityVariablePointers));
}

static bool is_only_for_storage(const Module *m, Id type)
{
    uint32_t width = ir_scalar_width(m, type);
    return (width == 8 || width == 16) && ir_is_structured(m) && !ir_is_encoded_float(m, type) &&
           !type_allows_arithmetic(m, type);
}

static bool holds_only_data(const Module *m, Id type, uint32_t *budget)
{
    const Inst *inst = ir_inst(m, type);
    if (ir_is_pointer_type(m, type))
        return type_is_buffer_address(m, type) || ir_has_capability(m, CapabilityAddresses);
    if (inst->op != OpTypeStruct && inst->op != OpTypeArray)
        return !ir_is_opaque_type(m, type) && !is_only_for_storage(m, type);
    if (!*budget)
        return false;
    --*budget;
    for (uint32_t i = 0; i < (inst->op == OpTypeStruct ? inst->count : 1u); i++)
        if ((!i || inst->args[i] != inst->args[i - 1]) &&
            !holds_only_data(m, inst->args[i], budget))
            return false;
    return true;
}

bool type_allows_phi(const Module *m, Id type)
{
    uint32_t budget = SEARCH_BUDGET;
    return type_allows_arithmetic(m, type) || holds_only_data(m, type, &budget);
}

bool types_differ_in_format(const Module *m, Id a, Id b)
{
    for (; ir_op(m, a) == OpTypeArray && ir_op(m, b) == OpTypeArray;
         a = ir_element_type(m, a, 0), b = ir_element_type(m, b, 0))
        if (ir_as_array_type(m, a)->length != ir_as_array_type(m, b)->length)
            return false;
    return ir_op(m, a) == OpTypeImage && ir_op(m, b) == OpTypeImage &&
           ir_as_image_type(m, a)->format != ir_as_image_type(m, b)->format &&
           memcmp(ir_as_image_type(m, a), ir_as_image_type(m, b),
                  offsetof(ImageTypeOperands, format)) == 0;
}
