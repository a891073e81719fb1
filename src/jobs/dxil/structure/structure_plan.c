#include "jobs/dxil/structure/structure_plan.h"

#include "base/vec.h"

enum {
    /* The most instructions on a path out of a loop that still stands inside it. */
    MAX_EXIT_WEIGHT = 64,
    /* How deep a chain of branches may nest before it gets a shell. */
    MAX_CHAIN_DEPTH = 64
};

/* What is needed only while planning. */
typedef struct NodeFacts {
    uint32_t found_loop; /* the outermost loop around it that is known so far, or a step to it */
    uint32_t entry_count, exit_count; /* edges that are not back edges; edges out of a loop */
    bool has_loop;                    /* among all that it dominates */
    uint32_t last_exit, last_merge, previous_follower;
    uint32_t chain_depth;
} NodeFacts;

typedef struct Planner {
    StructurePlan *plan;
    FlowNode *nodes;
    NodeFacts *facts;
    Arena *arena;
} Planner;

static uint32_t outermost_found_loop(NodeFacts *facts, uint32_t node)
{
    uint32_t root = node;
    while (facts[root].found_loop)
        root = facts[root].found_loop;
    while (node != root) {
        uint32_t next = facts[node].found_loop;
        facts[node].found_loop = root;
        node = next;
    }
    return root;
}

/* Walks back from the back edges of `header`, over inner loops in one step each. */
static bool collect_loop(Planner *planner, uint32_t header, WordVec *work)
{
    FlowNode *nodes = planner->nodes;
    for (uint32_t i = 0; i < nodes[header].predecessor_count; i++) {
        if (nodes[header].predecessors[i] >= header)
            vec_push(planner->arena, work, nodes[header].predecessors[i]);
        else
            planner->facts[header].entry_count++;
    }
    if (!work->count)
        return true;
    nodes[header].is_header = true;
    nodes[header].natural_loop = header;
    nodes[header].latch = work->count == 1 ? work->data[0] : 0;
    while (work->count) {
        uint32_t member = outermost_found_loop(planner->facts, vec_pop(work));
        if (member < header)
            return false; /* a second way into the loop */
        if (member == header)
            continue;
        planner->facts[member].found_loop = header;
        *(nodes[member].is_header ? &nodes[member].outer_loop : &nodes[member].natural_loop) =
            header;
        words_append(planner->arena, work, nodes[member].predecessors,
                     nodes[member].predecessor_count);
    }
    return true;
}

/* The loop that the node's whole region stands in. */
static uint32_t home_loop(const FlowNode *node)
{
    return node->is_header ? node->outer_loop : node->natural_loop;
}

static bool find_loops(Planner *planner)
{
    FlowNode *nodes = planner->nodes;
    WordVec work = {0};
    for (uint32_t index = planner->plan->node_count; index; index--)
        if (!collect_loop(planner, index, &work))
            return false;
    for (uint32_t index = planner->plan->node_count; index; index--) {
        const FlowNode *node = &nodes[index];
        for (uint32_t i = 0; i < node->successor_count; i++)
            if (node->successors[i] != node->natural_loop &&
                home_loop(&nodes[node->successors[i]]) != node->natural_loop)
                planner->facts[node->natural_loop].exit_count++;
        nodes[node->dominator].weight += node->weight;
        nodes[node->dominator].is_convergent |= node->is_convergent;
        planner->facts[index].has_loop |= node->is_header;
        planner->facts[node->dominator].has_loop |= planner->facts[index].has_loop;
    }
    return true;
}

/* The outermost loop that holds the node's dominator but not the node. */
static uint32_t loop_left_for(const FlowNode *nodes, uint32_t index)
{
    uint32_t home = home_loop(&nodes[index]), left = 0;
    for (uint32_t loop = nodes[nodes[index].dominator].natural_loop; loop != home;
         loop = nodes[loop].outer_loop)
        left = loop;
    return left;
}

/* Short code before a `break` stays in the loop, which saves a guard after it. Code that can tell
 * which lanes run with it waits until they have all left, as it does in Direct3D: where the source
 * had a wave operation before a `break`, DXC keeps it in the natural loop with a false edge. */
static bool exit_stays_in_loop(const Planner *planner, uint32_t index)
{
    const FlowNode *node = &planner->nodes[index];
    const NodeFacts *facts = &planner->facts[index];
    return facts->entry_count == 1 && !facts->has_loop && !node->is_convergent &&
           node->weight <= MAX_EXIT_WEIGHT &&
           planner->facts[planner->nodes[node->dominator].natural_loop].exit_count > 1;
}

