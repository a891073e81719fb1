/* Vulkan's rules for offsets, strides and alignments in buffers. Each struct is measured once, and
 * checked once for each set of rules and each place within 16 bytes that it starts at. Recursion is
 * bounded by the limit on type nesting. */
#include <stdlib.h>

#include "validate/rules/rules.h"

typedef struct Extent {
    uint32_t size, alignment;
} Extent;

typedef struct StructLayout {
    MemberLayout *members;
    uint64_t *order;                 /* each member's offset and index, ascending */
    bool is_complete;                /* each place is given, and known */
    Extent extents[PACKING_COUNT];   /* if it contains descriptors; made on first use */
    uint16_t checked[PACKING_COUNT]; /* a bit for each start */
} StructLayout;

typedef struct Check {
    Validator *v;
    PackingRule packing;
    bool relaxed;
    Id type; /* the struct and the member being checked, or an array and IR_NO_MEMBER */
    uint32_t member;
} Check;

static StructLayout *layout_of(Validator *v, Id type);

/* Where neither the user nor the module gives it, any place suits a descriptor. */
static Extent descriptor_extent(const Validator *v, Id type)
{
    uint32_t op = ir_op(v->m, type),
             handle_size = contains(v, type, HAS_HANDLE) ? v->rules->handle_size : 0;
    spk_descriptor kind = op == OpTypeSampler                             ? SPK_DESCRIPTOR_SAMPLER
                          : op == OpTypeImage || op == OpTypeSampledImage ? SPK_DESCRIPTOR_IMAGE
                          : op == OpTypeTensorARM                         ? SPK_DESCRIPTOR_TENSOR
                                                                          : SPK_DESCRIPTOR_BUFFER;
    DescriptorLayout given = v->m->context->descriptor_layouts[kind];
    return given.size ? (Extent){given.size, given.alignment}
                      : (Extent){handle_size, MAX(handle_size, 1)};
}

/* The value that OffsetIdEXT or ArrayStrideIdEXT names; false if it is not known. */
static bool read_place(const Validator *v, Id id, uint32_t *value)
{
    if (ir_op(v->m, id) != OpConstantSizeOfEXT)
        return ir_const_index(v->m, id, value);
    *value = descriptor_extent(v, ir_arg(v->m, id, 0)).size;
    return *value;
}

static bool read_stride(const Validator *v, Id array, uint32_t *stride)
{
    Id id;
    *stride = layout_array_stride(v->m, array);
    return !contains(v, array, HAS_DESCRIPTOR) ||
           !ir_decoration_value(v->m, array, IR_NO_MEMBER, DecorationArrayStrideIdEXT, &id) ||
           read_place(v, id, stride);
}

static bool read_offset_ids(const Validator *v, Id type, MemberLayout *members)
{
    DecorationView view;
    bool known = true;
    ir_foreach_annotation(v->m, type, id)
        if (ir_view_decoration(v->m, id, &view) && view.kind == DecorationOffsetIdEXT &&
            view.member != IR_NO_MEMBER)
            known &= read_place(v, view.values[0], &members[view.member].offset);
    return known;
}

static Extent extent_of(Validator *v, Id type, MemberLayout member, PackingRule packing);

/* The ruler knows nothing of descriptors. */
static Extent heap_extent(Validator *v, Id type, PackingRule packing)
{
    const Inst *inst = ir_inst(v->m, type);
    uint32_t least = packing == PACKING_EXTENDED ? LAYOUT_ROW : 1, stride;
    if (type_is_array(v->m, type)) {
        Extent element = heap_extent(v, inst->args[0], packing);
        uint64_t count = ir_element_count(v->m, type);
        uint64_t size =
            count && read_stride(v, type, &stride) ? (count - 1) * stride + element.size : 0;
        return (Extent){(uint32_t)MIN(size, UINT32_MAX), MAX(element.alignment, least)};
    }
    if (inst->op != OpTypeStruct)
        return descriptor_extent(v, type);
    StructLayout *layout = layout_of(v, type);
    Extent *whole = &layout->extents[packing];
    if (whole->alignment)
        return *whole;
    whole->alignment = least;
    for (uint32_t i = 0; i < inst->count; i++) {
        Extent part = extent_of(v, inst->args[i], layout->members[i], packing);
        whole->size = MAX(whole->size, layout->members[i].offset + part.size);
        whole->alignment = MAX(whole->alignment, part.alignment);
    }
    return *whole;
}

