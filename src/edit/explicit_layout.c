/* Recursion goes no deeper than LIMIT_TYPE_NESTING. */
#include "edit/explicit_layout.h"

typedef struct Placer {
    Module *m;
    PackingRule rule;
    Ruler ruler;
    IndexMap copies; /* of structs */
} Placer;

static Id place_type(Placer *p, Id type, MemberLayout member);

static uint32_t fitted(const Placer *p, Id type, uint64_t bytes)
{
    if (bytes >= UINT32_MAX)
        ir_fail(p->m, SPK_UNSUPPORTED, type, "the type cannot be laid out within 32-bit offsets");
    return (uint32_t)bytes;
}

static void copy_qualifiers(Module *m, Id from, Id to)
{
    static const uint32_t dropped[] = {DecorationOffset, DecorationMatrixStride, DecorationBlock,
                                       DecorationBufferBlock};
    ir_copy_annotations(m, from, to);
    ir_foreach_decoration_of(m, to, view)
        for (size_t i = 0; i < COUNT_OF(dropped); i++)
            if (view.kind == dropped[i])
                ir_erase(m, view.id);
}

static Id place_members(Placer *p, Id type)
{
    Module *m = p->m;
    const Inst *inst = ir_inst(m, type);
    MemberLayout *members = layout_members(m, type, m->arena);
    Id *parts = arena_array(m->arena, Id, inst->count);
    uint64_t end = 0;
    for (uint32_t i = 0; i < inst->count; i++) {
        MemberLayout *member = &members[i];
        Id inner = innermost_element(m, inst->args[i]);
        member->matrix_stride = ir_op(m, inner) == OpTypeMatrix
                                    ? ruler_alignment(&p->ruler, inner, *member, p->rule)
                                    : 0;
        parts[i] = place_type(p, inst->args[i], *member);
        uint32_t alignment = ruler_alignment(&p->ruler, parts[i], *member, p->rule);
        member->offset = fitted(p, type, layout_round_up(end, alignment));
        end = (uint64_t)member->offset + ruler_size(&p->ruler, parts[i], *member);
        if (ir_op(m, parts[i]) != OpTypeVector)
            end = layout_round_up(end, alignment);
    }
    Id copy = ir_add(m, SECTION_GLOBALS, OpTypeStruct, 0, parts, inst->count);
    copy_qualifiers(m, type, copy);
    for (uint32_t i = 0; i < inst->count; i++) {
        ir_decorate(m, copy, i, DecorationOffset, &members[i].offset, 1);
        if (!members[i].matrix_stride)
            continue;
        ir_decorate(m, copy, i, DecorationMatrixStride, &members[i].matrix_stride, 1);
        if (!members[i].row_major)
            ir_decorate(m, copy, i, DecorationColMajor, NULL, 0);
    }
    return copy;
}

static Id place_type(Placer *p, Id type, MemberLayout member)
{
    Module *m = p->m;
    const Inst *inst = ir_inst(m, type);
    if (inst->op == OpTypeStruct) {
        Id copy = map_get(&p->copies, type);
        copy = copy ? copy : place_members(p, type);
        map_set(&p->copies, type, copy);
        return copy;
    }
    if (!type_is_array(m, type))
        return type;
    const Id args[] = {place_type(p, ir_element_type(m, type, 0), member),
                       type_length_constant(m, type)};
    Id copy = ir_add(m, SECTION_GLOBALS, inst->op, 0, args, inst->count);
    uint32_t alignment = ruler_alignment(&p->ruler, copy, member, p->rule);
    uint64_t stride = layout_round_up(ruler_size(&p->ruler, args[0], member), alignment);
    ir_decorate_with(m, copy, DecorationArrayStride, fitted(p, type, stride));
    return copy;
}

Id lay_out_struct(Module *m, Id type, PackingRule rule)
{
    assert(rule != PACKING_SCALAR); /* a matrix's stride is taken to be its alignment */
    return place_members(&(Placer){m, rule, {m, .arena = m->arena}, {.arena = m->arena}}, type);
}
