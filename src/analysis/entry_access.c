/* Marks flow from uses back to where a variable is named. As long as references to resources only
 * go down the calls, what reaches a variable from one function is the same under every entry point.
 * One analysis of the module then serves for all, and an entry point gets what its functions give.
 * Where they also come back up, as in HLSL before legalization, each is analysed alone. */
#include "analysis/entry_access.h"

#include "analysis/calls.h"
#include "ir/ir.h"

enum {
    MARK_BITS = 8
};

/* Whether each type is, holds or points to a handle or a pointer into memory that others see. */
static BitSet find_reference_types(const Module *m, Arena *arena)
{
    BitSet types = bitset_make(arena, m->id_count);
    ir_foreach(m, SECTION_GLOBALS, id) {
        const Inst *inst = ir_inst(m, id);
        if (!op_is_type(inst->op) || inst->op == OpTypeVoid || inst->op == OpTypeFunction)
            continue;
        uint32_t storage =
            ir_is_pointer_type(m, id) ? as_pointer_type(inst)->storage : StorageClassFunction;
        bool is_reference = ir_is_opaque_type(m, id) || inst->op == OpTypeUntypedPointerKHR ||
                            (storage != StorageClassFunction && storage != StorageClassPrivate &&
                             storage != StorageClassPhysicalStorageBuffer);
        ir_foreach_id(inst, part)
            is_reference |= bitset_has(&types, *part);
        if (is_reference)
            bitset_add(&types, id);
    }
    return types;
}

static bool references_only_go_down(const Module *m, Arena *arena)
{
    BitSet references = find_reference_types(m, arena);
    ir_foreach(m, SECTION_GLOBALS, id)
        if (ir_is_own_memory(m, id) && bitset_has(&references, ir_type_of(m, id)))
            return false;
    ir_foreach_function(m, function) {
        if (bitset_has(&references, ir_type_of(m, function)))
            return false;
        ir_foreach_param(m, function, param)
            if (ir_is_own_memory(m, param) && bitset_has(&references, ir_type_of(m, param)))
                return false;
    }
    return !m->first_unknown;
}

static bool is_global_node(const Flow *flow, uint32_t node)
{
    Id owner = flow_owner(flow, node);
    return op_is_variable(ir_op(flow->m, owner)) && ir_parent(flow->m, owner) == SECTION_GLOBALS;
}

/* An edge into a variable, or with no `from` the marks that an instruction gives it directly. */
typedef struct Arrival {
    uint32_t node, from, marks;
} Arrival;

typedef VEC(Arrival) ArrivalVec;

static void follow_function(Flow *flow, Id function, ArrivalVec *arrivals)
{
    uint32_t first_edge = flow->edges.count, first_marked = flow->pending.count;
    access_follow_function(flow, function);
    for (uint32_t i = first_edge; i < flow->edges.count; i++) {
        const FlowEdge *edge = &flow->edges.data[i];
        if (is_global_node(flow, edge->to))
            vec_push(flow->arena, arrivals, (Arrival){edge->to, edge->from, edge->passes});
    }
    /* These are taken back, so that the next function's show. */
    for (uint32_t i = first_marked; i < flow->pending.count; i++) {
        uint32_t node = flow->pending.data[i];
        if (is_global_node(flow, node)) {
            vec_push(flow->arena, arrivals, (Arrival){node, 0, map_get(&flow->marks, node)});
            map_set(&flow->marks, node, 0);
        }
    }
}

static void add_arrival(EntryAccess *access, const Arrival *arrival)
{
    uint32_t marks = arrival->marks;
    if (arrival->from)
        marks &= map_get(&access->flow.marks, arrival->from);
    assert(marks < 1 << MARK_BITS);
    for (; marks; marks &= marks - 1)
        reach_add_item(&access->reach, arrival->node * MARK_BITS + lowest_bit_index(marks));
}

static void summarize(EntryAccess *access)
{
    const Module *m = access->m;
    CallGraph graph = calls_build(m, access->arena);
    Flow *flow = &access->flow;
    ArrivalVec arrivals = {0};
    uint32_t *ends = arena_array(access->arena, uint32_t, graph.count);
    *flow = flow_make(m, access->arena);
    for (uint32_t i = 0; i < graph.count; i++) {
        follow_function(flow, graph.nodes[i].function, &arrivals);
        ends[i] = arrivals.count;
    }
    flow_spread(flow);

    access->reach = reach_make(m, access->arena);
    for (uint32_t i = 0, next = 0; i < graph.count; i++) {
        const CallNode *node = &graph.nodes[i];
        while (next < ends[i])
            add_arrival(access, &arrivals.data[next++]);
        calls_foreach(&graph, node, call)
            reach_add_callee(&access->reach, ir_as_call(m, call)->callee);
        for (uint32_t k = 0; k < node->named_count; k++)
            reach_add_callee(&access->reach, graph.named.data[node->first_named + k]);
        reach_end_function(&access->reach, node->function);
    }
    flow->marks = ir_map(m, access->arena);
}

EntryAccess entry_access_make(const Module *m, Arena *arena)
{
    EntryAccess access = {.m = m, .arena = arena};
    access.is_summarized = ir_first(m, SECTION_ENTRY_POINTS) != ir_last(m, SECTION_ENTRY_POINTS) &&
                           references_only_go_down(m, arena);
    if (access.is_summarized)
        summarize(&access);
    return access;
}

static void mark(EntryAccess *access, uint32_t node, uint32_t marks)
{
    map_set(&access->flow.marks, node, map_get(&access->flow.marks, node) | marks);
    vec_push(access->arena, &access->variables, flow_owner(&access->flow, node));
}

void entry_access_add_interface(EntryAccess *access, Id entry_point)
{
    EntryPointView entry = ir_view_entry_point(access->m, entry_point);
    for (uint32_t i = 0; i < entry.interface_count; i++)
        mark(access, entry.interface[i], ACCESS_NAMED);
}

void entry_access_select(EntryAccess *access, Id entry_point, Arena *scratch)
{
    const Module *m = access->m;
    if (!access->is_summarized) {
        access->flow = access_analyze(m, entry_point, scratch);
        access->variables.count = 0;
        ir_foreach(m, SECTION_GLOBALS, id)
            if (op_is_variable(ir_op(m, id)) && flow_marks(&access->flow, id, IR_NO_MEMBER))
                vec_push(access->arena, &access->variables, id);
        return;
    }
    while (access->variables.count)
        map_set(&access->flow.marks, vec_pop(&access->variables), 0);
    while (access->items.count)
        map_set(&access->flow.marks, vec_pop(&access->items) / MARK_BITS, 0);
    reach_collect(&access->reach, WORDS(ir_view_entry_point(m, entry_point).function),
                  &access->items);
    vec_foreach(const uint32_t, item, &access->items)
        mark(access, *item / MARK_BITS, 1u << *item % MARK_BITS);
}