static Extent extent_of(Validator *v, Id type, MemberLayout member, PackingRule packing)
{
    Ruler *ruler = &v->rules->ruler;
    return contains(v, type, HAS_DESCRIPTOR)
               ? heap_extent(v, type, packing)
               : (Extent){ruler_size(ruler, type, member),
                          ruler_alignment(ruler, type, member, packing)};
}

static bool is_member_complete(Validator *v, Id type, uint32_t index)
{
    Decorations decorations = struct_note(v, type)->members[index];
    Id member = ir_arg(v->m, type, index);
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
    if (missing)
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
    if (contains(v, type, HAS_DESCRIPTOR) && !read_offset_ids(v, type, layout->members)) {
        layout->is_complete = false;
        return layout;
    }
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
    const char *subject =
        c->member == IR_NO_MEMBER ? "this type" : arena_printf(c->v->arena, "member %u", c->member);
    return reject_at(c->v, c->type, "%s %s, under the %s%s layout rules" VUID("None-10684"),
                     subject, problem, c->relaxed ? "relaxed " : "", names[c->packing]);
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
        uint32_t stride, size = extent_of(v, ir_arg(v->m, type, 0), member, c->packing).size;
        if (!read_stride(v, type, &stride))
            continue;
        if (!check_multiple(c, "an array stride", stride,
                            extent_of(v, type, member, c->packing).alignment))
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
    if (ir_op(v->m, type) == OpTypeMatrix && c->member != IR_NO_MEMBER)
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
        Extent extent = extent_of(v, type, member, c.packing);
        uint32_t size = extent.size, alignment = extent.alignment,
                 place = (start + member.offset) % LAYOUT_ROW;
        bool loose = c.relaxed && has_trait(v, type, FORM_VECTOR);

        if (!check_multiple(&c, "an offset", member.offset, alignment))
            return;
        if (member.offset < free_from)
            reject_member(&c, "overlaps the member before it, or that one's padding");
        if (i + 1 < inst->count && ir_op(v->m, type) == OpTypeRuntimeArray)
            reject_member(&c, "is a runtime array, but not at the greatest offset");
        if (loose && place && place + size > LAYOUT_ROW)
            reject_member(&c, "is a vector that straddles a 16-byte boundary");
        check_inside(&c, type, member, 1u << place);
        free_from = (uint64_t)member.offset + size;
        if (c.packing != PACKING_SCALAR && ir_is_aggregate_type(v->m, type))
            free_from = layout_round_up(free_from, alignment);
    }
}

static bool is_complete(Validator *v, Id type)
{
    for (; type_is_array(v->m, type); type = ir_arg(v->m, type, 0))
        if (!is_decorated(v, type, DECORATION(ArrayStride)))
            return reject(v,
                          "array %s is in a buffer, and so needs an ArrayStride" VUID("None-10684"),
                          ir_describe(v->m, type));
    return ir_op(v->m, type) != OpTypeStruct || layout_of(v, type)->is_complete;
}

void check_block_layout(Validator *v, Id type, uint32_t storage_class)
{
    if (!v->rules->vulkan || has_trait(v, type, FORM_SCALAR | FORM_VECTOR))
        return;
    if (is_block_array(v, type))
        type = innermost_element(v->m, type);
    if (!is_complete(v, type) || has_flag(v, SPK_SKIP_BLOCK_LAYOUT))
        return;
    bool scalar =
        has_flag(v, storage_class == StorageClassWorkgroup ? SPK_WORKGROUP_SCALAR_BLOCK_LAYOUT
                                                           : SPK_SCALAR_BLOCK_LAYOUT);
    bool extended = storage_class == StorageClassUniform &&
                    !is_decorated(v, type, DECORATION(BufferBlock)) &&
                    !has_flag(v, SPK_UNIFORM_BUFFER_STANDARD_LAYOUT);
    bool relaxed =
        has_flag(v, SPK_RELAX_BLOCK_LAYOUT) || v->m->context->target->api_version >= VERSION(1, 1);
    if (!v->rules->ruler.m)
        v->rules->ruler =
            (Ruler){v->m, .is_for_validation = true, .relaxes_vectors = relaxed, .arena = v->arena};

    PackingRule packing = scalar ? PACKING_SCALAR : extended ? PACKING_EXTENDED : PACKING_BASE;
    check_inside(&(Check){v, packing, relaxed && !scalar, type, IR_NO_MEMBER}, type,
                 (MemberLayout){0}, 1);
}
