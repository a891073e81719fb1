/* Gives the members of one struct the offsets and strides of a packing rule. The structs that it
 * holds keep their own layout. */
#include "analysis/layout.h"
#include "analysis/uses.h"
#include "passes/pass.h"

/* As spirv-opt has it: std140, but an array's last row can be filled. */
enum {
    PACKING_HLSL = PACKING_COUNT
};

static const Keyword rules[] = {
    {"std140", PACKING_EXTENDED},
    {"std140EnhancedLayout", PACKING_EXTENDED},
    {"std430", PACKING_BASE},
    {"std430EnhancedLayout", PACKING_BASE},
    {"hlslCbuffer", PACKING_HLSL},
    {"hlslCbufferPackOffset", PACKING_HLSL},
    {"scalar", PACKING_SCALAR},
    {"scalarEnhancedLayout", PACKING_SCALAR},
    {0},
};

const ValueType struct_packing_value = {
    "NAME:RULE", "NAME:RULE, where RULE is std140, std430, hlslCbuffer or scalar",
    .fields = {{.kind = FIELD_ANY_TEXT}, {FIELD_CHOICE, ':', .choices = rules}},
    .splits_at_last_sign = true};

typedef struct Packer {
    Module *m;
    Arena *scratch;
    PackingRule packing;
    bool is_hlsl;
    Ruler ruler;
    Uses uses;
    BitSet strided; /* the arrays that have their stride by the rule */
} Packer;

static bool has_offsets(const Module *m, Id type)
{
    return ir_find_decoration(m, type, 0, DecorationOffset) != 0;
}

static uint32_t alignment_of(Packer *p, Id type, MemberLayout member)
{
    return ruler_alignment(&p->ruler, type, member, p->packing);
}

static uint32_t matrix_stride(Packer *p, Id matrix, MemberLayout member)
{
    uint64_t lanes = layout_matrix_lanes(p->m, matrix, member);
    return (uint32_t)layout_round_up(lanes * layout_scalar_size(p->m, matrix),
                                     alignment_of(p, matrix, member));
}

/* Whether the array is a part of no type with a layout but `holder`. */
static bool has_one_holder(const Packer *p, Id array, Id holder)
{
    const Module *m = p->m;
    uses_foreach(&p->uses, array, use)
        if (use->user != holder &&
            (ir_op(m, use->user) == OpTypeStruct ? has_offsets(m, use->user)
                                                 : layout_array_stride(m, use->user) != 0))
            return false;
    return true;
}

/* Innermost first. `is_own` says that only the packed struct has `holder`. Recurses no deeper than
 * LIMIT_TYPE_NESTING. */
static void set_array_strides(Packer *p, Id type, Id holder, bool is_own, MemberLayout member)
{
    Module *m = p->m;
    DecorationView view;
    if (!type_is_array(m, type) ||
        !ir_view_decoration(m, ir_find_decoration(m, type, IR_NO_MEMBER, DecorationArrayStride),
                            &view))
        return;
    Id element = ir_element_type(m, type, 0);
    is_own = is_own && has_one_holder(p, type, holder);
    set_array_strides(p, element, type, is_own, member);
    uint64_t stride =
        layout_round_up(layout_size(m, element, member), alignment_of(p, type, member));
    bool is_first = bitset_add(&p->strided, type);
    if (!stride || stride == view.values[0])
        return;
    if (!is_own || !is_first || stride > UINT32_MAX)
        ir_fail(m, SPK_UNSUPPORTED, type,
                "the struct cannot be packed so, since this array needs another stride and "
                "something else has the same type");
    view.values[0] = (uint32_t)stride;
}

/* Direct3D moves a vector on only if it would cross into the next row. */
static void compare_with_direct3d(const Packer *p, Id id, uint32_t member, uint64_t end,
                                  uint64_t offset)
{
    const Module *m = p->m;
    Id type = ir_element_type(m, id, member);
    if (!p->is_hlsl || ir_op(m, type) != OpTypeVector)
        return;
    uint64_t tight = layout_round_up(end, layout_scalar_size(m, type));
    if (tight != offset &&
        tight % LAYOUT_ROW + layout_size(m, type, (MemberLayout){0}) <= LAYOUT_ROW)
        ir_report(m, SPK_WARNING, id,
                  "member %u is put at %u, as spirv-opt puts it; Direct3D has it at %u", member,
                  (uint32_t)offset, (uint32_t)tight);
}

