/* Runs random reducible graphs before and after they are structured. Each block folds its number,
 * and a value from one of its dominators, into a state that decides where it goes next. */
#include "harness/unit.h"

#include "analysis/cfg.h"
#include "edit/builder.h"
#include "harness/random.h"
#include "ir/ir.h"
#include "jobs/dxil/structure/structurize.h"
#include "validate/validate.h"

enum {
    GRAPHS = 4000,
    RUNS = 6,
    MAX_NODES = 48, /* so that a set of nodes fits a word */
    MAX_EDGES = 5,
    MAX_VISITS = 150,
    LONG_CHAIN = 1500 /* deeper than constructs may nest */
};

typedef struct Node {
    uint32_t edges[MAX_EDGES], edge_count;
    uint32_t source; /* a dominator, or the node itself for none */
    bool is_switch, is_convergent;
    Id label, value;
} Node;

typedef struct Graph {
    Node *nodes;
    uint32_t count;
    Module *m;
    Id function, state, uint;
} Graph;

static uint32_t below(uint64_t *seed, uint32_t bound)
{
    return (uint32_t)(random_bits(seed) % bound);
}

static uint64_t bit(uint32_t node)
{
    return UINT64_C(1) << node;
}

static void add_edge(Node *node, uint32_t to)
{
    if (node->edge_count < MAX_EDGES)
        node->edges[node->edge_count++] = to;
}

/* Forward edges first; edges back to dominators then keep the graph reducible. */
static Graph random_graph(Arena *arena, uint64_t *seed, uint64_t *dominators)
{
    Graph graph = {.count = 2 + below(seed, MAX_NODES - 1)};
    Node *nodes = graph.nodes = arena_zeroed(arena, Node, graph.count);
    uint32_t span = 1 + below(seed, 12), joins = below(seed, 100), loops = below(seed, 50);
    for (uint32_t to = 1; to < graph.count; to++) {
        uint32_t from = to - 1 - below(seed, MIN(to, span));
        add_edge(&nodes[nodes[from].edge_count < 3 ? from : to - 1], to);
    }
    for (uint32_t from = 0; from + 1 < graph.count; from++)
        if (below(seed, 100) < (nodes[from].edge_count ? joins / nodes[from].edge_count : 90))
            add_edge(&nodes[from], from + 1 + below(seed, MIN(graph.count - from - 1, 3 * span)));

    for (uint32_t i = 0; i < graph.count; i++)
        dominators[i] = i ? UINT64_MAX : 0;
    for (uint32_t i = 0; i < graph.count; i++) {
        Node *node = &nodes[i];
        dominators[i] |= bit(i);
        for (uint32_t edge = 0; edge < node->edge_count; edge++)
            dominators[node->edges[edge]] &= dominators[i];
        uint32_t header = below(seed, i + 1);
        while (!(dominators[i] & bit(header)))
            header++;
        if (below(seed, 100) < loops)
            add_edge(node, header);
        for (node->source = below(seed, i + 1); !(dominators[i] & bit(node->source));)
            node->source++;
        node->is_switch = node->edge_count > 2 || below(seed, 10) == 0;
        node->is_convergent = below(seed, 8) == 0;
    }
    return graph;
}

static Id with_constant(Graph *graph, Builder *b, Op op, Id value, uint32_t constant)
{
    Id type = op == OpULessThan ? ir_type_bool(graph->m) : graph->uint;
    return build(b, op, type, WORDS(value, ir_const_uint(graph->m, constant)));
}

static void emit_node(Graph *graph, uint32_t index)
{
    Node *node = &graph->nodes[index];
    Builder b = builder_at_end(graph->m, node->label);
    Id value = with_constant(graph, &b, OpIMul, build_load(&b, graph->state), 0x9E3779B1);
    if (node->source != index)
        value = build(&b, OpIAdd, graph->uint, WORDS(value, graph->nodes[node->source].value));
    node->value = value = with_constant(graph, &b, OpIAdd, value, index * 0x01000193 + 1);
    build_store(&b, graph->state, value);
    if (node->is_convergent) {
        Id scope = ir_const_uint(graph->m, ScopeWorkgroup);
        build(&b, OpControlBarrier, 0, WORDS(scope, scope, ir_const_uint(graph->m, 0)));
    }

    Id targets[MAX_EDGES] = {0};
    for (uint32_t edge = 0; edge < node->edge_count; edge++)
        targets[edge] = graph->nodes[node->edges[edge]].label;
    if (node->is_switch && node->edge_count) {
        uint32_t args[2 + 2 * 7] = {with_constant(graph, &b, OpShiftRightLogical, value, 29),
                                    targets[0]};
        for (uint32_t i = 1; i <= 7; i++) {
            args[2 * i] = i;
            args[2 * i + 1] = targets[i % node->edge_count];
        }
        build(&b, OpSwitch, 0, args, COUNT_OF(args));
    } else if (node->edge_count == 2) {
        Id condition = with_constant(graph, &b, OpULessThan, value, 1u << 31);
        build(&b, OpBranchConditional, 0, WORDS(condition, targets[0], targets[1]));
    } else {
        build(&b, node->edge_count ? OpBranch : OpReturn, 0, targets, node->edge_count);
    }
}

