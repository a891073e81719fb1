#include "analysis/module_uniformity.h"

#include "analysis/calls.h"
#include "ir/ir.h"

typedef struct Analysed {
    Cfg cfg;
    Uniformity uniformity;
} Analysed;

struct ModuleUniformity {
    const Module *m;
    Arena *arena;
    MemoryFacts memory;
    CallGraph graph;
    Surroundings surroundings;
    Analysed *functions;   /* beside the graph's nodes; without blocks where nothing is known */
    IndexMap values, flow; /* with room for every id, so that they never move */
};

static Analysed *analysed_of(const ModuleUniformity *all, Id function)
{
    return &all->functions[calls_node(&all->graph, function) - all->graph.nodes];
}

static void raise_to(IndexMap *map, Id id, uint32_t divergence)
{
    map_set(map, id, MAX(map_get(map, id), divergence));
}

static const Uniformity *analyse(ModuleUniformity *all, Id function)
{
    Analysed *analysed = analysed_of(all, function);
    analysed->cfg = cfg_of(all->m, function);
    analysed->uniformity = (Uniformity){.memory = &all->memory,
                                        .surroundings = &all->surroundings,
                                        .values = all->values,
                                        .cfg = &analysed->cfg};
    uniformity_analyse(&analysed->uniformity, &analysed->cfg, all->arena);
    return &analysed->uniformity;
}

static void summarize(ModuleUniformity *all, Id function)
{
    const Module *m = all->m;
    const Uniformity *u = analyse(all, function);
    uint32_t result = UNIFORM_DYNAMICALLY;
    for (BlockIndex b = 1; b <= u->cfg->count; b++) {
        if (!cfg_is_reachable(u->cfg, b))
            continue;
        const Inst *exit = cfg_terminator(u->cfg, b);
        uint32_t runs = uniformity_of_block(u, b);
        ir_foreach(m, u->cfg->blocks[b].label, id) {
            uint32_t stop = uniformity_of_stop(u, ir_inst(m, id), b);
            if (stop)
                raise_to(&all->surroundings.stops, function, MAX(stop, runs + 1));
        }
        if (exit->op == OpReturnValue) {
            uint32_t value = uniformity_of_value(u, as_unary(exit)->value, b);
            result = MAX(result, MAX(value, runs));
        } else if (!op_is_branch(exit->op) && exit->op != OpReturn && exit->op != OpUnreachable) {
            raise_to(&all->surroundings.stops, function, runs + 1);
        }
    }
    map_set(&all->surroundings.results, function, result + 1);
}

static void hand_down(ModuleUniformity *all, const Uniformity *u, Id call, BlockIndex b)
{
    const CallOperands *operands = ir_as_call(all->m, call);
    const Id *argument = operands->arguments;
    raise_to(&all->flow, operands->callee, map_get(&all->flow, call));
    ir_foreach_param(all->m, operands->callee, param)
        raise_to(&all->values, param, uniformity_of_value(u, *argument++, b));
}

static void follow_flow(ModuleUniformity *all, Id function)
{
    const Module *m = all->m;
    const Uniformity *u = analyse(all, function);
    for (BlockIndex b = 1; b <= u->cfg->count; b++) {
        Id label = u->cfg->blocks[b].label;
        uint32_t runs = uniformity_of_block(u, b);
        runs = MAX(runs, map_get(&all->flow, function));
        map_set(&all->flow, label, runs);
        ir_foreach(m, label, id) {
            map_set(&all->flow, id, runs);
            if (ir_op(m, id) != OpFunctionCall || !cfg_is_reachable(u->cfg, b))
                continue;
            hand_down(all, u, id, b);
            uint32_t stop = uniformity_of_stop(u, ir_inst(m, id), b);
            runs = stop ? MAX(runs, stop - 1) : runs;
        }
    }
}

static void give_up_on_callers(ModuleUniformity *all, Id function)
{
    map_set(&all->flow, function, DIVERGENT);
    ir_foreach_param(all->m, function, param)
        map_set(&all->values, param, DIVERGENT);
}

/* Only the calls of functions that can be analysed tell how a function is entered. */
static void note_entries(ModuleUniformity *all)
{
    const Module *m = all->m;
    BitSet entry_functions = bitset_make(all->arena, m->id_count);
    ir_foreach(m, SECTION_ENTRY_POINTS, id) {
        EntryPointView view = ir_view_entry_point(m, id);
        bitset_add(&entry_functions, view.function);
        for (uint32_t i = 0; view.model == ExecutionModelFragment && i < view.interface_count; i++)
            bitset_add(&all->surroundings.fragment_variables, view.interface[i]);
    }
    for (uint32_t i = 0; i < all->graph.count; i++) {
        const CallNode *node = &all->graph.nodes[i];
        if (node->recursive || (node->is_root && !bitset_has(&entry_functions, node->function)))
            give_up_on_callers(all, node->function);
        if (!ir_is_editable(m, node->function))
            calls_foreach(&all->graph, node, call)
                give_up_on_callers(all, ir_as_call(m, call)->callee);
    }
}

const ModuleUniformity *module_uniformity_of(const Module *m, Arena *arena)
{
    ModuleUniformity *all = arena_zeroed(arena, ModuleUniformity, 1);
    all->m = m;
    all->arena = arena;
    all->memory = memory_facts(m, arena);
    all->graph = calls_build(m, arena);
    all->surroundings = (Surroundings){{.arena = arena}, {.arena = arena}, bitset_make(arena, 0)};
    all->functions = arena_zeroed(arena, Analysed, all->graph.count);
    all->values = ir_map(m, arena);
    all->flow = ir_map(m, arena);
    note_entries(all);

    const CallNode *nodes = all->graph.nodes;
    for (uint32_t i = 0; i < all->graph.count; i++)
        if (ir_is_editable(m, nodes[i].function) && nodes[i].caller_count)
            summarize(all, nodes[i].function);
    for (uint32_t i = all->graph.count; i-- > 0;)
        if (ir_is_editable(m, nodes[i].function))
            follow_flow(all, nodes[i].function);
    return all;
}

Divergence module_uniformity_of_value(const ModuleUniformity *all, Id value, Id at)
{
    Id function = ir_function_of(all->m, value);
    if (!function)
        return UNIFORM_DYNAMICALLY;
    const Uniformity *u = &analysed_of(all, function)->uniformity;
    if (!u->blocks)
        return DIVERGENT;
    bool is_block = ir_op(all->m, at) == OpLabel;
    return uniformity_of_value(u, value,
                               is_block ? cfg_index(u->cfg, at) : cfg_block_of(u->cfg, at));
}

Divergence module_uniformity_of_flow(const ModuleUniformity *all, Id id)
{
    Id function = ir_function_of(all->m, id);
    if (function && !analysed_of(all, function)->uniformity.blocks)
        return DIVERGENT;
    return (Divergence)map_get(&all->flow, id);
}
