#include "jobs/dxil/lower/buffer_layout.h"

enum {
    MAX_STRIDE = 2048 /* Direct3D's limit */
};

void layout_note(Translator *t, BufferLayout *layout, uint32_t stride, const LlvmValue *offset,
                 const LlvmType *number, uint32_t count)
{
    uint64_t size = dx_size_of(t, number);
    layout->is_irregular |= stride > MAX_STRIDE || stride % size != 0 ||
                            offset->kind != LLVM_NUMBER || offset->bits % size != 0 ||
                            offset->bits > stride || offset->bits + count * size > stride;
    if (layout->is_irregular || !count)
        return;
    if (!layout->slots)
        layout->slots = arena_zeroed(t->arena, LayoutSlot, stride / 2);
    for (uint32_t i = 0; i < count; i++) {
        LayoutSlot *slot = &layout->slots[(offset->bits + i * size) / 2];
        layout->is_irregular |= slot->is_covered || (slot->size && slot->size != size);
        slot->size = (uint8_t)size;
        slot->is_integer |= number->kind == LLVM_INTEGER;
        slot->joins_next |= i + 1 < count;
        for (uint32_t part = 1; part < size / 2; part++) {
            layout->is_irregular |= slot[part].size != 0;
            slot[part].is_covered = true;
        }
    }
}

/* Whether a vector here keeps to the relaxed block layout, which every Vulkan 1.1 device has. */
static bool vector_fits(const Translator *t, uint32_t offset, uint32_t size, uint32_t lanes,
                        uint32_t stride)
{
    if (t->context->flags & SPK_SCALAR_BLOCK_LAYOUT)
        return true;
    uint32_t alignment = size * (lanes == 3 ? 4 : lanes);
    bool straddles = size * lanes > ROW_SIZE ? offset % ROW_SIZE != 0
                                             : offset % ROW_SIZE + size * lanes > ROW_SIZE;
    /* Unless elements start on rows, only an aligned vector stays within one in all of them. */
    return stride % alignment == 0 && (stride % ROW_SIZE ? offset % alignment == 0 : !straddles);
}

static uint32_t lanes_at(const Translator *t, const BufferLayout *layout, uint32_t offset,
                         uint32_t stride)
{
    const LayoutSlot *first = layout_slot(layout, offset);
    uint32_t lanes = 1;
    for (const LayoutSlot *slot = first; lanes < 4 && slot->joins_next; lanes++) {
        slot += slot->size / 2;
        if (slot->is_integer != first->is_integer)
            break;
    }
    return vector_fits(t, offset, first->size, lanes, stride) ? lanes : 1;
}

Id layout_complete(Translator *t, BufferLayout *layout, uint32_t stride)
{
    WordVec types = {0}, offsets = {0};
    for (uint32_t offset = 0; offset < stride;) {
        const LayoutSlot *first = layout_slot(layout, offset);
        if (!first->size) {
            offset += 2;
            continue;
        }
        uint32_t lanes = lanes_at(t, layout, offset, stride);
        if (first->size == 2)
            ir_require(t->m, CapabilityStorageBuffer16BitAccess);
        Id type =
            ir_type_vector(t->m, dx_number_type(t, !first->is_integer, first->size * 8u), lanes);
        vec_push(t->arena, &offsets, offset);
        for (uint32_t lane = 0; lane < lanes; lane++, offset += first->size) {
            LayoutSlot *slot = &layout->slots[offset / 2];
            slot->member = (uint16_t)types.count;
            slot->lane = (uint8_t)lane;
            slot->lane_count = (uint8_t)lanes;
        }
        vec_push(t->arena, &types, type);
    }
    layout->is_bare = types.count == 1 && offsets.data[0] == 0;
    if (layout->is_bare)
        return types.data[0];
    Id element = ir_add(t->m, SECTION_GLOBALS, OpTypeStruct, 0, types.data, types.count);
    for (uint32_t member = 0; member < offsets.count; member++)
        ir_decorate(t->m, element, member, DecorationOffset, &offsets.data[member], 1);
    return element;
}
