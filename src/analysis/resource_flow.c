#include "analysis/resource_flow.h"

#include "analysis/layout.h"
#include "ir/ir.h"

enum {
    LONGEST_CHAIN = 256 /* of chains on chains */
};

Flow flow_make(const Module *m, Arena *arena)
{
    return (Flow){.m = m,
                  .arena = arena,
                  .marks = ir_map(m, arena),
                  .first_edge = ir_map(m, arena),
                  .first_member = ir_map(m, arena),
                  .member_nodes = {.arena = arena},
                  .id_count = m->id_count};
}

void flow_link(Flow *flow, Id from, Id to, uint32_t passes)
{
    FlowEdge edge = {from, to, passes, map_get(&flow->first_edge, from)};
    vec_push(flow->arena, &flow->edges, edge);
    map_set(&flow->first_edge, from, flow->edges.count);
}

static uint32_t member_count(const Module *m, Id variable)
{
    const Inst *type = ir_inst(m, innermost_element(m, ir_pointee_of(m, variable)));
    return type->op == OpTypeStruct ? type->count : 0;
}

static uint32_t chain_target(Flow *flow, Id chain, Id base)
{
    const Module *m = flow->m;
    uint32_t place = OPERAND_INDEX(ChainOperands, indices), member;
    if (!op_is_access_chain(ir_op(m, chain)) || ir_op(m, base) != OpVariable ||
        ir_is_own_memory(m, base) || ir_storage_of(m, base) == StorageClassWorkgroup)
        return base;
    for (Id type = ir_pointee_of(m, base); type_is_array(m, type);
         type = ir_element_type(m, type, 0))
        place++;
    uint32_t count = member_count(m, base);
    if (!ir_const_index(m, ir_arg(m, chain, place), &member) || member >= count)
        return base;
    uint32_t *node = sparse_at(&flow->member_nodes, base, member);
    if (!*node) {
        *node = flow->id_count + flow->members.count;
        vec_push(flow->arena, &flow->members,
                 (FlowMember){base, map_get(&flow->first_member, base)});
        map_set(&flow->first_member, base, *node);
    }
    return *node;
}

bool flow_link_chain(Flow *flow, Id chain)
{
    Id base = ir_chain_base(ir_inst(flow->m, chain));
    if (base)
        flow_link(flow, chain, chain_target(flow, chain, base), FLOW_ALL);
    return base != 0;
}

bool flow_link_call(Flow *flow, Id id, bool (*is_out_parameter)(const Module *m, Id parameter))
{
    const Module *m = flow->m;
    const Inst *inst = ir_inst(m, id);
    if (inst->op == OpReturnValue)
        flow_link(flow, ir_function_of(m, id), as_unary(inst)->value, FLOW_ALL);
    if (inst->op != OpFunctionCall)
        return inst->op == OpReturnValue;
    flow_link(flow, id, as_call(inst)->callee, FLOW_ALL);
    uint32_t place = OPERAND_INDEX(CallOperands, arguments);
    ir_foreach_param(m, as_call(inst)->callee, param) {
        Id argument = ir_arg(m, id, place++);
        flow_link(flow, param, argument, FLOW_ALL);
        if (is_out_parameter(m, param))
            flow_link_store(flow, argument, param, FLOW_ALL);
    }
    return true;
}

void flow_link_store(Flow *flow, Id pointer, Id value, uint32_t passes)
{
    for (uint32_t steps = 0; steps < LONGEST_CHAIN && ir_chain_base(ir_inst(flow->m, pointer));
         steps++)
        pointer = ir_chain_base(ir_inst(flow->m, pointer));
    flow_link(flow, pointer, value, passes);
}

void flow_mark(Flow *flow, Id id, uint32_t marks)
{
    uint32_t known = map_get(&flow->marks, id);
    if (!(marks & ~known))
        return;
    map_set(&flow->marks, id, known | marks);
    vec_push(flow->arena, &flow->pending, id);
}

void flow_spread(Flow *flow)
{
    while (flow->pending.count) {
        uint32_t node = vec_pop(&flow->pending), marks = map_get(&flow->marks, node);
        for (uint32_t next = map_get(&flow->first_edge, node); next;) {
            const FlowEdge *edge = &flow->edges.data[next - 1];
            flow_mark(flow, edge->to, marks & edge->passes);
            next = edge->next;
        }
    }
}

uint32_t flow_marks(const Flow *flow, Id id, uint32_t member)
{
    uint32_t marks = map_get(&flow->marks, id), first = map_get(&flow->first_member, id);
    if (first && member < member_count(flow->m, id))
        return marks | map_get(&flow->marks, sparse_get(&flow->member_nodes, id, member));
    for (uint32_t node = first; node; node = flow->members.data[node - flow->id_count].next)
        marks |= map_get(&flow->marks, node);
    return marks;
}

uint32_t flow_node(const Flow *flow, Id variable, uint32_t member)
{
    uint32_t first = map_get(&flow->first_member, variable);
    return first && member < member_count(flow->m, variable)
               ? sparse_get(&flow->member_nodes, variable, member)
               : variable;
}

uint32_t flow_trace(const Flow *flow, Id id, uint32_t mark, uint32_t *nodes, uint32_t most)
{
    uint32_t count = 1, edges_left = 4 * most;
    nodes[0] = id;
    for (uint32_t done = 0; done < count; done++) {
        for (uint32_t next = map_get(&flow->first_edge, nodes[done]); next;) {
            const FlowEdge *edge = &flow->edges.data[next - 1];
            if (count == most || !edges_left--)
                return count;
            uint32_t place = 0;
            while (place < count && nodes[place] != edge->to)
                place++;
            if (place == count && edge->passes & mark)
                nodes[count++] = edge->to;
            next = edge->next;
        }
    }
    return count;
}
