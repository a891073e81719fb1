/* The fewest lanes that separate the cells from what is needed are a minimum cut of the terms'
 * graph, and of those the one nearest to the uses moves the most work:
 *
 *     a + b, a - b          two lanes either way, so both move
 *     a + b, a - b, a * 3   that would be three, so a and b are passed as before
 *
 * Lanes that are left over in the last vectors then go to whatever saves most. */
#include "jobs/pipeline/cut.h"

#include "analysis/cost.h"

enum {
    UNLIMITED = 1 << 24,
    MOST_CANDIDATES = 24, /* that are tried for one spare lane */
    MOST_SPARE_LANES = 9
};

uint32_t cut_class(const Term *term)
{
    return term->variation <= VARIES_STEADILY ? SLOT_FLAT : term->flags;
}

static bool can_pass(const CutProblem *p, const Term *term)
{
    const Module *m = p->terms->stage->m;
    if (term->kind != TERM_OPERATION)
        return term->kind == TERM_CELL;
    if (ir_op(m, term->origin.value) == OpBitcast) /* not all bits may survive as a float */
        return false;
    uint32_t op = ir_op(m, term->type);
    return (op == OpTypeFloat || (op == OpTypeInt && (cut_class(term) & SLOT_FLAT ||
                                                      !boundary_is_rasterized(p->boundary)))) &&
           ir_op(m, ir_type_of(m, term->origin.value)) != OpTypeMatrix;
}

/* What a choice comes to */

typedef struct Outcome {
    Tally tally;
    uint32_t locations;
    uint64_t cost;
} Outcome;

static void count_lane(const CutProblem *p, const Term *term, Tally *tally)
{
    const Cell *cell = &boundary_side(p->boundary, INPUTS)->cells.data[term->cell];
    if (term->kind == TERM_CELL)
        ++*tally_lanes(tally, cell_class(p->boundary, cell), p->is_steady[term->cell]);
    else
        ++*tally_lanes(tally, cut_class(term), false);
}

static uint32_t cost_of_lane(const Term *term)
{
    return cost_of_passing(term->variation == VARIES_SMOOTHLY);
}

/* Also finds the terms that the later stage then computes or reads. */
static Outcome weigh(const CutProblem *p, const bool *passes, bool *is_live)
{
    Outcome outcome = {.tally = p->others};
    uint32_t count = p->terms->terms.count;
    for (TermId id = 0; id < count; id++)
        is_live[id] = bitset_has(&p->needed, id);
    for (TermId id = count; --id;) {
        const Term *term = term_at(p->terms, id);
        if (!is_live[id])
            continue;
        if (passes[id] || term->kind == TERM_CELL) {
            count_lane(p, term, &outcome.tally);
            outcome.cost += cost_of_lane(term);
            continue;
        }
        outcome.cost += term->cost;
        for (uint32_t i = 0; i < term->operand_count; i++)
            is_live[term->operands[i]] = true;
    }
    outcome.locations = tally_locations(&outcome.tally);
    return outcome;
}

/* The minimum cut, by augmenting paths. A term is two nodes with an edge of one lane between them,
 * and the flow runs from the uses to the cells. */

typedef struct Edge {
    uint32_t to, room;
    uint32_t next; /* from the same node; zero for none. The edge back is at this one's index ^ 1 */
} Edge;

typedef struct Network {
    Arena *arena;
    VEC(Edge) edges;
    uint32_t node_count;
    uint32_t *firsts, *queue;
    uint32_t *arrivals; /* the edge by which the last search came to each node, or zero */
} Network;

enum {
    USES, /* the two nodes of term zero */
    CELLS
};

static uint32_t near_end(TermId id)
{
    return 2 * id;
}

static uint32_t far_end(TermId id)
{
    return 2 * id + 1;
}

static void connect_nodes(Network *n, uint32_t from, uint32_t to, uint32_t room)
{
    vec_push(n->arena, &n->edges, (Edge){to, room, n->firsts[from]});
    n->firsts[from] = n->edges.count - 1;
    vec_push(n->arena, &n->edges, (Edge){from, 0, n->firsts[to]});
    n->firsts[to] = n->edges.count - 1;
}

static bool augment(Network *n)
{
    Edge *edges = n->edges.data;
    memset(n->arrivals, 0, n->node_count * sizeof *n->arrivals);
    n->queue[0] = USES;
    for (uint32_t done = 0, count = 1; done < count && !n->arrivals[CELLS]; done++) {
        for (uint32_t e = n->firsts[n->queue[done]]; e; e = edges[e].next) {
            if (edges[e].room && edges[e].to != USES && !n->arrivals[edges[e].to]) {
                n->arrivals[edges[e].to] = e;
                n->queue[count++] = edges[e].to;
            }
        }
    }
    for (uint32_t e = n->arrivals[CELLS]; e; e = n->arrivals[edges[e ^ 1].to]) {
        edges[e].room--;
        edges[e ^ 1].room++;
    }
    return n->arrivals[CELLS] != 0;
}