static bool can_be_continue_target(const Planner *planner, uint32_t header)
{
    uint32_t index = planner->nodes[header].latch;
    const FlowNode *latch = &planner->nodes[index];
    if (!index || index == header || latch->is_switch || latch->natural_loop != header)
        return false;
    /* Drivers leave a switch by a break more cheaply than by a continue. */
    if (planner->nodes[latch->dominator].is_switch)
        return false;
    for (uint32_t i = 0; i < latch->successor_count; i++)
        if (latch->successors[i] > index && exit_stays_in_loop(planner, latch->successors[i]))
            return false;
    return true;
}

static void choose_followers(Planner *planner)
{
    FlowNode *nodes = planner->nodes;
    for (uint32_t index = 2; index <= planner->plan->node_count; index++) {
        if (nodes[index].is_header && !can_be_continue_target(planner, index))
            nodes[index].latch = 0;
        if (nodes[nodes[index].natural_loop].latch == index)
            continue;
        uint32_t left = loop_left_for(nodes, index), *list = NULL;
        if (left && !exit_stays_in_loop(planner, index))
            list = &planner->facts[left].last_exit;
        else if (planner->facts[index].entry_count > 1)
            list = &planner->facts[nodes[index].dominator].last_merge;
        if (list) {
            planner->facts[index].previous_follower = *list;
            *list = index;
        }
    }
}

static uint32_t add_join(Planner *planner, Join join)
{
    uint32_t index = ++planner->plan->join_count;
    planner->plan->joins[index] = join;
    if (join.node)
        planner->nodes[join.node].join = index;
    return index;
}

/* The last follower goes on where its owner would, and so carries on its chain. */
static Sequence add_sequence(Planner *planner, uint32_t last_follower, uint32_t chain_depth)
{
    Sequence sequence;
    sequence.first = sequence.last =
        add_join(planner, (Join){.node = last_follower, .is_last = true});
    planner->facts[last_follower].chain_depth = chain_depth + 1;
    for (uint32_t node = last_follower; (node = planner->facts[node].previous_follower);)
        sequence.first = add_join(planner, (Join){.node = node});
    return sequence;
}

static void add_joins(Planner *planner)
{
    /* The function's own chain ends in returns, which need no shell. */
    planner->facts[1].chain_depth = MAX_CHAIN_DEPTH + 1;
    for (uint32_t index = 1; index <= planner->plan->node_count; index++) {
        FlowNode *node = &planner->nodes[index];
        const NodeFacts *facts = &planner->facts[index];
        uint32_t depth = facts->chain_depth;
        if (depth == MAX_CHAIN_DEPTH)
            node->shell.first = node->shell.last =
                add_join(planner, (Join){.is_wrapped = true, .is_shell = true});
        if (node->is_header) {
            node->exits = add_sequence(planner, facts->last_exit, depth);
            node->continue_join =
                add_join(planner, (Join){.node = node->latch, .is_continue = true});
            depth = 0;
        }
        if (facts->last_merge || node->is_switch) {
            node->merges = add_sequence(planner, facts->last_merge, depth);
            depth = 0;
        }
        for (uint32_t i = 0; i < node->successor_count; i++) {
            uint32_t successor = node->successors[i];
            const FlowNode *arm = &planner->nodes[successor];
            if (arm->dominator == index && !arm->join)
                planner->facts[successor].chain_depth = depth + 1;
        }
    }
}

/* Returns the reach of the construct that the sequence follows. */
static Reach enter_sequence(StructurePlan *plan, Sequence sequence, Reach reach)
{
    for (uint32_t join = sequence.last; join && join <= sequence.first; join++) {
        plan->joins[join].reach = reach;
        reach.next = join;
        if (plan->joins[join].is_wrapped)
            reach.switch_end = join;
    }
    return reach;
}

static void assign_reach(StructurePlan *plan)
{
    for (uint32_t index = 1; index <= plan->node_count; index++) {
        FlowNode *node = &plan->nodes[index];
        node->outer =
            node->join ? plan->joins[node->join].reach : plan->nodes[node->dominator].inner;
        Reach reach = enter_sequence(plan, node->shell, node->outer);
        if (node->is_header) {
            enter_sequence(plan, node->exits, reach);
            plan->joins[node->continue_join].reach = (Reach){.loop = index};
            reach = (Reach){.next = node->continue_join, .loop = index};
        }
        node->inner = enter_sequence(plan, node->merges, reach);
        if (node->is_switch)
            node->inner.switch_end = node->merges.first;
    }
}

