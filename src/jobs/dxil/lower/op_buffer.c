/* Constant, raw and structured buffers, counters and atomics. */
#include "jobs/dxil/lower/operations.h"
#include "jobs/dxil/lower/resources.h"
#include "jobs/dxil/lower/source_types.h"

/* Where an access to a raw or structured buffer starts. */
typedef struct Address {
    Access access;
    Id index, offset; /* the element and the byte in it; for a raw buffer, the byte and nothing */
    uint32_t size;    /* of each number */
    ResourceView view;
    Id first_unit; /* in that view; zero if the layout is known */
} Address;

static uint32_t unit_size(ResourceView view)
{
    return view == VIEW_16_BITS ? 2 : view == VIEW_64_BITS ? 8 : 4;
}

static Id load_row(Translator *t, const LlvmValue *handle, Id index)
{
    Access access = dx_access(t, handle);
    DxilShape shape = access.resource->declared.shape;
    dx_check(t, shape == DXIL_CONSTANT_BUFFER || shape == DXIL_TEXTURE_BUFFER,
             "constants are loaded from another kind of resource");
    return build_load(&t->b, dx_pointer_into(t, &access, VIEW_MAIN, WORDS(dx_uint(t, 0), index)));
}

/* The number of that type at a position in a row, counted in such numbers. */
static Id number_in_row(Translator *t, Id row, Id type, Id position)
{
    uint32_t width = ir_scalar_width(t->m, type);
    dx_check(t, width, "a bool is loaded from a buffer");
    if (width == 64)
        return dx_element(t, build_reinterpret(&t->b, ir_type_vector(t->m, type, 2), row),
                          position);
    if (width == 32)
        return build_reinterpret(&t->b, type, dx_element(t, row, position));
    Id word = dx_element(t, row, build_binary_with(&t->b, OpShiftRightLogical, position, 1));
    Id pair = build_reinterpret(&t->b, ir_type_vector(t->m, type, 2), word);
    return dx_element(t, pair, build_binary_with(&t->b, OpBitwiseAnd, position, 1));
}

Id dx_op_load_row(Translator *t, DxCall *call)
{
    Id row = load_row(t, call->operands[0], call->args[1]);
    if (ir_scalar_width(t->m, call->type) == 32) {
        dx_set_members(t, call, row, false);
        return 0;
    }
    for (uint32_t i = 0; i < DX_MAX_MEMBERS; i++)
        if (call->used >> i & 1)
            call->members[i] = number_in_row(t, row, call->type, dx_uint(t, i));
    return 0;
}

Id dx_op_load_constant(Translator *t, DxCall *call)
{
    Id offset = call->args[1];
    Id row =
        load_row(t, call->operands[0], build_binary_with(&t->b, OpShiftRightLogical, offset, 4));
    uint32_t shift = lowest_bit_index((uint32_t)dx_size_of(t, call->value->type));
    offset = build_binary_with(&t->b, OpBitwiseAnd, offset, ROW_SIZE - 1);
    return number_in_row(t, row, call->type,
                         build_binary_with(&t->b, OpShiftRightLogical, offset, shift));
}

static Id unit_index(Translator *t, const Address *address)
{
    const DxilResource *declared = &address->access.resource->declared;
    uint32_t unit = unit_size(address->view), shift = lowest_bit_index(unit);
    if (declared->shape == DXIL_RAW_BUFFER)
        return build_binary_with(&t->b, OpShiftRightLogical, address->index, shift);
    if (declared->size % unit) {
        Id start = build_binary_with(&t->b, OpIMul, address->index, declared->size);
        return build_binary_with(&t->b, OpShiftRightLogical,
                                 build_binary(&t->b, OpIAdd, start, address->offset), shift);
    }
    Id start = build_binary_with(&t->b, OpIMul, address->index, declared->size / unit);
    return build_binary(&t->b, OpIAdd, start,
                        build_binary_with(&t->b, OpShiftRightLogical, address->offset, shift));
}

/* Only atomics need 64 bits as one unit; other accesses may be aligned to four bytes. */
static Address address_of(Translator *t, const LlvmValue *handle, const Id *coordinates, Id type,
                          bool is_atomic)
{
    Address address = {.access = dx_access(t, handle),
                       .index = coordinates[0],
                       .offset = coordinates[1],
                       .size = ir_scalar_width(t->m, type) / 8};
    Resource *resource = address.access.resource;
    DxilShape shape = resource->declared.shape;
    dx_check(t, (shape == DXIL_RAW_BUFFER || shape == DXIL_STRUCTURED_BUFFER) && address.size,
             "a buffer operation is used on another kind of resource");
    if (layout_is_known(&resource->layout)) {
        dx_resource_variable(t, resource, VIEW_MAIN); /* completes the layout */
        return address;
    }
    address.view = address.size == 2                ? VIEW_16_BITS
                   : address.size == 8 && is_atomic ? VIEW_64_BITS
                                                    : VIEW_MAIN;
    address.first_unit = unit_index(t, &address);
    return address;
}

