/* A function's control flow: edges, dominators and structured constructs.
 *
 * Blocks are numbered from 1 in structured order: a reverse postorder in which a header is followed
 * by its construct, then its continue construct, then its merge block. So a construct is the range
 * [header, merge). Blocks that nothing leads to, not even a merge instruction, come last.
 *
 * Every branch target and merge operand must be a block of the function; nothing else is assumed.
 *
 * A function keeps its CFG until an edit changes its flow. The CFG stays readable after that,
 * though it knows no new blocks, until it is asked for again. */
#ifndef SPVKIT_ANALYSIS_CFG_H
#define SPVKIT_ANALYSIS_CFG_H

#include "ir/function.h"

typedef uint32_t BlockIndex; /* zero is none */

enum {
    CFG_ENTRY = 1
};

typedef struct CfgBlock {
    Id label;
    uint32_t first_succ, succ_count; /* each once, in the terminator's order */
    uint32_t first_pred, pred_count; /* each once, ascending, unreachable ones included */

    BlockIndex idom;
    uint32_t dom_first, dom_size; /* its subtree in a preorder; empty if it is unreachable */

    BlockIndex merge, continue_target; /* what this block declares, if it is a header */
    BlockIndex merge_of, continue_of;  /* the header that declares this block to be one */
    BlockIndex header;                 /* of the innermost construct around it, not its own */
    BlockIndex loop;                   /* the same, for loops alone */
    uint32_t depth;                    /* how many constructs are around it */
} CfgBlock;

typedef struct Cfg {
    const Module *m;
    Id function;
    CfgBlock *blocks; /* 1 to `count`; 0 is all zero */
    uint32_t count;
    uint32_t ordered_count; /* the blocks that branches or merge instructions lead to */
    BlockIndex *succs, *preds;
    bool has_back_edges;
} Cfg;

Cfg cfg_of(const Module *m, Id function);

/* For an edit that is known to have left the CFG true. */
static inline void cfg_keep(const Cfg *cfg)
{
    ir_children(cfg->m, cfg->function)->cfg_holds = true;
}

/* A label's number in the newest CFG of its function. */
static inline BlockIndex cfg_index(const Cfg *cfg, Id label)
{
    return ir_children(cfg->m, label)->index;
}

/* The block that an instruction is in; zero for globals and parameters. */
static inline BlockIndex cfg_block_of(const Cfg *cfg, Id id)
{
    Id parent = ir_parent(cfg->m, id);
    return ir_op(cfg->m, parent) == OpLabel ? cfg_index(cfg, parent) : 0;
}

static inline bool cfg_is_reachable(const Cfg *cfg, BlockIndex block)
{
    return cfg->blocks[block].dom_size != 0;
}

/* A block dominates itself. False if either is unreachable. */
static inline bool cfg_dominates(const Cfg *cfg, BlockIndex a, BlockIndex b)
{
    return cfg->blocks[b].dom_first - cfg->blocks[a].dom_first < cfg->blocks[a].dom_size;
}

static inline bool cfg_is_loop_header(const Cfg *cfg, BlockIndex block)
{
    return cfg->blocks[block].continue_target != 0;
}

/* Whether `block` is in the construct of `header`, which includes the header. */
static inline bool cfg_construct_contains(const Cfg *cfg, BlockIndex header, BlockIndex block)
{
    return block >= header && block < cfg->blocks[header].merge;
}

/* Whether some edge comes from this block or a later one. */
static inline bool cfg_has_back_edge_to(const Cfg *cfg, BlockIndex block)
{
    const CfgBlock *b = &cfg->blocks[block];
    return b->pred_count && cfg->preds[b->first_pred + b->pred_count - 1] >= block;
}

static inline Inst *cfg_terminator(const Cfg *cfg, BlockIndex block)
{
    return ir_inst(cfg->m, ir_terminator(cfg->m, cfg->blocks[block].label));
}

#define cfg_foreach_edge(cfg, block, kind, other)                                                  \
    for (uint32_t other##_at = (cfg)->blocks[block].first_##kind,                                  \
                  other##_end = other##_at + (cfg)->blocks[block].kind##_count, other;             \
         other##_at < other##_end && (other = (cfg)->kind##s[other##_at], true); other##_at++)

#define cfg_foreach_pred(cfg, block, other) cfg_foreach_edge(cfg, block, pred, other)
#define cfg_foreach_succ(cfg, block, other) cfg_foreach_edge(cfg, block, succ, other)

#endif
