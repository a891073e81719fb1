/* Some drivers fail on an OpUnreachable in a loop. It never runs, so a break serves as well.
 * Pruning brings it back, so this is a pass to run last. */
#include "analysis/constructs.h"
#include "edit/handles.h"
#include "edit/loop_exits.h"
#include "edit/prune.h"
#include "passes/pass.h"

static bool is_unreachable_in_loop(const Cfg *cfg, BlockIndex b)
{
    return cfg->blocks[b].loop && cfg_terminator(cfg, b)->op == OpUnreachable;
}

static Changes break_instead(void *state, Id function)
{
    Pass *pass = state;
    Module *m = pass->m;
    Cfg cfg = cfg_of(m, function);
    bool any = false;
    for (BlockIndex b = 1; b <= cfg.count; b++)
        any |= is_unreachable_in_loop(&cfg, b);
    if (!any)
        return 0;

    cfg = prune_after_branch_changes(m, function);
    const bool *stuck = loops_find_unclosable(&cfg, pass->scratch);
    bool *flagged = arena_zeroed(pass->scratch, bool, cfg.count + 1);
    WordVec blocks = {0};
    for (BlockIndex b = 1; b <= cfg.count; b++) {
        BlockIndex loop = cfg.blocks[b].loop;
        if (!is_unreachable_in_loop(&cfg, b))
            continue;
        if (stuck[loop] || b >= cfg.blocks[loop].continue_target) {
            ir_report(m, SPK_WARNING, ir_terminator(m, cfg.blocks[b].label),
                      "this OpUnreachable stays, since its loop cannot be left from here");
            continue;
        }
        flagged[loop] = true;
        vec_push(pass->scratch, &blocks, b);
    }
    loops_close(m, &cfg, flagged, pass->scratch);
    vec_foreach(const BlockIndex, b, &blocks) {
        const CfgBlock *block = &cfg.blocks[*b];
        Id merge = cfg.blocks[cfg.blocks[block->loop].merge].label;
        ir_set_branch(m, block->label, merge);
        ir_foreach_phi(m, merge, phi)
            ir_phi_add(m, phi, ir_undef(m, ir_type_of(m, phi)), block->label);
    }
    handles_localize(m, function);
    return CHANGED_OTHER;
}

Changes pass_unreachable_in_loops(Pass *pass)
{
    return ir_is_structured(pass->m) ? pass_each_function(pass, break_instead, pass) : 0;
}
