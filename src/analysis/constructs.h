/* Questions about structured constructs. */
#ifndef SPVKIT_ANALYSIS_CONSTRUCTS_H
#define SPVKIT_ANALYSIS_CONSTRUCTS_H

#include "analysis/cfg.h"

/* The innermost loop that a block is part of; a loop header is part of its own. */
static inline BlockIndex construct_loop_of(const Cfg *cfg, BlockIndex block)
{
    return cfg_is_loop_header(cfg, block) ? block : cfg->blocks[block].loop;
}

/* The block that a loop's back edge comes from. */
static inline BlockIndex loop_latch(const Cfg *cfg, BlockIndex loop)
{
    const CfgBlock *header = &cfg->blocks[loop];
    return cfg_has_back_edge_to(cfg, loop) ? cfg->preds[header->first_pred + header->pred_count - 1]
                                           : 0;
}

/* The LoopControl mask of a loop. */
static inline uint32_t loop_control(const Cfg *cfg, BlockIndex loop)
{
    return ir_as_loop_merge(cfg->m, cfg_terminator(cfg, loop)->prev)->control;
}

/* Whether the block is in the continue construct of any loop around it. */
bool construct_in_continue(const Cfg *cfg, BlockIndex block);

/* Whether `target`, the merge block or continue target of `header`, is entered in a way that needs
 * the construct: from a nested one, or by a conditional branch that has no merge of its own. */
bool construct_has_jump_to(const Cfg *cfg, BlockIndex header, BlockIndex target);

/* Whether a switch that is inside the construct of `outer` is around the block. */
bool construct_in_switch(const Cfg *cfg, BlockIndex block, BlockIndex outer);

/* Whether a case is entered from another in a way that only cases allow. */
bool construct_falls_through_conditionally(const Cfg *cfg, BlockIndex header);

/* Whether a block that is known to go to `target` must still head its selection for what follows.
 */
bool construct_is_needed_for(const Cfg *cfg, BlockIndex block, BlockIndex target);

uint32_t cfg_reachable_pred_count(const Cfg *cfg, BlockIndex block);

#endif
