/* Questions about structured constructs. */
#ifndef SPVKIT_ANALYSIS_CONSTRUCTS_H
#define SPVKIT_ANALYSIS_CONSTRUCTS_H

#include "analysis/cfg.h"

/* The innermost loop that a block is part of; a loop header is part of its own. */
static inline BlockIndex construct_loop_of(const Cfg *cfg, BlockIndex block)
{
    return cfg_is_loop_header(cfg, block) ? block : cfg->blocks[block].loop;
}

/* Whether the block is in the continue construct of any loop around it. */
bool construct_in_continue(const Cfg *cfg, BlockIndex block);

/* Whether `target`, the merge block or continue target of `header`, is entered in a way that needs
 * the construct: from a nested one, or by a conditional branch that has no merge of its own. */
bool construct_has_jump_to(const Cfg *cfg, BlockIndex header, BlockIndex target);

uint32_t cfg_reachable_pred_count(const Cfg *cfg, BlockIndex block);

#endif
