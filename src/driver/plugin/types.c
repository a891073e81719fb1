/* Measuring types that a plugin may have made or edited, and that nothing has validated yet. */
#include "analysis/layout.h"
#include "base/bounds.h"
#include "driver/plugin/host.h"

enum {
    HEIGHT_SHIFT = 2 /* a type's mark is its height, above its NarrowBits */
};

static void check_length(Host *h, Id array)
{
    Id length = type_length_constant(h->m, array);
    const Inst *constant = host_expect_result(h, length);
    if (!op_is_constant(constant->op) || ir_op(h->m, constant->type) != OpTypeInt)
        host_fail(h, array, "the array's length is not an integer constant");
    if (constant->op == OpSpecConstantOp)
        host_check_whole(h);
}

static uint32_t mark_of(Host *h, Id type, uint32_t depth)
{
    const Module *m = h->m;
    host_expect_type(h, type);
    uint32_t known = map_get(&h->type_marks, type), height = known >> HEIGHT_SHIFT;
    if (depth + height > LIMIT_TYPE_NESTING)
        host_fail(h, type, "the type holds itself, or nests more than %d deep", LIMIT_TYPE_NESTING);
    if (known)
        return known;

    const Inst *inst = ir_inst(m, type);
    uint32_t width = ir_scalar_width(m, type), lanes = ir_element_count(m, type);
    uint32_t narrow = width == 8 ? HAS_8_BITS : width == 16 ? HAS_16_BITS : 0;
    bool is_vector = inst->op == OpTypeVector || inst->op == OpTypeMatrix;
    if (is_vector && (!width || lanes < 2 || lanes > 16) &&
        ir_op(m, ir_scalar_type(m, type)) != OpTypeBool)
        host_fail(h, type, "this is no vector or matrix of scalars");
    if (inst->op == OpTypeArray)
        check_length(h, type);
    uint32_t parts = inst->op == OpTypeStruct ? inst->count : ir_element_type(m, type, 0) != 0;
    for (uint32_t i = 0; i < parts; i++) {
        uint32_t part = mark_of(h, ir_element_type(m, type, i), depth + 1);
        height = MAX(height, part >> HEIGHT_SHIFT);
        narrow |= part & (HAS_8_BITS | HAS_16_BITS);
    }
    map_set(&h->type_marks, type, (height + 1) << HEIGHT_SHIFT | narrow);
    return map_get(&h->type_marks, type);
}

uint32_t host_expect_sound_type(Host *h, Id type)
{
    return mark_of(h, type, 0) & (HAS_8_BITS | HAS_16_BITS);
}

static MemberLayout expect_member_layout(Host *h, Id type, uint32_t index)
{
    const Module *m = h->m;
    MemberLayout member = {0};
    if (index >= host_expect_op(h, type, OpTypeStruct)->count)
        host_fail(h, type, "the struct has no member %u", index);
    if (!ir_decoration_value(m, type, index, DecorationOffset, &member.offset))
        host_fail(h, type, "member %u has no Offset", index);
    ir_decoration_value(m, type, index, DecorationMatrixStride, &member.matrix_stride);
    member.row_major = ir_find_decoration(m, type, index, DecorationRowMajor) != 0;
    return member;
}

static uint32_t expect_stride(Host *h, Id array)
{
    uint32_t stride = layout_array_stride(h->m, array);
    if (!stride)
        host_fail(h, array, "the array has no ArrayStride");
    return stride;
}

/* Follows the way to the last scalar. */
static void expect_layout(Host *h, Id type, MemberLayout member)
{
    const Module *m = h->m;
    for (;;) {
        const Inst *inst = ir_inst(m, type);
        uint32_t last = 0;
        if (type_is_array(m, type)) {
            expect_stride(h, type);
        } else if (inst->op == OpTypeStruct && inst->count) {
            const MemberLayout *members = layout_members(m, type, m->arena);
            for (uint32_t i = 0; i < inst->count; i++) {
                if (!members[i].has_offset)
                    host_fail(h, type, "member %u has no Offset", i);
                last = members[i].offset >= members[last].offset ? i : last;
            }
            member = members[last];
        } else {
            break;
        }
        type = ir_element_type(m, type, last);
    }
    uint32_t op = ir_op(m, ir_scalar_type(m, type));
    if (ir_op(m, type) == OpTypeMatrix && !member.matrix_stride)
        host_fail(h, type, "a matrix has a size only as a member that has a MatrixStride");
    if (op != OpTypeInt && op != OpTypeFloat && op != OpTypeStruct && !ir_is_pointer_type(m, type))
        host_fail(h, type, "an %s has no size", op_name(op));
}

uint32_t host_size_of(Host *h, Id type, uint32_t index)
{
    MemberLayout member = {0};
    if (!type)
        return 0;
    host_expect_sound_type(h, type);
    if (index != SPK_NO_MEMBER) {
        member = expect_member_layout(h, type, index);
        type = ir_element_type(h->m, type, index);
    }
    expect_layout(h, type, member);
    return layout_size(h->m, type, member);
}

uint32_t host_offset_of(Host *h, Id type, uint32_t index)
{
    const Module *m = h->m;
    if (!type)
        return 0;
    host_expect_sound_type(h, type);
    if (ir_op(m, type) == OpTypeStruct)
        return expect_member_layout(h, type, index).offset;
    if (!type_is_array(m, type) && ir_op(m, type) != OpTypeVector)
        host_fail(h, type, "handle %u is not a struct, array or vector", type);
    uint64_t stride = type_is_array(m, type)
                          ? expect_stride(h, type)
                          : host_size_of(h, ir_element_type(m, type, 0), SPK_NO_MEMBER);
    uint32_t length = ir_element_count(m, type);
    if ((length && index >= length) || stride * index > UINT32_MAX)
        host_fail(h, type, "index %u is out of range", index);
    return (uint32_t)stride * index;
}
