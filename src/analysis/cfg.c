#include "analysis/cfg.h"

/* A block as it stands in the function, before ordering. Edges hold positions in the layout. */
typedef struct Node {
    Id label;
    uint32_t first_edge, edge_count;
    uint32_t merge, continue_target;
    uint32_t step;   /* of the depth-first search; zero until it arrives */
    uint32_t parent; /* in that search; before it, the last node that listed this as a target */
    BlockIndex index;
} Node;

typedef struct Graph {
    Node *nodes; /* from 1 */
    uint32_t count;
    WordVec edges;
} Graph;

static void add_edge(Graph *g, uint32_t from, uint32_t to)
{
    if (!to || g->nodes[to].parent == from)
        return;
    g->nodes[to].parent = from;
    g->edges.data[g->edges.count++] = to;
    g->nodes[from].edge_count++;
}

/* In a large function each step along the list of blocks waits for memory, so it is walked once. */
static Graph collect_graph(const Module *m, Id function, Arena *arena)
{
    IdVec labels = {0};
    ir_skim_blocks(m, function, label) {
        vec_push(arena, &labels, label);
        ir_children(m, label)->index = labels.count;
    }
    Graph g = {arena_zeroed(arena, Node, labels.count + 1), labels.count, {0}};
    vec_reserve(arena, &g.edges, 2 * (size_t)g.count);

    for (uint32_t position = 1; position <= g.count; position++) {
        Node *node = &g.nodes[position];
        node->label = labels.data[position - 1];
        node->first_edge = g.edges.count;
        ir_fetch_ahead(m, node->label);
        const Inst *terminator = ir_inst(m, ir_terminator(m, node->label));
        const Inst *merge = ir_inst(m, terminator->prev);
        vec_reserve(arena, &g.edges, terminator->count + 2u);
        if (op_is_merge(merge->op))
            node->merge = ir_children(m, as_any_merge(merge)->merge)->index;
        if (merge->op == OpLoopMerge)
            node->continue_target = ir_children(m, as_loop_merge(merge)->continue_target)->index;
        ir_foreach_target(terminator, target)
            add_edge(&g, position, ir_children(m, *target)->index);
    }
    return g;
}

/* What is searched first ends up last: the merge, the continue target, then the edges backwards. */
static uint32_t next_unvisited(Graph *g, Node *node, bool follow_merges)
{
    assert(g->edges.data);
    while (node->step < node->edge_count + 3) {
        uint32_t step = node->step++;
        uint32_t next = step > 2 ? g->edges.data[node->first_edge + node->edge_count + 2 - step]
                        : !follow_merges ? 0
                        : step == 1      ? node->merge
                                         : node->continue_target;
        if (next && !g->nodes[next].step)
            return next;
    }
    return 0;
}

/* Numbers the nodes, and returns how many the search reached. */
static uint32_t order_nodes(Graph *g, bool follow_merges)
{
    for (uint32_t i = 1; i <= g->count; i++)
        g->nodes[i].step = 0;
    uint32_t finished = 0;
    g->nodes[1].step = 1;
    g->nodes[1].parent = 0;
    for (uint32_t at = 1; at;) {
        uint32_t next = next_unvisited(g, &g->nodes[at], follow_merges);
        if (next) {
            g->nodes[next].step = 1;
            g->nodes[next].parent = at;
            at = next;
        } else {
            g->nodes[at].index = finished++;
            at = g->nodes[at].parent;
        }
    }
    for (uint32_t i = 1, rest = finished; i <= g->count; i++)
        g->nodes[i].index = g->nodes[i].step ? finished - g->nodes[i].index : ++rest;
    return finished;
}

/* Labels start out numbered by position, which is mostly their place in the order too. */
static void fill_blocks(Cfg *cfg, const Graph *g, bool renumbers_all)
{
    memset(cfg->blocks, 0, (cfg->count + 1) * sizeof *cfg->blocks);
    for (uint32_t i = 1; i <= g->count; i++) {
        const Node *node = &g->nodes[i];
        CfgBlock *block = &cfg->blocks[node->index];
        if (node->index != i || renumbers_all)
            ir_children(cfg->m, node->label)->index = node->index;
        block->label = node->label;
        block->first_succ = node->first_edge;
        block->succ_count = node->edge_count;
        block->merge = g->nodes[node->merge].index;
        block->continue_target = g->nodes[node->continue_target].index;
    }
    for (uint32_t i = 0; i < g->edges.count; i++) {
        cfg->succs[i] = g->nodes[g->edges.data[i]].index;
        cfg->blocks[cfg->succs[i]].pred_count++;
    }
    for (uint32_t b = 1, total = 0; b <= cfg->count; b++) {
        cfg->blocks[b].first_pred = total;
        total += cfg->blocks[b].pred_count;
        cfg->blocks[b].pred_count = 0;
    }
    for (BlockIndex b = 1; b <= cfg->count; b++) {
        cfg_foreach_succ(cfg, b, succ) {
            CfgBlock *target = &cfg->blocks[succ];
            cfg->preds[target->first_pred + target->pred_count++] = b;
            cfg->has_back_edges |= succ <= b;
        }
    }
}

