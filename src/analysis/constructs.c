#include "analysis/constructs.h"

bool construct_in_continue(const Cfg *cfg, BlockIndex block)
{
    for (BlockIndex loop = construct_loop_of(cfg, block); loop; loop = cfg->blocks[loop].loop)
        if (block >= cfg->blocks[loop].continue_target)
            return true;
    return false;
}

bool construct_in_switch(const Cfg *cfg, BlockIndex block, BlockIndex outer)
{
    for (BlockIndex b = cfg->blocks[block].header; b > outer; b = cfg->blocks[b].header)
        if (cfg_terminator(cfg, b)->op == OpSwitch)
            return true;
    return false;
}

bool construct_has_jump_to(const Cfg *cfg, BlockIndex header, BlockIndex target)
{
    cfg_foreach_pred(cfg, target, pred) {
        const CfgBlock *from = &cfg->blocks[pred];
        bool inside = pred > header && pred < target;
        if (inside && cfg_is_reachable(cfg, pred) &&
            (from->header != header || from->merge || from->succ_count > 1))
            return true;
    }
    return false;
}

bool construct_falls_through_conditionally(const Cfg *cfg, BlockIndex header)
{
    if (cfg_terminator(cfg, header)->op == OpSwitch)
        cfg_foreach_succ(cfg, header, target)
            if (target < cfg->blocks[header].merge && construct_has_jump_to(cfg, header, target))
                return true;
    return false;
}

bool construct_is_needed_for(const Cfg *cfg, BlockIndex block, BlockIndex target)
{
    BlockIndex merge = cfg->blocks[block].merge;
    return merge && !cfg_is_loop_header(cfg, block) && target != merge &&
           (construct_has_jump_to(cfg, block, merge) ||
            construct_falls_through_conditionally(cfg, block));
}

uint32_t cfg_reachable_pred_count(const Cfg *cfg, BlockIndex block)
{
    uint32_t count = 0;
    cfg_foreach_pred(cfg, block, pred)
        count += cfg_is_reachable(cfg, pred);
    return count;
}