uint32_t structure_target(const StructurePlan *plan, uint32_t from, uint32_t to)
{
    const FlowNode *node = &plan->nodes[to];
    if (to > from)
        return node->join;
    return node->latch ? 0 : node->continue_join;
}

/* Wraps a construct's last join if that lets a jump break to it past other joins. */
static void choose_wrappers(StructurePlan *plan)
{
    for (uint32_t index = 1; index <= plan->node_count; index++) {
        const FlowNode *node = &plan->nodes[index];
        for (uint32_t i = 0; i < node->successor_count; i++) {
            uint32_t target = structure_target(plan, index, node->successors[i]);
            Join *join = &plan->joins[target];
            if (join->is_last && target != node->inner.next &&
                join->reach.loop == node->inner.loop &&
                join->reach.switch_end == node->inner.switch_end)
                join->is_wrapped = true;
        }
    }
}

/* Running off the end is preferred to a break that goes to the same place, since it gives the
 * branches on the way a merge block that is reached. */
Hop structure_hop(const StructurePlan *plan, Reach from, uint32_t target)
{
    const FlowNode *loop = &plan->nodes[from.loop];
    if (loop->exits.first >= target)
        return (Hop){loop->exits.first, true};
    if (loop->continue_join == target)
        return (Hop){target, from.next != target};
    if (from.switch_end >= target)
        return (Hop){from.switch_end,
                     from.next != from.switch_end || plan->joins[from.switch_end].is_shell};
    return (Hop){from.next, false};
}

static uint32_t first_unrouted_join(Join *joins, uint32_t join)
{
    uint32_t root = join;
    while (joins[root].skip)
        root = joins[root].skip;
    while (join != root) {
        uint32_t next = joins[join].skip;
        joins[join].skip = root;
        join = next;
    }
    return root;
}

static void route_jump(StructurePlan *plan, Reach from, uint32_t target)
{
    uint32_t at = structure_hop(plan, from, target).join;
    while ((at = first_unrouted_join(plan->joins, at)) != target) {
        Join *join = &plan->joins[at];
        Hop hop = structure_hop(plan, join->reach, target);
        if (!join->onward.join)
            join->onward = hop;
        if (plan->joins[join->onward.join].is_continue)
            join->also_breaks |= hop.join != join->onward.join;
        else
            join->skip = hop.join;
        plan->has_guards |= join->node || join->also_breaks;
        at = hop.join;
    }
}

/* Nearer targets go first, so that no join sends a jump beyond its target. */
static void route_jumps(StructurePlan *plan)
{
    for (uint32_t target = plan->join_count; target; target--) {
        const Join *join = &plan->joins[target];
        uint32_t to = join->node || !join->is_continue ? join->node : join->reach.loop;
        for (uint32_t i = 0; i < plan->nodes[to].predecessor_count; i++) {
            uint32_t from = plan->nodes[to].predecessors[i];
            if (structure_target(plan, from, to) == target)
                route_jump(plan, plan->nodes[from].inner, target);
        }
    }
}

static bool runs_off_end(const StructurePlan *plan, uint32_t index)
{
    const FlowNode *node = &plan->nodes[index];
    uint32_t last = node->shell.last  ? node->shell.last
                    : node->is_header ? node->exits.last
                                      : node->merges.last;
    if (last) {
        const Join *join = &plan->joins[last];
        return plan->nodes[join->node].runs_off_end ||
               (join->onward.join && !join->onward.is_break);
    }
    for (uint32_t i = 0; i < node->successor_count; i++) {
        uint32_t target = structure_target(plan, index, node->successors[i]);
        if (target ? !structure_hop(plan, node->inner, target).is_break
                   : plan->nodes[node->successors[i]].runs_off_end)
            return true;
    }
    return false;
}

bool structure_plan(StructurePlan *plan, Arena *arena)
{
    size_t size = (size_t)plan->node_count + 1;
    Planner planner = {plan, plan->nodes, arena_zeroed(arena, NodeFacts, size), arena};
    if (!find_loops(&planner))
        return false;
    choose_followers(&planner);

    /* A node follows at most one join, and opens at most four that have no follower. */
    plan->joins = arena_array(arena, Join, 5 * size);
    plan->joins[0] = (Join){0};
    add_joins(&planner);
    assign_reach(plan);
    choose_wrappers(plan);
    assign_reach(plan);
    route_jumps(plan);
    for (uint32_t index = plan->node_count; index; index--)
        plan->nodes[index].runs_off_end = runs_off_end(plan, index);
    return true;
}