/* Of `found` and one more predecessor of `block`. The blocks on the way are marked in `dom_size`,
 * which is not in use yet, so that very many predecessors do not each climb the same path. */
static BlockIndex common_dominator(CfgBlock *blocks, BlockIndex block, BlockIndex found,
                                   BlockIndex pred)
{
    while (found != pred && blocks[pred].dom_size != block) {
        if (found > pred) {
            found = blocks[found].idom;
        } else {
            blocks[pred].dom_size = block;
            pred = blocks[pred].idom;
        }
    }
    return found;
}

/* One round of Cooper, Harvey and Kennedy's iteration. Returns whether anything changed. */
static bool refine_dominators(Cfg *cfg, bool use_back_edges)
{
    for (BlockIndex b = CFG_ENTRY; use_back_edges && b <= cfg->ordered_count; b++)
        cfg->blocks[b].dom_size = 0;
    bool changed = false;
    for (BlockIndex b = CFG_ENTRY + 1; b <= cfg->ordered_count; b++) {
        CfgBlock *block = &cfg->blocks[b];
        BlockIndex idom = 0;
        for (uint32_t i = block->pred_count; i-- > 0;) {
            BlockIndex pred = cfg->preds[block->first_pred + i];
            if ((pred < b || use_back_edges) && (pred == CFG_ENTRY || cfg->blocks[pred].idom))
                idom = idom ? common_dominator(cfg->blocks, b, idom, pred) : pred;
        }
        if (idom < b && idom != block->idom) {
            block->idom = idom;
            changed = true;
        }
    }
    return changed;
}

static void number_dominator_tree(Cfg *cfg, Arena *arena)
{
    CfgBlock *blocks = cfg->blocks;
    for (BlockIndex b = 1; b <= cfg->ordered_count; b++)
        blocks[b].dom_size = b == CFG_ENTRY || blocks[b].idom;
    for (BlockIndex b = cfg->ordered_count; b > CFG_ENTRY; b--)
        if (blocks[b].idom)
            blocks[blocks[b].idom].dom_size += blocks[b].dom_size;

    uint32_t *next_free = arena_array(arena, uint32_t, cfg->ordered_count + 1);
    blocks[CFG_ENTRY].dom_first = 1;
    next_free[CFG_ENTRY] = 2;
    for (BlockIndex b = CFG_ENTRY + 1; b <= cfg->ordered_count; b++) {
        if (!blocks[b].idom)
            continue;
        blocks[b].dom_first = next_free[blocks[b].idom];
        next_free[blocks[b].idom] += blocks[b].dom_size;
        next_free[b] = blocks[b].dom_first + 1;
    }
}

/* Whether each back edge from a reachable block goes to a block that dominates it. If so the first
 * round, which ignores back edges, was exact. */
static bool is_reducible(const Cfg *cfg)
{
    for (BlockIndex b = 1; cfg->has_back_edges && b <= cfg->ordered_count; b++)
        if (cfg_is_reachable(cfg, b))
            cfg_foreach_succ(cfg, b, succ)
                if (succ <= b && !cfg_dominates(cfg, succ, b))
                    return false;
    return true;
}

static void nest_constructs(Cfg *cfg)
{
    CfgBlock *blocks = cfg->blocks;
    BlockIndex open = 0;
    for (BlockIndex b = 1; b <= cfg->ordered_count; b++) {
        while (open && blocks[open].merge <= b)
            open = blocks[open].header;
        blocks[b].header = open;
        blocks[b].loop = blocks[open].continue_target ? open : blocks[open].loop;
        blocks[b].depth = open ? blocks[open].depth + 1 : 0;
        if (blocks[b].merge) {
            blocks[blocks[b].merge].merge_of = b;
            open = b;
        }
        if (blocks[b].continue_target)
            blocks[blocks[b].continue_target].continue_of = b;
    }
}

