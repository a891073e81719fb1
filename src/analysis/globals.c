/* Each function gets a list of the globals and functions that it names. Going callees first, a
 * callee's short list is copied into its caller's, so that many entry points over one deep call
 * tree do not each walk all of it. */
#include "analysis/globals.h"

#include "analysis/calls.h"
#include "ir/function.h"

enum {
    LONGEST_COPIED_LIST = 32,
    FEW_ENTRY_POINTS = 8 /* up to here, finding the order costs more than it saves */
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

static void add_once(GlobalUses *uses, IdVec *list, Id id)
{
    if (map_get(&uses->stamps, id) == uses->stamp)
        return;
    map_set(&uses->stamps, id, uses->stamp);
    vec_push(uses->arena, list, id);
}

static void add_list(GlobalUses *uses, IdVec *list, uint32_t start)
{
    for (uint32_t i = 1; i <= uses->pool.data[start]; i++)
        add_once(uses, list, ir_resolve(uses->m, uses->pool.data[start + i]));
}

static void add_operands(GlobalUses *uses, IdVec *list, const Inst *inst)
{
    ir_foreach_id(inst, ref) {
        if (may_lead_to_variable(uses->m, *ref)) {
            add_once(uses, list, *ref);
        } else if (ir_op(uses->m, *ref) == OpFunction && !op_is_ext_inst(inst->op)) {
            uint32_t start = map_get(&uses->lists, *ref);
            if (start && uses->pool.data[start] <= LONGEST_COPIED_LIST)
                add_list(uses, list, start);
            else
                add_once(uses, list, *ref);
        }
    }
}

static void list_function(GlobalUses *uses, Id function)
{
    const Module *m = uses->m;
    uint32_t start = uses->pool.count;
    uses->stamp++;
    vec_push(uses->arena, &uses->pool, 0);
    ir_foreach_in_function(m, function, id)
        add_operands(uses, &uses->pool, ir_inst(m, id));
    uses->pool.data[start] = uses->pool.count - start - 1;
    map_set(&uses->lists, function, start);
}

GlobalUses global_uses_build(const Module *m, Arena *arena)
{
    GlobalUses uses = {
        .m = m, .arena = arena, .lists = ir_map(m, arena), .stamps = ir_map(m, arena)};
    vec_push(arena, &uses.pool, 0); /* the empty list */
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

void global_uses_reach(GlobalUses *uses, const Id *roots, uint32_t root_count, IdVec *variables)
{
    uses->stamp++;
    uses->work.count = 0;
    for (uint32_t i = 0; i < root_count; i++)
        add_once(uses, &uses->work, roots[i]);
    for (uint32_t i = 0; i < uses->work.count; i++) {
        Id id = uses->work.data[i];
        const Inst *inst = ir_inst(uses->m, id);
        if (op_is_variable(inst->op))
            vec_push(uses->arena, variables, id);
        if (inst->op == OpFunction)
            add_list(uses, &uses->work, map_get(&uses->lists, id));
        else
            add_operands(uses, &uses->work, inst);
    }
}
