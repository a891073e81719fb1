/* Vulkan's rules for offsets, strides and alignments in buffers. Each struct is measured once, and
 * checked once for each set of rules and each place within 16 bytes that it starts at. Recursion is
 * bounded by the limit on type nesting. */
#include <stdlib.h>

#include "validate/rules/rules.h"

typedef struct StructLayout {
    const MemberLayout *members;
    uint64_t *order; /* each member's offset and index, ascending */
    bool is_complete;
    uint16_t checked[PACKING_COUNT]; /* a bit for each start */
} StructLayout;

typedef struct Check {
    Validator *v;
    PackingRule packing;
    bool relaxed;
    Id type; /* the struct and the member being checked */
    uint32_t member;
} Check;

static StructLayout *layout_of(Validator *v, Id type);

static bool is_member_complete(Validator *v, Id type, uint32_t index)
{
    Decorations decorations = struct_note(v, type)->members[index];
    Id member = ir_arg(v->m, type, index);
    /* What holds descriptors is laid out with OffsetIdEXT and ArrayStrideIdEXT. */
    bool by_id = has_capability(v, CapabilityDescriptorHeapEXT) && contains(v, type, HAS_OPAQUE);
    const char *missing = decorations & DECORATION(Offset) ? NULL : "an Offset";
    for (; type_is_array(v->m, member); member = ir_arg(v->m, member, 0))
        if (!is_decorated(v, member, DECORATION(ArrayStride)))
            missing = "an ArrayStride on its array type";
    if (ir_op(v->m, member) == OpTypeMatrix) {
        if (!(decorations & DECORATION(MatrixStride)))
            missing = "a MatrixStride";
        if (!(decorations & (DECORATION(RowMajor) | DECORATION(ColMajor))))
            missing = "RowMajor or ColMajor";
    }
    if (missing && !by_id)
        reject_at(v, type, "member %u is in a buffer, and so needs %s" VUID("None-10684"), index,
                  missing);
    return !missing && (ir_op(v->m, member) != OpTypeStruct || layout_of(v, member)->is_complete);
}

static int compare_places(const void *a, const void *b)
{
    uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return compare_numbers(x, y);
}

static StructLayout *layout_of(Validator *v, Id type)
{
    if (struct_note(v, type)->layout)
        return struct_note(v, type)->layout;
    const Inst *inst = ir_inst(v->m, type);
    StructLayout *layout = struct_note(v, type)->layout = arena_array(v->arena, StructLayout, 1);
    *layout = (StructLayout){.members = layout_members(v->m, type, v->arena),
                             .order = arena_array(v->arena, uint64_t, inst->count),
                             .is_complete = true};
    bool sorted = true;
    for (uint32_t i = 0; i < inst->count; i++) {
        layout->is_complete &= is_member_complete(v, type, i);
        layout->order[i] = (uint64_t)layout->members[i].offset << 32 | i;
        sorted &= !i || layout->order[i - 1] < layout->order[i];
    }
    if (!sorted)
        qsort(layout->order, inst->count, sizeof *layout->order, compare_places);
    return layout;
}

static bool reject_member(const Check *c, const char *problem)
{
    static const char *const names[] = {"uniform buffer", "storage buffer", "scalar"};
    return reject_at(c->v, c->type, "member %u %s, under the %s%s layout rules" VUID("None-10684"),
                     c->member, problem, c->relaxed ? "relaxed " : "", names[c->packing]);
}

static bool check_multiple(const Check *c, const char *what, uint32_t value, uint32_t alignment)
{
    return value % alignment == 0 ||
           reject_member(c, arena_printf(c->v->arena, "has %s of %u, which is no multiple of %u",
                                         what, value, alignment));
}

static void check_matrix(const Check *c, Id type, MemberLayout member)
{
    Validator *v = c->v;
    uint32_t lanes = layout_matrix_lanes(v->m, type, member);
    if (check_multiple(c, "a matrix stride", member.matrix_stride,
                       ruler_alignment(&v->rules->ruler, type, member, c->packing)) &&
        member.matrix_stride < lanes * layout_scalar_size(v->m, type))
        reject_member(c, "has a matrix stride that is smaller than a column or row");
}

static void check_struct(Check c, uint32_t start);