/* The room of a function's CFG serves again for its next one. */
typedef struct KeptCfg {
    Cfg cfg;
    uint32_t block_room, edge_room;
} KeptCfg;

static Cfg *make_room(const Module *m, KeptCfg *kept, Id function, uint32_t blocks, uint32_t edges)
{
    Cfg *cfg = &kept->cfg;
    if (blocks >= kept->block_room) {
        kept->block_room = blocks + 1 + kept->block_room / 2;
        cfg->blocks = arena_array(m->arena, CfgBlock, kept->block_room);
    }
    if (edges > kept->edge_room) {
        kept->edge_room = edges + kept->edge_room / 2;
        cfg->succs = arena_array(m->arena, BlockIndex, kept->edge_room);
        cfg->preds = arena_array(m->arena, BlockIndex, kept->edge_room);
    }
    *cfg = (Cfg){m, function, cfg->blocks, blocks, blocks, cfg->succs, cfg->preds, false};
    return cfg;
}

/* Most small shaders have just this. */
static void build_for_one_block(const Module *m, Id function, KeptCfg *kept)
{
    Id label = ir_entry_block(m, function);
    Cfg *cfg = make_room(m, kept, function, 1, 0);
    cfg->blocks[0] = (CfgBlock){0};
    cfg->blocks[CFG_ENTRY] = (CfgBlock){.label = label, .dom_first = 1, .dom_size = 1};
    ir_children(m, label)->index = CFG_ENTRY;
}

static void build(const Module *m, Id function, KeptCfg *kept)
{
    const Inst *first_exit = ir_inst(m, ir_terminator(m, ir_entry_block(m, function)));
    if (ir_has_one_block(m, function) && !op_is_branch(first_exit->op)) {
        build_for_one_block(m, function, kept);
        return;
    }
    Arena *scratch = &m->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    Graph g = collect_graph(m, function, scratch);
    Cfg *cfg = make_room(m, kept, function, g.count, g.edges.count);
    cfg->ordered_count = order_nodes(&g, true);
    fill_blocks(cfg, &g, false);
    refine_dominators(cfg, false);
    number_dominator_tree(cfg, scratch);
    if (!is_reducible(cfg)) {
        /* The graph is not structured, so its merge instructions may have spoilt the order. */
        cfg->ordered_count = order_nodes(&g, false);
        fill_blocks(cfg, &g, true);
        while (refine_dominators(cfg, true))
            continue;
        number_dominator_tree(cfg, scratch);
    }
    nest_constructs(cfg);
    arena_release(scratch, mark);
}

#ifdef SPVKIT_DEBUG_CHECKS
static void check_against_fresh(const Module *m, Id function, KeptCfg *kept)
{
    Arena *scratch = &m->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    const Cfg *cfg = &kept->cfg;
    uint32_t count = cfg->count, edges = kept->edge_room;
    KeptCfg fresh = {.cfg = {.blocks = arena_array(scratch, CfgBlock, count + 1),
                             .succs = arena_array(scratch, BlockIndex, edges),
                             .preds = arena_array(scratch, BlockIndex, edges)},
                     count + 1,
                     edges};
    build(m, function, &fresh);
    assert(fresh.cfg.count == count);
    for (BlockIndex b = 1; b <= count; b++) {
        CfgBlock block = fresh.cfg.blocks[b];
        uint32_t at = cfg->blocks[b].first_succ;
        cfg_foreach_succ(&fresh.cfg, b, succ)
            assert(succ == cfg->succs[at++]);
        block.first_succ = cfg->blocks[b].first_succ;
        assert(memcmp(&block, &cfg->blocks[b], sizeof block) == 0);
    }
    arena_release(scratch, mark);
}
#endif

Cfg cfg_of(const Module *m, Id function)
{
    Children *children = ir_children(m, function);
    if (!children->cfg) {
        Module *owner = (Module *)m; /* keeping an answer changes nothing that the module says */
        KeptCfg *added = arena_zeroed(m->arena, KeptCfg, 1);
        vec_push(m->arena, &owner->cfgs, added);
        children->cfg = owner->cfgs.count & INT32_MAX;
    }
    KeptCfg *kept = m->cfgs.data[children->cfg - 1];
    if (!children->cfg_holds)
        build(m, function, kept);
#ifdef SPVKIT_DEBUG_CHECKS
    else
        check_against_fresh(m, function, kept);
#endif
    children->cfg_holds = true;
    return kept->cfg;
}
