#include "analysis/layout.h"

enum {
    ADDRESS_SIZE = 8
};

uint32_t type_default_length(const Module *m, Id type)
{
    uint64_t length;
    if (ir_op(m, type) != OpTypeArray)
        return ir_element_count(m, type);
    bool is_known =
        constant_default_bits(m, type_length_constant(m, type), &length) && length <= INT32_MAX;
    return is_known ? (uint32_t)length : 0;
}

static void apply_decoration(MemberLayout *member, const DecorationView *view)
{
    if (view->kind == DecorationOffset && view->value_count) {
        member->has_offset = true;
        member->offset = view->values[0];
    } else if (view->kind == DecorationMatrixStride && view->value_count) {
        member->matrix_stride = view->values[0];
    } else if (view->kind == DecorationRowMajor) {
        member->row_major = true;
    }
}

MemberLayout *layout_members(const Module *m, Id struct_type, Arena *arena)
{
    uint32_t count = ir_inst(m, struct_type)->count;
    MemberLayout *members = arena_zeroed(arena, MemberLayout, count);
    ir_foreach_decoration_of(m, struct_type, view)
        if (view.member < count)
            apply_decoration(&members[view.member], &view);
    return members;
}

uint32_t layout_array_stride(const Module *m, Id array_type)
{
    uint32_t stride;
    return ir_decoration_value(m, array_type, IR_NO_MEMBER, DecorationArrayStride, &stride) ? stride
                                                                                            : 0;
}

uint32_t layout_scalar_size(const Module *m, Id type)
{
    type =
        ir_op(m, type) == OpTypeVectorIdEXT ? ir_element_type(m, type, 0) : ir_scalar_type(m, type);
    uint32_t op = ir_op(m, type);
    bool is_address = ir_is_pointer_type(m, type) || op == OpTypeImage || op == OpTypeSampler ||
                      op == OpTypeSampledImage || op == OpTypeAccelerationStructureKHR;
    return is_address ? ADDRESS_SIZE : MAX(ir_scalar_width(m, type) / 8, 1);
}

uint32_t layout_matrix_lanes(const Module *m, Id matrix, MemberLayout member)
{
    return ir_element_count(m, member.row_major ? matrix : ir_element_type(m, matrix, 0));
}

static uint32_t saturated(uint64_t size)
{
    return (uint32_t)MIN(size, UINT32_MAX);
}

static void remember(const Ruler *ruler, IndexMap *map, Id type, uint32_t value)
{
    map->arena = ruler->arena;
    if (ruler->arena)
        map_set(map, type, value);
}

/* Members do not overlap, so the one that starts last ends last. */
static uint32_t struct_size(Ruler *ruler, Id type)
{
    const Inst *inst = ir_inst(ruler->m, type);
    if (!inst->count)
        return 0;
    if (map_get(&ruler->sizes, type))
        return map_get(&ruler->sizes, type) - 1;
    Arena *scratch = &ruler->m->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    const MemberLayout *members = layout_members(ruler->m, type, scratch);
    uint32_t last = 0;
    for (uint32_t i = 1; i < inst->count; i++)
        if (ruler->is_for_validation || members[i].offset >= members[last].offset)
            last = i;
    MemberLayout member = members[last];
    arena_release(scratch, mark);
    uint32_t size =
        saturated((uint64_t)member.offset + ruler_size(ruler, inst->args[last], member));
    remember(ruler, &ruler->sizes, type, size + 1);
    return size;
}

uint32_t ruler_size(Ruler *ruler, Id type, MemberLayout member)
{
    const Module *m = ruler->m;
    Id element = ir_element_type(m, type, 0);
    uint64_t length =
        ruler->is_for_validation ? ir_element_count(m, type) : type_default_length(m, type);
    switch (ir_op(m, type)) {
    case OpTypeStruct: return struct_size(ruler, type);
    case OpTypeRuntimeArray:
    case OpTypeArray:
        if (!length)
            return 0;
        return saturated((length - 1) * layout_array_stride(m, type) +
                         ruler_size(ruler, element, member));
    case OpTypeMatrix: {
        uint64_t strides = member.row_major ? ir_lane_count(m, element) : length;
        uint64_t lanes = layout_matrix_lanes(m, type, member);
        bool is_padded = ruler->is_for_validation && !member.row_major;
        return saturated((strides - 1) * member.matrix_stride +
                         (is_padded ? member.matrix_stride : lanes * layout_scalar_size(m, type)));
    }
    default: return saturated(MAX(length, 1) * layout_scalar_size(m, type));
    }
}

uint32_t layout_size(const Module *m, Id type, MemberLayout member)
{
    return ruler_size(&(Ruler){.m = m}, type, member);
}

static uint32_t struct_alignment(Ruler *ruler, Id type, PackingRule rule)
{
    if (map_get(&ruler->alignments[rule], type))
        return map_get(&ruler->alignments[rule], type);
    const Inst *inst = ir_inst(ruler->m, type);
    const MemberLayout *members = layout_members(ruler->m, type, ruler->arena);
    uint32_t most = rule == PACKING_EXTENDED ? LAYOUT_ROW : 1;
    for (uint32_t i = 0; i < inst->count; i++) {
        uint32_t alignment = ruler_alignment(ruler, inst->args[i], members[i], rule);
        most = MAX(most, alignment);
    }
    remember(ruler, &ruler->alignments[rule], type, most);
    return most;
}

uint32_t ruler_alignment(Ruler *ruler, Id type, MemberLayout member, PackingRule rule)
{
    const Module *m = ruler->m;
    Id inner = innermost_element(m, type);
    uint32_t op = ir_op(m, inner), scalar = layout_scalar_size(m, inner);
    bool is_bare = inner == type && op != OpTypeMatrix;
    if (op == OpTypeStruct)
        return struct_alignment(ruler, inner, rule);
    if (rule == PACKING_SCALAR || (is_bare && ruler->relaxes_vectors))
        return scalar;
    uint32_t lanes =
        op == OpTypeMatrix ? layout_matrix_lanes(m, inner, member) : ir_lane_count(m, inner);
    if (op == OpTypeVectorIdEXT)
        ir_const_index(m, ir_arg(m, inner, 1), &lanes);
    uint32_t alignment = scalar * (lanes > 2 ? 4 : MAX(lanes, 1));
    return rule == PACKING_EXTENDED && !is_bare ? MAX(alignment, LAYOUT_ROW) : alignment;
}

uint32_t layout_alignment_after(const Module *m, Id type, uint32_t index, uint32_t alignment)
{
    uint32_t offset;
    if (ir_op(m, type) == OpTypeStruct) {
        if (!ir_decoration_value(m, type, index, DecorationOffset, &offset))
            return 0;
    } else {
        /* A matrix's strides are its struct's to say, and are multiples of a component's size. */
        uint32_t stride =
            type_is_array(m, type) ? layout_array_stride(m, type) : layout_scalar_size(m, type);
        if (!stride)
            return 0;
        offset = index * stride;
    }
    return alignment ? 1u << lowest_bit_index(alignment | offset) : 0;
}