static void find_minimum_cut(const CutProblem *p, const bool *is_live, bool *passes)
{
    Arena *arena = p->boundary->arena;
    uint32_t count = p->terms->terms.count, nodes = 2 * count;
    Network n = {arena, .node_count = nodes};
    n.firsts = arena_zeroed(arena, uint32_t, nodes);
    n.queue = arena_array(arena, uint32_t, nodes);
    n.arrivals = arena_array(arena, uint32_t, nodes);
    vec_push(arena, &n.edges, (Edge){0});
    vec_push(arena, &n.edges, (Edge){0});
    for (TermId id = 1; id < count; id++) {
        const Term *term = term_at(p->terms, id);
        if (!is_live[id] || term->variation == VARIES_NEVER)
            continue;
        if (bitset_has(&p->needed, id))
            connect_nodes(&n, USES, near_end(id), UNLIMITED);
        connect_nodes(&n, near_end(id), far_end(id), can_pass(p, term) ? 1 : UNLIMITED);
        if (term->kind == TERM_CELL)
            connect_nodes(&n, far_end(id), CELLS, UNLIMITED);
        for (uint32_t i = 0; i < term->operand_count; i++)
            if (term_at(p->terms, term->operands[i])->variation != VARIES_NEVER)
                connect_nodes(&n, far_end(id), near_end(term->operands[i]), UNLIMITED);
    }
    while (augment(&n))
        continue;
    for (TermId id = 1; id < count; id++)
        passes[id] = n.arrivals[near_end(id)] && !n.arrivals[far_end(id)] &&
                     term_at(p->terms, id)->kind == TERM_OPERATION;
}

/* Spare lanes */

/* Devices have a unit of their own for uniform integers. `steering` is found on first need. */
static bool gains_as_an_input(const CutProblem *p, const Term *term, BitSet *steering)
{
    Stage *stage = p->terms->stage;
    if (term->variation != VARIES_NEVER)
        return true;
    if (!p->may_pass_uniforms || ir_op(stage->m, term->type) != OpTypeFloat)
        return false;
    if (!steering->words.arena)
        *steering = stage_find_steering(stage);
    return !bitset_has(steering, term->origin.value);
}

/* The dearest operations that have room, dearest first. Returns how many. */
static uint32_t find_candidates(const CutProblem *p, const Outcome *now, const bool *passes,
                                const bool *is_live, BitSet *steering, TermId *candidates)
{
    int8_t has_room[TALLY_CLASSES] = {0}; /* zero until it is asked */
    uint32_t count = 0;
    for (TermId id = 1; id < p->terms->terms.count; id++) {
        const Term *term = term_at(p->terms, id);
        if (!is_live[id] || passes[id] || term->whole_cost <= cost_of_lane(term) ||
            !can_pass(p, term))
            continue;
        if (!has_room[cut_class(term)]) {
            Tally more = now->tally;
            count_lane(p, term, &more);
            has_room[cut_class(term)] = tally_locations(&more) <= now->locations ? 1 : -1;
        }
        if (has_room[cut_class(term)] < 0 || !gains_as_an_input(p, term, steering))
            continue;
        uint32_t place = count;
        for (; place && term_at(p->terms, candidates[place - 1])->whole_cost < term->whole_cost;
             place--)
            candidates[place] = candidates[place - 1];
        candidates[place] = id;
        count = MIN(count + 1, (uint32_t)MOST_CANDIDATES);
    }
    return count;
}

static bool fill_a_spare_lane(const CutProblem *p, bool *passes, bool *is_live, BitSet *steering)
{
    Outcome now = weigh(p, passes, is_live);
    TermId candidates[MOST_CANDIDATES + 1], best = 0;
    uint32_t count = find_candidates(p, &now, passes, is_live, steering, candidates);
    for (uint32_t i = 0; i < count; i++) {
        passes[candidates[i]] = true;
        Outcome outcome = weigh(p, passes, is_live);
        passes[candidates[i]] = false;
        if (outcome.cost < now.cost && outcome.locations <= now.locations) {
            now.cost = outcome.cost;
            best = candidates[i];
        }
    }
    passes[best] = best != 0;
    return best != 0;
}

WordVec cut_choose(const CutProblem *p)
{
    Arena *arena = p->boundary->arena;
    uint32_t count = p->terms->terms.count;
    bool *passes = arena_zeroed(arena, bool, count), *is_live = arena_array(arena, bool, count);
    Outcome before = weigh(p, passes, is_live);
    find_minimum_cut(p, is_live, passes);
    Outcome after = weigh(p, passes, is_live);
    if (after.cost >= before.cost || after.locations > before.locations)
        memset(passes, 0, count * sizeof *passes);

    /* Only fragments are sure to be many more than vertices. */
    uint32_t spare = boundary_is_rasterized(p->boundary) ? MOST_SPARE_LANES : 0;
    BitSet steering = {0};
    while (spare && fill_a_spare_lane(p, passes, is_live, &steering))
        spare--;
    weigh(p, passes, is_live);
    WordVec chosen = {0};
    for (TermId id = 1; id < count; id++)
        if (passes[id] && is_live[id])
            vec_push(arena, &chosen, id);
    return chosen;
}