/* `starts` has a bit for each place within 16 bytes at which a value of the type starts. */
static void check_inside(const Check *c, Id type, MemberLayout member, uint32_t starts)
{
    Validator *v = c->v;
    for (; type_is_array(v->m, type); type = ir_arg(v->m, type, 0)) {
        uint32_t stride = layout_array_stride(v->m, type);
        uint32_t size = ruler_size(&v->rules->ruler, ir_arg(v->m, type, 0), member);
        if (!check_multiple(c, "an array stride", stride,
                            ruler_alignment(&v->rules->ruler, type, member, c->packing)))
            return;
        if (!stride || stride < size) {
            reject_member(c, arena_printf(v->arena,
                                          "has an array stride of %u for elements of %u bytes",
                                          stride, size));
            return;
        }
        uint32_t count = MIN(ir_element_count(v->m, type), LAYOUT_ROW);
        for (uint32_t i = 1; i < count && stride % LAYOUT_ROW; i++) {
            uint32_t shifted = starts << stride % LAYOUT_ROW;
            starts |= (shifted | shifted >> LAYOUT_ROW) & 0xFFFF;
        }
    }
    if (ir_op(v->m, type) == OpTypeMatrix)
        check_matrix(c, type, member);
    for (; starts && ir_op(v->m, type) == OpTypeStruct; starts &= starts - 1)
        check_struct((Check){v, c->packing, c->relaxed, type, 0}, lowest_bit_index(starts));
}

static void check_struct(Check c, uint32_t start)
{
    Validator *v = c.v;
    const Inst *inst = ir_inst(v->m, c.type);
    StructLayout *layout = layout_of(v, c.type);
    if (layout->checked[c.packing] >> start & 1)
        return;
    layout->checked[c.packing] |= (uint16_t)(1u << start);

    uint64_t free_from = 0;
    for (uint32_t i = 0; i < inst->count; i++) {
        c.member = (uint32_t)layout->order[i];
        Id type = inst->args[c.member];
        MemberLayout member = layout->members[c.member];
        uint32_t size = ruler_size(&v->rules->ruler, type, member),
                 place = (start + member.offset) % LAYOUT_ROW;
        bool loose = c.relaxed && has_trait(v, type, FORM_VECTOR);
        uint32_t alignment = ruler_alignment(&v->rules->ruler, type, member, c.packing);
        if (!check_multiple(&c, "an offset", member.offset, alignment))
            return;
        if (member.offset < free_from)
            reject_member(&c, "overlaps the member before it, or that one's padding");
        if (loose && place && place + size > LAYOUT_ROW)
            reject_member(&c, "is a vector that straddles a 16-byte boundary");
        check_inside(&c, type, member, 1u << place);
        free_from = (uint64_t)member.offset + size;
        if (c.packing != PACKING_SCALAR && ir_is_aggregate_type(v->m, type))
            free_from = layout_round_up(free_from, alignment);
    }
}

void check_block_layout(Validator *v, Id type, uint32_t storage_class)
{
    if (!v->rules->vulkan || ir_op(v->m, type) != OpTypeStruct ||
        !layout_of(v, type)->is_complete || has_flag(v, SPK_SKIP_BLOCK_LAYOUT))
        return;
    bool scalar =
        has_flag(v, storage_class == StorageClassWorkgroup ? SPK_WORKGROUP_SCALAR_BLOCK_LAYOUT
                                                           : SPK_SCALAR_BLOCK_LAYOUT);
    bool extended = storage_class == StorageClassUniform &&
                    is_decorated(v, type, DECORATION(Block)) &&
                    !has_flag(v, SPK_UNIFORM_BUFFER_STANDARD_LAYOUT);
    bool relaxed =
        has_flag(v, SPK_RELAX_BLOCK_LAYOUT) || v->m->context->target->api_version >= VERSION(1, 1);
    if (!v->rules->ruler.m)
        v->rules->ruler =
            (Ruler){v->m, .is_for_validation = true, .relaxes_vectors = relaxed, .arena = v->arena};

    PackingRule packing = scalar ? PACKING_SCALAR : extended ? PACKING_EXTENDED : PACKING_BASE;
    check_struct((Check){v, packing, relaxed && !scalar, type, 0}, 0);
}
