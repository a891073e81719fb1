#include "analysis/calls.h"

#include "analysis/decorations.h"
#include "ir/ir.h"

typedef enum Visit {
    UNVISITED,
    OPEN,
    FINISHED
} Visit;

typedef struct Frame {
    uint32_t node, next_call;
} Frame;

static void note_references(const Module *m, CallGraph *graph, const Inst *inst, Arena *arena)
{
    if (ir_is_debug_info(m, inst))
        return;
    ir_foreach_id(inst, ref) {
        if (ir_op(m, *ref) == OpFunction) {
            calls_node(graph, *ref)->is_root = true;
            vec_push(arena, &graph->named, *ref);
        }
    }
}

/* Returns the block's size. */
static uint32_t collect_calls(const Module *m, CallGraph *graph, Id block, Arena *arena)
{
    uint32_t size = 1;
    ir_foreach(m, block, id) {
        const Inst *inst = ir_inst(m, id);
        size += !ir_is_debug_info(m, inst);
        if (op_effect(inst->op) != EFFECT_ANY || inst->op == OpStore)
            continue;
        if (inst->op == OpFunctionCall && ir_op(m, as_call(inst)->callee) == OpFunction) {
            vec_push(arena, &graph->calls, id);
            calls_node(graph, as_call(inst)->callee)->caller_count++;
        } else {
            note_references(m, graph, inst, arena);
        }
    }
    return size;
}

static CallGraph collect_in_module_order(const Module *m, Arena *arena)
{
    static const Section referrers[] = {SECTION_ENTRY_POINTS, SECTION_EXECUTION_MODES,
                                        SECTION_GLOBALS, SECTION_FUNCTIONS};
    CallGraph graph = {.positions = ir_map(m, arena)};
    ir_foreach_function(m, function)
        map_set(&graph.positions, function, ++graph.count);
    graph.nodes = arena_zeroed(arena, CallNode, graph.count);

    for (size_t i = 0; i < COUNT_OF(referrers); i++)
        ir_foreach(m, referrers[i], id)
            note_references(m, &graph, ir_inst(m, id), arena);
    ir_foreach_function(m, function) {
        CallNode *node = calls_node(&graph, function);
        node->function = function;
        node->is_root |=
            effects_on(m, function) & DECORATION_KEEPS_ALIVE || bitset_has(&m->frozen, function);
        node->first_call = graph.calls.count;
        node->first_named = graph.named.count;
        ir_foreach(m, function, block)
            node->size += collect_calls(m, &graph, block, arena);
        node->call_count = graph.calls.count - node->first_call;
        node->named_count = graph.named.count - node->first_named;
    }
    return graph;
}

CallGraph calls_put_callees_first(const Module *m, CallGraph graph, Arena *arena)
{
    CallNode *ordered = arena_array(arena, CallNode, graph.count);
    uint8_t *visits = arena_zeroed(arena, uint8_t, graph.count);
    Frame *stack = arena_array(arena, Frame, graph.count);
    uint32_t depth = 0, finished = 0;

    for (uint32_t root = 0; root < graph.count; root++) {
        if (visits[root] == UNVISITED) {
            visits[root] = OPEN;
            stack[depth++] = (Frame){root, 0};
        }
        while (depth) {
            Frame *top = &stack[depth - 1];
            const CallNode *node = &graph.nodes[top->node];
            if (top->next_call == node->call_count) {
                visits[top->node] = FINISHED;
                ordered[finished++] = *node;
                depth--;
                continue;
            }
            Id call = graph.calls.data[node->first_call + top->next_call++];
            uint32_t callee = map_get(&graph.positions, ir_as_call(m, call)->callee) - 1;
            graph.nodes[callee].recursive |= visits[callee] == OPEN;
            if (visits[callee] == UNVISITED) {
                visits[callee] = OPEN;
                stack[depth++] = (Frame){callee, 0};
            }
        }
    }

    graph.nodes = ordered;
    for (uint32_t i = 0; i < graph.count; i++)
        map_set(&graph.positions, ordered[i].function, i + 1);
    return graph;
}

CallGraph calls_build(const Module *m, Arena *arena)
{
    return calls_put_callees_first(m, collect_in_module_order(m, arena), arena);
}

void calls_reach(const Module *m, const CallGraph *graph, Id root, BitSet *seen, IdVec *functions,
                 Arena *arena)
{
    uint32_t next = functions->count;
    if (bitset_add(seen, root))
        vec_push(arena, functions, root);
    for (; next < functions->count; next++) {
        const CallNode *node = calls_node(graph, functions->data[next]);
        calls_foreach(graph, node, call) {
            Id callee = ir_as_call(m, call)->callee;
            if (bitset_add(seen, callee))
                vec_push(arena, functions, callee);
        }
        for (uint32_t i = 0; i < node->named_count; i++)
            if (bitset_add(seen, graph->named.data[node->first_named + i]))
                vec_push(arena, functions, graph->named.data[node->first_named + i]);
    }
}

BitSet calls_live_functions(const Module *m, const CallGraph *graph, Arena *arena)
{
    BitSet live = bitset_make(arena, m->id_count);
    IdVec functions = {0};
    for (uint32_t i = 0; i < graph->count; i++)
        if (graph->nodes[i].is_root)
            calls_reach(m, graph, graph->nodes[i].function, &live, &functions, arena);
    return live;
}