static void pack_struct(Packer *p, Id id)
{
    Module *m = p->m;
    MemberLayout *members = layout_members(m, id, p->scratch);
    uint32_t count = ir_inst(m, id)->count;
    uint64_t end = 0;
    for (uint32_t i = 0; i < count; i++) {
        Id type = ir_element_type(m, id, i);
        Id element = innermost_element(m, type);
        if (ir_op(m, element) == OpTypeMatrix)
            members[i].matrix_stride = matrix_stride(p, element, members[i]);
        set_array_strides(p, type, id, true, members[i]);
        uint32_t alignment = alignment_of(p, type, members[i]),
                 size = layout_size(m, type, members[i]);
        uint64_t offset = layout_round_up(end, alignment);
        if (offset > UINT32_MAX)
            ir_fail(m, SPK_UNSUPPORTED, id, "the struct cannot be packed within 32-bit offsets");
        bool padded = p->is_hlsl ? ir_op(m, type) == OpTypeStruct : ir_op(m, type) != OpTypeVector;
        compare_with_direct3d(p, id, i, end, offset);
        members[i].offset = (uint32_t)offset;
        end = padded ? layout_round_up(offset + size, alignment) : offset + size;
    }
    ir_foreach_decoration_of(m, id, view) {
        if (view.member >= count)
            continue;
        if (view.kind == DecorationOffset)
            view.values[0] = members[view.member].offset;
        else if (view.kind == DecorationMatrixStride)
            view.values[0] = members[view.member].matrix_stride;
    }
}

/* Whether a member that holds a packed struct now runs into another. */
static bool members_overlap(const Packer *p, Id type, const BitSet *grown)
{
    const Module *m = p->m;
    const MemberLayout *members = layout_members(m, type, p->scratch);
    const Inst *inst = ir_inst(m, type);
    for (uint32_t i = 0; i < inst->count; i++) {
        uint32_t size =
            bitset_has(grown, inst->args[i]) ? layout_size(m, inst->args[i], members[i]) : 0;
        for (uint32_t j = 0; size && j < inst->count; j++)
            if (members[j].offset > members[i].offset &&
                members[j].offset - members[i].offset < size)
                return true;
    }
    return false;
}

/* Adds to `grown` a type that holds one of those, unless that no longer fits into its place. */
static void check_holder(const Packer *p, Id type, BitSet *grown)
{
    const Module *m = p->m;
    bool holds = false;
    ir_foreach_id(ir_inst(m, type), part)
        holds |= bitset_has(grown, *part);
    if (!holds)
        return;
    bitset_add(grown, type);
    uint32_t stride = layout_array_stride(m, type);
    if (ir_op(m, type) == OpTypeStruct
            ? members_overlap(p, type, grown)
            : stride && stride < layout_size(m, ir_element_type(m, type, 0), (MemberLayout){0}))
        ir_fail(m, SPK_UNSUPPORTED, type,
                "the struct cannot be packed so, since it would outgrow its place in this type");
}

Changes pass_struct_packing(Pass *pass)
{
    Module *m = pass->m;
    const char *wanted = pass->value->parts[0].text;
    uint64_t rule = pass->value->parts[1].number;
    Packer p = {m,
                pass->scratch,
                rule == PACKING_HLSL ? PACKING_EXTENDED : (PackingRule)rule,
                rule == PACKING_HLSL,
                {m, .arena = pass->scratch},
                uses_build(m, pass->scratch),
                bitset_make(pass->scratch, m->id_count)};
    BitSet grown = bitset_make(pass->scratch, m->id_count);
    Id named = 0;
    Changes changes = 0;
    ir_foreach(m, SECTION_GLOBALS, id) {
        const char *name = ir_op(m, id) == OpTypeStruct ? ir_name(m, id, IR_NO_MEMBER) : NULL;
        bool matches = name && strcmp(name, wanted) == 0;
        named = matches ? id : named;
        if (matches && has_offsets(m, id)) {
            pack_struct(&p, id);
            bitset_add(&grown, id);
            changes = CHANGED_OTHER;
        } else if (ir_op(m, id) == OpTypeStruct || type_is_array(m, id)) {
            check_holder(&p, id, &grown);
        }
    }
    if (named && !changes)
        ir_fail(m, SPK_UNSUPPORTED, named, "the struct cannot be packed, since it has no offsets");
    if (!changes)
        fail(m->context, SPK_INVALID_INPUT, "no struct is named '%s'", wanted);
    return changes;
}
