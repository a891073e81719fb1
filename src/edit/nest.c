/* Each selection that is left early gets a new merge block, which leads to that of the selection
 * around it. Its old merge block has one predecessor at most, so what followed the selection is now
 * simply the rest of that arm. */
#include "edit/nest.h"

#include "analysis/constructs.h"
#include "analysis/convergence.h"
#include "ir/ir.h"

enum {
    MOST_SELECTIONS = 32, /* each can make the function one level deeper */
    MOST_PHI_ARGS = 256
};

static BlockIndex end_of(const Exits *exits)
{
    return exits->outer ? exits->cfg->blocks[exits->outer].merge : exits->cfg->count + 1;
}

Exits exits_find(const Cfg *cfg, BlockIndex outer, WordVec blocks, Arena *arena)
{
    Exits exits = {cfg, outer, blocks, NULL};
    exits.is_left = arena_zeroed(arena, bool, end_of(&exits) - outer);
    vec_foreach(BlockIndex, b, &blocks) {
        BlockIndex header = cfg->blocks[*b].merge ? *b : cfg->blocks[*b].header;
        for (; header > outer && !exits_leave(&exits, header); header = cfg->blocks[header].header)
            exits.is_left[header - outer] = true;
    }
    return exits;
}

bool exits_can_nest(const Exits *exits)
{
    const Cfg *cfg = exits->cfg;
    BlockIndex end = end_of(exits);
    uint32_t selections = 0;
    vec_foreach(const BlockIndex, b, &exits->blocks)
        if (!cfg->blocks[*b].merge && cfg->blocks[*b].succ_count > 1)
            return false;
    for (BlockIndex b = exits->outer + 1; b < end; b++) {
        BlockIndex merge = cfg->blocks[b].merge;
        if (!exits_leave(exits, b))
            continue;
        if (cfg_is_loop_header(cfg, b) || ++selections > MOST_SELECTIONS ||
            cfg_reachable_pred_count(cfg, merge) > 1 || construct_has_jump_to(cfg, b, merge))
            return false;
        if (cfg_is_reachable(cfg, merge) && convergence_regroups(cfg, b))
            return false; /* the rest would run apart for each selector */
        cfg_foreach_succ(cfg, b, arm)
            if (arm != end && cfg->blocks[arm].pred_count > 1)
                return false; /* a case that another falls into */
    }
    if (exits->outer)
        ir_foreach_phi(cfg->m, cfg->blocks[end].label, phi)
            if (ir_inst(cfg->m, phi)->count > MOST_PHI_ARGS)
                return false;
    return true;
}

void exits_copy_phis(Module *m, Id target, Id landing)
{
    ir_foreach_phi(m, target, phi) {
        Id copy = ir_clone(m, ir_inst(m, phi));
        ir_append(m, landing, copy);
        ir_copy_annotations(m, phi, copy);
        ir_phi_add(m, phi, copy, landing);
    }
}

Id exits_add_landing(Module *m, Id target)
{
    Id landing = ir_add_block(m, ir_parent(m, target), 0);
    exits_copy_phis(m, target, landing);
    return landing;
}

void exits_nest(Module *m, const Exits *exits, Id target, Arena *arena)
{
    const Cfg *cfg = exits->cfg;
    BlockIndex outer = exits->outer, end = end_of(exits);
    Id *landings = arena_array(arena, Id, end - outer); /* for the blocks that each dominates */
    landings[0] = target;
    for (BlockIndex b = outer + 1; b < end; b++) {
        BlockIndex idom = MAX(cfg->blocks[b].idom, outer);
        Id next = landings[b - outer] = landings[idom - outer];
        if (exits_leave(exits, b)) {
            Id landing = landings[b - outer] = exits_add_landing(m, next);
            ir_add(m, landing, OpBranch, 0, WORDS(next));
            ir_set_merge_block(m, cfg->blocks[b].label, landing);
        }
    }
    vec_foreach(const BlockIndex, b, &exits->blocks)
        ir_retarget(m, cfg->blocks[*b].label, target, landings[*b - outer]);
}
