#include "edit/repair.h"

static void add_missing_parameters(Module *m, Id function)
{
    const Inst *type = ir_inst(m, ir_as_function(m, function)->signature);
    uint32_t next = OPERAND_INDEX(FunctionType, params);
    ir_foreach_param(m, function, param)
        next++;
    if (type->op != OpTypeFunction || next >= type->count)
        return;
    ir_report(m, SPK_WARNING, function,
              "the function lacks parameters of its type; they are added");
    for (; next < type->count; next++)
        ir_add(m, ir_params(m, function), OpFunctionParameter, type->args[next], NULL, 0);
}

/* Whether the decoration can say nothing about what a group applies it to. */
static bool is_misapplied_by_group(const Module *m, const DecorationView *view)
{
    switch (view->kind) {
    case DecorationRowMajor:
    case DecorationColMajor:
    case DecorationMatrixStride: return view->member == IR_NO_MEMBER;
    case DecorationGLSLShared:
    case DecorationGLSLPacked:
    case DecorationCPacked: return ir_op(m, view->target) != OpTypeStruct;
    default: return false;
    }
}

static bool is_misapplied(const Module *m, Id annotation)
{
    DecorationView view;
    if (!ir_view_decoration(m, annotation, &view))
        return false;
    if (view.kind == DecorationLinkageAttributes)
        return op_is_type(ir_op(m, view.target)) && view.member == IR_NO_MEMBER;
    return !ir_parent(m, annotation) && is_misapplied_by_group(m, &view);
}

static void drop_misapplied_decorations(Module *m)
{
    IdVec misapplied = {0};
    BitSet seen = {{.arena = m->arena}};
    ir_foreach(m, SECTION_DECORATIONS, id) {
        const Inst *inst = ir_inst(m, id);
        if (inst->op == OpDecorate && inst->args[1] == DecorationLinkageAttributes &&
            is_misapplied(m, id))
            vec_push(m->arena, &misapplied, id);
        for (uint32_t i = 1; inst->op == OpGroupDecorate && i < inst->count; i++)
            if (bitset_add(&seen, inst->args[i]))
                ir_foreach_annotation(m, inst->args[i], copy)
                    if (!ir_parent(m, copy) && is_misapplied(m, copy))
                        vec_push(m->arena, &misapplied, copy);
    }
    if (!misapplied.count)
        return;
    ir_report(m, SPK_WARNING, misapplied.data[0],
              "decorations that cannot apply to their targets, such as this one, are dropped");
    ir_flatten_decoration_groups(m);
    vec_foreach(Id, id, &misapplied)
        if (!ir_is_erased(m, *id))
            ir_erase(m, *id);
}

void repair_module(Module *m)
{
    if (m->first_unknown)
        return;
    ir_foreach_function(m, function)
        add_missing_parameters(m, function);
    drop_misapplied_decorations(m);
}
