/* Which blocks lie on every path from a block to an end of its function, and control dependence.
 *
 * An end is a block without successors. A loop that leads to none counts as ending at its last
 * block, so every reachable block is in the tree. */
#ifndef SPVKIT_ANALYSIS_POST_DOMINATORS_H
#define SPVKIT_ANALYSIS_POST_DOMINATORS_H

#include "analysis/cfg.h"

typedef struct PostBlock {
    BlockIndex parent;    /* the immediate post-dominator; zero for the function's end */
    uint32_t first, size; /* its subtree in a preorder; empty if it is unreachable */
    WordVec controllers;  /* the blocks whose branches directly decide whether it runs */
} PostBlock;

/* One for each block of the CFG, and at zero the function's end. */
const PostBlock *post_dominators_of(const Cfg *cfg, Arena *arena);

/* A block post-dominates itself. False if either is unreachable. */
static inline bool post_dominates(const PostBlock *blocks, BlockIndex a, BlockIndex b)
{
    return blocks[b].size && blocks[b].first - blocks[a].first < blocks[a].size;
}

#endif
