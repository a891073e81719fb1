#include "analysis/layout.h"

#include "ir/ir.h"

enum {
    ADDRESS_SIZE = 8
};

uint32_t type_default_length(const Module *m, Id type)
{
    uint64_t length;
    if (ir_op(m, type) != OpTypeArray)
        return ir_element_count(m, type);
    bool is_known = constant_default_bits(m, ir_arg(m, type, 1), &length) && length <= INT32_MAX;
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
    DecorationView view;
    ir_foreach_annotation(m, struct_type, annotation)
        if (ir_view_decoration(m, annotation, &view) && view.member < count)
            apply_decoration(&members[view.member], &view);
    return members;
}

uint32_t layout_array_stride(const Module *m, Id array_type)
{
    uint32_t stride;
    return ir_decoration_value(m, array_type, IR_NO_MEMBER, DecorationArrayStride, &stride) ? stride
                                                                                            : 0;
}

static uint32_t saturated(uint64_t size)
{
    return (uint32_t)MIN(size, UINT32_MAX);
}

/* Members do not overlap, so the one that starts last ends last. */
static uint32_t struct_size(const Module *m, Id type)
{
    const Inst *inst = ir_inst(m, type);
    if (!inst->count)
        return 0;
    Arena *scratch = &m->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    const MemberLayout *members = layout_members(m, type, scratch);
    uint32_t last = 0;
    for (uint32_t i = 1; i < inst->count; i++)
        if (members[i].offset >= members[last].offset)
            last = i;
    MemberLayout member = members[last];
    arena_release(scratch, mark);
    return saturated((uint64_t)member.offset + layout_size(m, inst->args[last], member));
}

uint32_t layout_size(const Module *m, Id type, MemberLayout member)
{
    uint64_t scalar_size = ir_scalar_width(m, type) / 8, length = type_default_length(m, type);
    switch (ir_op(m, type)) {
    case OpTypeStruct: return struct_size(m, type);
    case OpTypeArray:
        if (!length)
            return 0;
        return saturated((length - 1) * layout_array_stride(m, type) +
                         layout_size(m, ir_arg(m, type, 0), member));
    case OpTypeMatrix: {
        uint64_t rows = ir_lane_count(m, ir_arg(m, type, 0));
        uint64_t strides = member.row_major ? rows : length;
        return saturated((strides - 1) * member.matrix_stride +
                         (member.row_major ? length : rows) * scalar_size);
    }
    case OpTypePointer:
    case OpTypeUntypedPointerKHR: return ADDRESS_SIZE;
    default: return saturated(ir_lane_count(m, type) * scalar_size);
    }
}