static void emit_graph(Context *context, Graph *graph)
{
    Module *m = graph->m = ir_module_create(context, VERSION(1, 3), 0);
    ir_add_capability(m, CapabilityShader);
    ir_add(m, SECTION_MEMORY_MODEL, OpMemoryModel, 0,
           WORDS(AddressingModelLogical, MemoryModelGLSL450));
    graph->uint = ir_type_int(m, 32, false);
    graph->state =
        ir_add(m, SECTION_GLOBALS, OpVariable, ir_type_pointer(m, StorageClassPrivate, graph->uint),
               WORDS(StorageClassPrivate));
    graph->function = ir_add_function(m, ir_type_function(m, ir_type_void(m), NULL, 0), 0);
    ir_add_entry_point(m, ExecutionModelGLCompute, graph->function, "main", NULL, 0);
    ir_add(m, SECTION_EXECUTION_MODES, OpExecutionMode, 0,
           WORDS(graph->function, ExecutionModeLocalSize, 1, 1, 1));
    Id entry = ir_add_block(m, graph->function, 0);
    for (uint32_t i = 0; i < graph->count; i++)
        graph->nodes[i].label = ir_add_block(m, graph->function, 0);
    ir_add(m, entry, OpBranch, 0, &graph->nodes[0].label, 1);
    for (uint32_t i = 0; i < graph->count; i++)
        emit_node(graph, i);
}

/* The state on returning, or after a fixed number of blocks if the graph runs longer. */
static uint32_t run(const Graph *graph, uint32_t state)
{
    const Module *m = graph->m;
    uint32_t *values = arena_zeroed(m->arena, uint32_t, m->id_count), visits = 0;
    ir_foreach(m, SECTION_GLOBALS, id)
        values[id] = ir_arg(m, id, 0);
    values[graph->state] = state;
    Id id = ir_first(m, ir_entry_block(m, graph->function));
    for (uint32_t steps = 0; visits < MAX_VISITS && ir_op(m, id) != OpReturn; steps++) {
        const Inst *inst = ir_inst(m, id);
        const uint32_t *args = inst->args;
        Id target = 0;
        assert_true(steps < 1000 * MAX_VISITS);
        switch (inst->op) {
        case OpLoad: values[id] = values[args[0]]; break;
        case OpStore:
            values[args[0]] = values[args[1]];
            visits += args[0] == graph->state;
            break;
        case OpIAdd: values[id] = values[args[0]] + values[args[1]]; break;
        case OpIMul: values[id] = values[args[0]] * values[args[1]]; break;
        case OpShiftRightLogical: values[id] = values[args[0]] >> values[args[1]]; break;
        case OpIEqual: values[id] = values[args[0]] == values[args[1]]; break;
        case OpULessThan: values[id] = values[args[0]] < values[args[1]]; break;
        case OpSelect: values[id] = values[args[values[args[0]] ? 1 : 2]]; break;
        case OpBranch: target = args[0]; break;
        case OpBranchConditional: target = args[values[args[0]] ? 1 : 2]; break;
        case OpSwitch:
            target = args[1];
            for (uint32_t i = 2; i < inst->count; i += 2)
                target = args[i] == values[args[0]] ? args[i + 1] : target;
            break;
        default:
            assert_true(inst->op == OpVariable || inst->op == OpControlBarrier ||
                        op_is_merge(inst->op));
        }
        id = target ? ir_first(m, target) : inst->next;
    }
    return values[graph->state];
}

static void structure_and_compare(Context *context, Graph *graph, uint64_t *seed)
{
    uint32_t inputs[RUNS], expected[RUNS];
    emit_graph(context, graph);
    uint32_t size = ir_count_instructions(graph->m, graph->function);
    for (uint32_t i = 0; i < RUNS; i++) {
        inputs[i] = (uint32_t)random_bits(seed);
        expected[i] = run(graph, inputs[i]);
    }
    assert_true(structurize(graph->m, graph->function, &(FlowFacts){0}));
    assert_true(validate_module(graph->m, VALIDATE_RULES));
    assert_true(ir_count_instructions(graph->m, graph->function) <= 5 * size);
    for (uint32_t i = 0; i < RUNS; i++)
        assert_int_equal(run(graph, inputs[i]), expected[i]);
}

