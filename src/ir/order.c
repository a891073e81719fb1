#include "ir/order.h"

#include "ir/operands.h"

typedef struct Frame {
    Id id;
    uint32_t next_operand; /* the result type, then the args */
} Frame;

typedef struct Sorter {
    Module *m;
    Arena *scratch;
    BitSet visited;
    IndexMap declarations; /* from a pointer type to its OpTypeForwardPointer */
    VEC(Frame) stack;
} Sorter;

static bool may_hold_forward_pointer(uint32_t op)
{
    return op == OpTypeStruct || op == OpTypeArray || op == OpTypeRuntimeArray ||
           op == OpTypePointer;
}

static bool may_name_later_debug_info(const Module *m, const Inst *inst)
{
    return inst->op == OpExtInstWithForwardRefsKHR ||
           (ir_is_debug_op(m, inst, ExtDebugTypeComposite) &&
            !ext_set_is_non_semantic(ir_ext_set(m, inst)));
}

/* What has to precede `inst` on account of one operand, or zero. */
static Id prerequisite(const Sorter *s, const Inst *inst, uint32_t operand)
{
    if (!operand)
        return inst->type;
    if (!ir_arg_is_id(inst, operand - 1) || inst->op == OpTypeForwardPointer)
        return 0;
    Id used = inst->args[operand - 1], declaration = map_get(&s->declarations, used);
    if (declaration && may_hold_forward_pointer(inst->op))
        return declaration;
    return op_is_ext_inst(ir_op(s->m, used)) && may_name_later_debug_info(s->m, inst) ? 0 : used;
}

static void visit(Sorter *s, Id id)
{
    if (ir_parent(s->m, id) == SECTION_GLOBALS && bitset_add(&s->visited, id))
        vec_push(s->scratch, &s->stack, (Frame){id, 0});
}

static void move_before(Module *m, Id anchor, Id id)
{
    do {
        Id next = ir_next(m, id);
        ir_insert_before(m, anchor, id);
        id = next;
    } while (op_is_continuation(ir_op(m, id)));
}

static void hoist_prerequisites(Sorter *s, Id user)
{
    visit(s, user);
    while (s->stack.count) {
        Frame *top = &vec_last(&s->stack);
        const Inst *inst = ir_inst(s->m, top->id);
        if (top->next_operand <= inst->count)
            visit(s, prerequisite(s, inst, top->next_operand++));
        else if (vec_pop(&s->stack).id != user)
            move_before(s->m, user, top->id);
    }
}

void ir_order_globals(Module *m)
{
    Arena *scratch = &m->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    Sorter s = {.m = m,
                .scratch = scratch,
                .visited = bitset_make(scratch, m->id_count),
                .declarations = {.arena = scratch}};
    ir_foreach(m, SECTION_GLOBALS, id)
        if (ir_op(m, id) == OpTypeForwardPointer)
            map_set(&s.declarations, ir_as_forward_pointer(m, id)->pointer_type, id);
    ir_foreach(m, SECTION_GLOBALS, id)
        if (!op_is_continuation(ir_op(m, id)))
            hoist_prerequisites(&s, id);
    arena_release(scratch, mark);
}
