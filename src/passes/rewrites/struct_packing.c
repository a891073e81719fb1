/* Gives the members of one struct the offsets of a packing rule. What the members hold keeps its
 * layout and strides. */
#include "analysis/layout.h"
#include "passes/pass.h"

typedef enum Rule {
    RULE_STD140,
    RULE_STD430,
    RULE_HLSL, /* as spirv-opt has it: std140, but an array's last row can be filled */
    RULE_SCALAR
} Rule;

enum {
    ROW = 16
};

static const struct {
    char name[24];
    Rule rule;
} rules[] = {
    {"std140", RULE_STD140},    {"std140EnhancedLayout", RULE_STD140},
    {"std430", RULE_STD430},    {"std430EnhancedLayout", RULE_STD430},
    {"hlslCbuffer", RULE_HLSL}, {"hlslCbufferPackOffset", RULE_HLSL},
    {"scalar", RULE_SCALAR},    {"scalarEnhancedLayout", RULE_SCALAR},
};

typedef struct Packer {
    Module *m;
    Arena *scratch;
    Rule rule;
    IndexMap struct_alignments;
} Packer;

static uint32_t round_up(uint32_t value, uint32_t alignment)
{
    assert(alignment);
    return (value + alignment - 1) / alignment * alignment;
}

static uint32_t vector_alignment(const Packer *p, Id type, uint32_t lanes)
{
    uint32_t scalar = ir_is_pointer_type(p->m, type) ? 8 : MAX(ir_scalar_width(p->m, type) / 8, 1);
    return p->rule == RULE_SCALAR ? scalar : scalar * (lanes > 2 ? 4 : lanes);
}

/* Recurses no deeper than LIMIT_TYPE_NESTING. */
static uint32_t alignment_of(Packer *p, Id type, bool row_major)
{
    const Module *m = p->m;
    uint32_t least = p->rule == RULE_STD140 || p->rule == RULE_HLSL ? ROW : 1;
    if (type_is_array(m, type)) {
        uint32_t element = alignment_of(p, ir_element_type(m, type, 0), row_major);
        return MAX(least, element);
    }
    if (ir_op(m, type) == OpTypeMatrix)
        return MAX(least, vector_alignment(
                              p, type,
                              ir_element_count(m, row_major ? type : ir_element_type(m, type, 0))));
    if (ir_op(m, type) != OpTypeStruct)
        return vector_alignment(p, type, ir_lane_count(m, type));

    if (!map_get(&p->struct_alignments, type)) {
        const MemberLayout *members = layout_members(m, type, p->scratch);
        for (uint32_t i = 0; i < ir_inst(m, type)->count; i++) {
            uint32_t member = alignment_of(p, ir_element_type(m, type, i), members[i].row_major);
            least = MAX(least, member);
        }
        map_set(&p->struct_alignments, type, least);
    }
    return map_get(&p->struct_alignments, type);
}

static void pack_struct(Packer *p, Id id)
{
    Module *m = p->m;
    MemberLayout *members = layout_members(m, id, p->scratch);
    uint32_t count = ir_inst(m, id)->count, end = 0;
    for (uint32_t i = 0; i < count; i++) {
        Id type = ir_element_type(m, id, i);
        uint32_t alignment = alignment_of(p, type, members[i].row_major),
                 size = layout_size(m, type, members[i]);
        uint32_t offset = round_up(end, alignment);
        bool padded =
            p->rule == RULE_HLSL ? ir_op(m, type) == OpTypeStruct : ir_op(m, type) != OpTypeVector;
        members[i].offset = offset;
        end = padded ? round_up(offset + size, alignment) : offset + size;
    }
    ir_foreach_annotation(m, id, annotation) {
        DecorationView view;
        if (ir_view_decoration(m, annotation, &view) && view.kind == DecorationOffset &&
            view.member < count)
            view.values[0] = members[view.member].offset;
    }
}

Changes pass_struct_packing(Pass *pass)
{
    Module *m = pass->m;
    const char *colon = strrchr(pass->options, ':');
    size_t rule = 0;
    while (colon && rule < COUNT_OF(rules) && strcmp(rules[rule].name, colon + 1) != 0)
        rule++;
    if (!colon || rule == COUNT_OF(rules))
        fail(m->context, SPK_INVALID_ARGUMENT,
             "'%s' should be NAME:RULE, where RULE is std140, std430, hlslCbuffer or scalar",
             pass->options);

    Packer p = {m, pass->scratch, rules[rule].rule, ir_map(m, pass->scratch)};
    size_t length = (size_t)(colon - pass->options);
    Changes changes = 0;
    ir_foreach(m, SECTION_GLOBALS, id) {
        const char *name = ir_op(m, id) == OpTypeStruct ? ir_name(m, id, IR_NO_MEMBER) : NULL;
        if (name && equals_span(name, pass->options, length)) {
            pack_struct(&p, id);
            changes = CHANGED_OTHER;
        }
    }
    if (!changes)
        fail(m->context, SPK_INVALID_INPUT, "no struct is named '%.*s'", (int)length,
             pass->options);
    return changes;
}