static Id pointer_to_unit(Translator *t, const Address *address, uint32_t unit)
{
    Id index = build_binary_with(&t->b, OpIAdd, address->first_unit, unit);
    return dx_pointer_into(t, &address->access, address->view, WORDS(dx_uint(t, 0), index));
}

static const LayoutSlot *slot_of(const Translator *t, const Address *address, uint32_t component)
{
    uint64_t offset = 0;
    ir_const_bits(t->m, address->offset, &offset);
    return layout_slot(&address->access.resource->layout,
                       offset + (uint64_t)component * address->size);
}

static Id pointer_to_slot(Translator *t, const Address *address, const LayoutSlot *slot,
                          bool whole_member)
{
    Id indices[4] = {dx_uint(t, 0), address->index};
    uint32_t count = 2;
    if (!address->access.resource->layout.is_bare)
        indices[count++] = dx_uint(t, slot->member);
    if (!whole_member && slot->lane_count > 1)
        indices[count++] = dx_uint(t, slot->lane);
    return dx_pointer_into(t, &address->access, VIEW_MAIN, indices, count);
}

static Id load_units(Translator *t, const Address *address, uint32_t component)
{
    uint32_t count = address->size / unit_size(address->view);
    Id units[2];
    for (uint32_t i = 0; i < count; i++)
        units[i] = build_load(&t->b, pointer_to_unit(t, address, component * count + i));
    return build_vector(&t->b, units, count);
}

static void store_units(Translator *t, const Address *address, uint32_t component, Id value)
{
    uint32_t unit = unit_size(address->view), count = address->size / unit;
    Id type = ir_type_vector(t->m, dx_number_type(t, false, unit * 8), count);
    value = build_reinterpret(&t->b, type, value);
    for (uint32_t i = 0; i < count; i++) {
        Id pointer = pointer_to_unit(t, address, component * count + i);
        build_store(&t->b, pointer, build_lane(&t->b, value, i));
    }
}

/* Sets the numbers that `mask` has of the four from `first` on. A vector of the layout is loaded
 * whole if more than one of its lanes is needed. */
static void load_four(Translator *t, const Address *address, Id type, Id *numbers, uint32_t first,
                      uint32_t mask)
{
    Id vector = 0;
    uint32_t vector_member = 0;
    for (; mask; mask &= mask - 1) {
        uint32_t i = first + lowest_bit_index(mask), later = mask & (mask - 1);
        if (address->first_unit) {
            numbers[i] = build_reinterpret(&t->b, type, load_units(t, address, i));
            continue;
        }
        const LayoutSlot *slot = slot_of(t, address, i);
        if (vector_member != slot->member)
            vector = 0;
        if (!vector && later &&
            slot_of(t, address, first + lowest_bit_index(later))->member == slot->member) {
            vector = build_load(&t->b, pointer_to_slot(t, address, slot, true));
            vector_member = slot->member;
        }
        Id value = vector ? build_extract(&t->b, vector, slot->lane)
                          : build_load(&t->b, pointer_to_slot(t, address, slot, false));
        numbers[i] = build_reinterpret(&t->b, type, value);
    }
}

/* Vulkan cannot ask whether a part of a buffer has memory. */
static void set_status(Translator *t, DxCall *call, uint32_t member)
{
    if (!(call->used >> member & 1))
        return;
    dx_require_feature(t, "residentBuffers");
    call->members[member] = dx_uint(t, DX_STATUS_MAPPED);
}

Id dx_op_load_buffer(Translator *t, DxCall *call)
{
    const Resource *resource = dx_resource_of(t, call->operands[0]);
    if (dx_is_image(resource))
        return dx_load_texel(t, call, call->args + 1, 0);
    set_status(t, call, DX_STATUS_MEMBER);
    if (resource->declared.shape == DXIL_TEXTURE_BUFFER)
        return dx_op_load_row(t, call);
    Address address = address_of(t, call->operands[0], call->args + 1, call->type, false);
    load_four(t, &address, call->type, call->members, 0, call->used & 0xF);
    return 0;
}

static uint32_t mask_from(uint32_t first, uint32_t count)
{
    return (uint32_t)low_bits(MIN(count - first, 4));
}

Id dx_op_load_vector(Translator *t, DxCall *call)
{
    const LlvmType *type = call->value->type->members[0];
    Address address = address_of(t, call->operands[0], call->args + 1, call->type, false);
    Id *lanes = dx_new_lanes(t, type);
    uint32_t count = MAX(type->count, 1);
    for (uint32_t first = 0; first < count; first += 4)
        load_four(t, &address, call->type, lanes, first, mask_from(first, count));
    call->members[0] =
        type->count ? build(&t->b, OpCompositeConstruct, dx_type(t, type), lanes, count) : *lanes;
    set_status(t, call, 1);
    return 0;
}

/* Before shader model 6.2, a minimum-precision integer is stored with no word of its sign. */
static Id fill_word(Translator *t, const Address *address, const LlvmType *type, Id value)
{
    if (!t->types[type->id].has_loose_bits)
        return value;
    const DxilResource *declared = &address->access.resource->declared;
    uint64_t offset;
    bool is_unsigned = declared->type && dx_size_of(t, declared->type) == declared->size &&
                       ir_const_bits(t->m, address->offset, &offset) &&
                       dx_is_unsigned_at(t, declared->type, offset);
    return dx_extend(t, type, value, !is_unsigned);
}

