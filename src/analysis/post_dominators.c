/* Cooper, Harvey and Kennedy's iteration, on the graph with its edges turned round. */
#include "analysis/post_dominators.h"

typedef struct Node {
    uint32_t finish; /* in the search backwards, from 1 */
    uint32_t next_pred;
    BlockIndex came_from; /* a successor, or zero for an end */
    uint32_t climb;       /* the last that passed it */
    bool is_seen, has_parent;
} Node;

typedef struct Solver {
    const Cfg *cfg;
    PostBlock *blocks;
    Node *nodes;
    BlockIndex *postorder;
    uint32_t count, climb;
} Solver;

static void search_back(Solver *s, BlockIndex end)
{
    const Cfg *cfg = s->cfg;
    s->nodes[end].is_seen = true;
    for (BlockIndex at = end; at;) {
        Node *node = &s->nodes[at];
        if (node->next_pred == cfg->blocks[at].pred_count) {
            s->postorder[s->count] = at;
            node->finish = ++s->count;
            at = node->came_from;
            continue;
        }
        BlockIndex pred = cfg->preds[cfg->blocks[at].first_pred + node->next_pred++];
        if (!s->nodes[pred].is_seen && cfg_is_reachable(cfg, pred)) {
            s->nodes[pred] = (Node){.came_from = at, .is_seen = true};
            at = pred;
        }
    }
}

static void order_blocks(Solver *s)
{
    const Cfg *cfg = s->cfg;
    for (BlockIndex b = cfg->count; b; b--)
        if (cfg_is_reachable(cfg, b) && !cfg->blocks[b].succ_count)
            search_back(s, b);
    for (BlockIndex b = cfg->count; b; b--)
        if (cfg_is_reachable(cfg, b) && !s->nodes[b].is_seen)
            search_back(s, b);
    s->nodes[0].finish = s->count + 1;
}

/* One climb serves all successors of a block, so that very many do not each take the same path. */
static BlockIndex common_parent(Solver *s, BlockIndex found, BlockIndex succ)
{
    while (found != succ && s->nodes[succ].climb != s->climb) {
        if (s->nodes[found].finish < s->nodes[succ].finish) {
            found = s->blocks[found].parent;
        } else {
            s->nodes[succ].climb = s->climb;
            succ = s->blocks[succ].parent;
        }
    }
    return found;
}

/* Returns whether anything changed. */
static bool refine(Solver *s)
{
    bool changed = false;
    for (uint32_t i = s->count; i-- > 0;) {
        BlockIndex b = s->postorder[i], parent = s->nodes[b].came_from;
        s->climb++;
        cfg_foreach_succ(s->cfg, b, succ)
            if (s->nodes[succ].has_parent)
                parent = common_parent(s, parent, succ);
        changed |= !s->nodes[b].has_parent || s->blocks[b].parent != parent;
        s->blocks[b].parent = parent;
        s->nodes[b].has_parent = true;
    }
    return changed;
}

static void number_tree(Solver *s, Arena *arena)
{
    PostBlock *blocks = s->blocks;
    for (uint32_t i = 0; i < s->count; i++) {
        PostBlock *block = &blocks[s->postorder[i]];
        blocks[block->parent].size += ++block->size;
    }
    uint32_t *next_free = arena_zeroed(arena, uint32_t, s->cfg->count + 1);
    for (uint32_t i = s->count; i-- > 0;) {
        BlockIndex b = s->postorder[i];
        blocks[b].first = next_free[blocks[b].parent];
        next_free[blocks[b].parent] += blocks[b].size;
        next_free[b] = blocks[b].first + 1;
    }
}

/* A branch decides about all that lies above one of its targets and not above itself. */
static void note_controlled(Solver *s, BlockIndex branch, Arena *arena)
{
    cfg_foreach_succ(s->cfg, branch, succ) {
        for (BlockIndex b = succ; b && b != s->blocks[branch].parent; b = s->blocks[b].parent) {
            WordVec *controllers = &s->blocks[b].controllers;
            if (controllers->count && vec_last(controllers) == branch)
                break;
            vec_push(arena, controllers, branch);
        }
    }
}

const PostBlock *post_dominators_of(const Cfg *cfg, Arena *arena)
{
    Solver s = {cfg, arena_zeroed(arena, PostBlock, cfg->count + 1),
                arena_zeroed(arena, Node, cfg->count + 1),
                arena_array(arena, BlockIndex, cfg->count), .count = 0};
    order_blocks(&s);
    while (refine(&s))
        continue;
    number_tree(&s, arena);
    for (BlockIndex b = 1; b <= cfg->count; b++)
        if (cfg_is_reachable(cfg, b) && cfg->blocks[b].succ_count > 1)
            note_controlled(&s, b, arena);
    return s.blocks;
}
