#include "analysis/constructs.h"

bool construct_in_continue(const Cfg *cfg, BlockIndex block)
{
    for (BlockIndex loop = construct_loop_of(cfg, block); loop; loop = cfg->blocks[loop].loop)
        if (block >= cfg->blocks[loop].continue_target)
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

uint32_t cfg_reachable_pred_count(const Cfg *cfg, BlockIndex block)
{
    uint32_t count = 0;
    cfg_foreach_pred(cfg, block, pred)
        count += cfg_is_reachable(cfg, pred);
    return count;
}