static void store_four(Translator *t, const Address *address, const Id *numbers, uint32_t first,
                       uint32_t mask)
{
    while (mask) {
        uint32_t lane = lowest_bit_index(mask), i = first + lane, count = 1;
        if (address->first_unit) {
            store_units(t, address, i, numbers[i]);
        } else {
            const LayoutSlot *slot = slot_of(t, address, i);
            bool is_whole = slot->lane == 0 && (~(mask >> lane) & low_bits(slot->lane_count)) == 0;
            count = is_whole ? slot->lane_count : 1;
            Id value = build_vector(&t->b, numbers + i, count),
               pointer = pointer_to_slot(t, address, slot, is_whole);
            build_store(&t->b, pointer,
                        build_reinterpret(&t->b, ir_pointee_of(t->m, pointer), value));
        }
        mask &= ~(uint32_t)low_bits(lane + count);
    }
}

Id dx_op_store_buffer(Translator *t, DxCall *call)
{
    Id *values = call->args + 3;
    if (dx_is_image(dx_resource_of(t, call->operands[0])))
        return dx_store_texel(t, call, call->args + 1, 3, 0);
    Address address =
        address_of(t, call->operands[0], call->args + 1, dx_type_of(t, values[0]), false);
    for (uint32_t i = 0; i < 4; i++)
        values[i] = fill_word(t, &address, call->operands[3 + i]->type, values[i]);
    store_four(t, &address, values, 0, call->args[7] & 0xF);
    return 0;
}

Id dx_op_store_vector(Translator *t, DxCall *call)
{
    const LlvmValue *vector = call->operands[3];
    const LlvmType *number = llvm_scalar(vector->type);
    Address address = address_of(t, call->operands[0], call->args + 1, dx_type(t, number), false);
    Id *lanes = dx_new_lanes(t, vector->type);
    uint32_t count = MAX(vector->type->count, 1);
    for (uint32_t i = 0; i < count; i++)
        lanes[i] =
            fill_word(t, &address, number,
                      vector->type->count ? build_extract(&t->b, call->args[3], i) : call->args[3]);
    for (uint32_t first = 0; first < count; first += 4)
        store_four(t, &address, lanes, first, mask_from(first, count));
    return 0;
}

Id dx_op_atomic(Translator *t, DxCall *call)
{
    static const uint16_t ops[] = {OpAtomicIAdd, OpAtomicAnd,  OpAtomicOr,
                                   OpAtomicXor,  OpAtomicSMin, OpAtomicSMax,
                                   OpAtomicUMin, OpAtomicUMax, OpAtomicExchange};
    bool compares = call->opcode == DxAtomicCompareExchange;
    const Id *coordinates = call->args + (compares ? 1 : 2);
    dx_check(t, compares || call->args[1] < COUNT_OF(ops), "an atomic operation is unknown");
    Id pointer;
    if (dx_is_image(dx_resource_of(t, call->operands[0]))) {
        pointer = dx_texel_pointer(t, call->operands[0], coordinates);
    } else {
        Address address = address_of(t, call->operands[0], coordinates, call->type, true);
        pointer = address.first_unit ? pointer_to_unit(t, &address, 0)
                                     : pointer_to_slot(t, &address, slot_of(t, &address, 0), false);
    }
    return dx_atomic(t, compares ? OpAtomicCompareExchange : (Op)ops[call->args[1]], pointer,
                     call->args[5], call->args[4]);
}

/* An increment gives the old value, and a decrement the new one. */
Id dx_op_update_counter(Translator *t, DxCall *call)
{
    Access access = dx_access(t, call->operands[0]);
    uint32_t step = (uint32_t)sign_extend(call->args[1], 8);
    Id pointer = dx_pointer_into(t, &access, VIEW_COUNTER, WORDS(dx_uint(t, 0)));
    Id old = dx_atomic(t, OpAtomicIAdd, pointer, dx_uint(t, step), 0);
    return step == 1 ? old : build_binary_with(&t->b, OpIAdd, old, step);
}

Id dx_op_get_dimensions(Translator *t, DxCall *call)
{
    if (dx_is_image(dx_resource_of(t, call->operands[0])))
        return dx_image_dimensions(t, call);
    Access access = dx_access(t, call->operands[0]);
    const Resource *resource = access.resource;
    Id length =
        dx_emit(t, OpArrayLength, t->u32, dx_pointer_into(t, &access, VIEW_MAIN, NULL, 0), 0);
    if (!layout_is_known(&resource->layout))
        length = build_binary_with(&t->b, OpIMul, length, 4);
    if (!layout_is_known(&resource->layout) && resource->declared.shape == DXIL_STRUCTURED_BUFFER)
        length = build_binary_with(&t->b, OpUDiv, length, MAX(resource->declared.size, 1));
    call->members[0] = length;
    return 0;
}