/* The nodes that lead back to `header` without leaving what it dominates. */
static uint64_t natural_loop(const Graph *graph, const uint64_t *dominators, uint32_t header)
{
    uint64_t members = 0;
    for (uint64_t before = 1; before != members;) {
        before = members;
        for (uint32_t i = graph->count; i-- > header;)
            for (uint32_t edge = 0; edge < graph->nodes[i].edge_count; edge++)
                if (dominators[i] & bit(header) &&
                    (members | bit(header)) & bit(graph->nodes[i].edges[edge]))
                    members |= bit(i);
    }
    return members;
}

/* In structured code the lanes of one iteration of each enclosing loop reach a block together. So
 * convergence is as early as can be if a block exists once, and in no more loops than it must. */
static void check_convergence(Graph *graph, const uint64_t *dominators)
{
    uint32_t depths[MAX_NODES] = {0}, barriers = 0;
    for (uint32_t header = 0; header < graph->count; header++) {
        uint64_t members = natural_loop(graph, dominators, header);
        for (uint32_t i = 0; i < graph->count; i++)
            depths[i] += (members & bit(i)) != 0;
    }
    Cfg cfg = cfg_of(graph->m, graph->function);
    ir_foreach(graph->m, graph->function, block)
        ir_foreach(graph->m, block, id)
            barriers += ir_op(graph->m, id) == OpControlBarrier;
    for (uint32_t i = 0; i < graph->count; i++) {
        if (!graph->nodes[i].is_convergent)
            continue;
        uint32_t depth = 0;
        for (BlockIndex at = cfg_index(&cfg, graph->nodes[i].label); (at = cfg.blocks[at].loop);)
            depth++;
        assert_int_equal(depth, depths[i]);
        barriers--;
    }
    assert_int_equal(barriers, 0);
}

static void print_diagnostic(void *user, const spk_diagnostic *diagnostic)
{
    (void)user;
    print_error("%s\n", diagnostic->message);
}

static void in_context(void (*body)(Context *, void *))
{
    Context *context = spk_context_create(NULL);
    spk_set_diagnostic_callback(context, print_diagnostic, NULL);
    assert_int_equal(context_try(context, body, NULL), SPK_OK);
    spk_context_destroy(context);
}

static void try_random_graphs(Context *context, void *argument)
{
    (void)argument;
    for (uint64_t number = 0; number < GRAPHS; number++) {
        uint64_t seed = number, dominators[MAX_NODES];
        Graph graph = random_graph(&context->arena, &seed, dominators);
        structure_and_compare(context, &graph, &seed);
        check_convergence(&graph, dominators);
        arena_reset(&context->arena);
    }
}

TEST(random_graphs_run_the_same)
{
    in_context(try_random_graphs);
}

/* Links of three nodes, of which an edge may lead to the next link or to the end. */
static void try_long_chains(Context *context, void *argument)
{
    enum {
        NONE = 9,
        NEXT = 3,
        END = 4
    };
    static const uint32_t links[][3][2] = {
        {{1, END}, {2, END}, {NEXT, END}},    /* exits from an unrolled loop */
        {{1, 2}, {END, NONE}, {NEXT, NONE}},  /* else if */
        {{1, 2}, {2, END}, {NEXT, NONE}},     /* exits from within branches */
        {{1, END}, {0, 2}, {NEXT, NONE}},     /* loops that each may return */
        {{1, NEXT}, {2, NEXT}, {NEXT, END}}}; /* conditions that short-circuit */
    uint64_t seed = 0;
    (void)argument;
    for (size_t kind = 0; kind < COUNT_OF(links); kind++) {
        Graph graph = {.count = 3 * LONG_CHAIN + 2};
        graph.nodes = arena_zeroed(&context->arena, Node, graph.count);
        for (uint32_t i = 0; i < 3 * LONG_CHAIN; i++)
            for (const uint32_t *to = links[kind][i % 3];
                 to != links[kind][i % 3] + 2 && *to != NONE; to++)
                add_edge(&graph.nodes[i], *to == END ? graph.count - 1 : i - i % 3 + *to);
        add_edge(&graph.nodes[graph.count - 2], graph.count - 1);
        structure_and_compare(context, &graph, &seed);
        arena_reset(&context->arena);
    }
}

TEST(long_chains_stay_within_the_limit_on_nesting)
{
    in_context(try_long_chains);
}

static void try_irreducible_graph(Context *context, void *argument)
{
    Node nodes[] = {{.edges = {1, 2}, .edge_count = 2},
                    {.edges = {2}, .edge_count = 1},
                    {.edges = {1}, .edge_count = 1}};
    Graph graph = {.nodes = nodes, .count = COUNT_OF(nodes)};
    (void)argument;
    emit_graph(context, &graph);
    assert_false(structurize(graph.m, graph.function, &(FlowFacts){0}));
}

TEST(a_loop_with_two_ways_in_is_refused)
{
    in_context(try_irreducible_graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_graphs_run_the_same),
        cmocka_unit_test(long_chains_stay_within_the_limit_on_nesting),
        cmocka_unit_test(a_loop_with_two_ways_in_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
