#include "analysis/globals.h"

#include "analysis/calls.h"
#include "ir/function.h"

enum {
    FEW_ENTRY_POINTS = 8 /* up to here, putting callees first costs more than it saves */
};

/* Variables, and the constants that can hold the address of one. */
static bool may_lead_to_variable(const Module *m, Id id)
{
    const Inst *inst = ir_inst(m, id);
    if (inst->parent != SECTION_GLOBALS)
        return false;
    bool composite = inst->op == OpConstantComposite || inst->op == OpSpecConstantComposite;
    return op_is_variable(inst->op) || inst->op == OpSpecConstantOp ||
           (composite && ir_op(m, inst->type) != OpTypeVector);
}

static bool runs_function(const Module *m, const Inst *inst, Id operand)
{
    return ir_op(m, operand) == OpFunction && !op_is_ext_inst(inst->op);
}

static void list_function(GlobalUses *uses, Id function)
{
    const Module *m = uses->m;
    ir_foreach_in_function(m, function, id) {
        const Inst *inst = ir_inst(m, id);
        ir_foreach_id(inst, ref) {
            if (may_lead_to_variable(m, *ref))
                reach_add_item(&uses->reach, *ref);
            else if (runs_function(m, inst, *ref))
                reach_add_callee(&uses->reach, *ref);
        }
    }
    reach_end_function(&uses->reach, function);
}

GlobalUses global_uses_build(const Module *m, Arena *arena)
{
    GlobalUses uses = {m, arena, reach_make(m, arena), .seen = bitset_make(arena, m->id_count)};
    uint32_t entry_points = 0;
    ir_foreach(m, SECTION_ENTRY_POINTS, id)
        entry_points++;
    if (entry_points <= FEW_ENTRY_POINTS) {
        ir_foreach_function(m, function)
            list_function(&uses, function);
        return uses;
    }
    CallGraph graph = calls_build(m, arena);
    for (uint32_t i = 0; i < graph.count; i++)
        list_function(&uses, graph.nodes[i].function);
    return uses;
}

static void add_once(GlobalUses *uses, Id id)
{
    if (bitset_add(&uses->seen, id))
        vec_push(uses->arena, ir_op(uses->m, id) == OpFunction ? &uses->functions : &uses->globals,
                 id);
}

static void follow_global(GlobalUses *uses, Id global, IdVec *variables)
{
    const Inst *inst = ir_inst(uses->m, global);
    if (op_is_variable(inst->op))
        vec_push(uses->arena, variables, global);
    ir_foreach_id(inst, ref)
        if (may_lead_to_variable(uses->m, *ref) || runs_function(uses->m, inst, *ref))
            add_once(uses, *ref);
}

void global_uses_reach(GlobalUses *uses, const Id *roots, uint32_t root_count, IdVec *variables)
{
    IdVec *functions = &uses->functions, *globals = &uses->globals;
    for (uint32_t i = 0; i < root_count; i++)
        add_once(uses, roots[i]);
    /* A constant may name a function in turn. */
    for (uint32_t searched = 0, followed = 0;
         searched < functions->count || followed < globals->count;) {
        uses->found.count = 0;
        if (searched < functions->count)
            reach_collect(&uses->reach, functions->data + searched, functions->count - searched,
                          &uses->found);
        searched = functions->count;
        vec_foreach(const Id, id, &uses->found)
            add_once(uses, ir_resolve(uses->m, *id));
        while (followed < globals->count)
            follow_global(uses, globals->data[followed++], variables);
    }
    while (functions->count)
        bitset_remove(&uses->seen, vec_pop(functions));
    while (globals->count)
        bitset_remove(&uses->seen, vec_pop(globals));
}
