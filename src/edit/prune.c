#include "edit/prune.h"

#include "analysis/constructs.h"
#include "ir/ir.h"

static bool must_stay(const Cfg *cfg, BlockIndex b)
{
    return cfg_is_reachable(cfg, cfg->blocks[b].merge_of) ||
           cfg_is_reachable(cfg, cfg->blocks[b].continue_of);
}

/* Where a stub has to branch, or zero. Each path through a continue construct, even an impossible
 * one, must come to the back edge. */
static BlockIndex stub_target(const Cfg *cfg, BlockIndex b)
{
    const CfgBlock *block = &cfg->blocks[b];
    if (cfg_is_reachable(cfg, block->continue_of))
        return block->continue_of;
    if (!construct_in_continue(cfg, block->merge_of) || !block->header)
        return 0;
    const CfgBlock *header = &cfg->blocks[block->header];
    if (!header->continue_target)
        return header->merge;
    return b < header->continue_target ? header->continue_target : block->header;
}

static bool is_stub(const Cfg *cfg, BlockIndex b)
{
    const Inst *terminator = cfg_terminator(cfg, b);
    if (terminator->prev || !must_stay(cfg, b))
        return false;
    BlockIndex target = stub_target(cfg, b);
    return target ? terminator->op == OpBranch &&
                        as_branch(terminator)->target == cfg->blocks[target].label
                  : terminator->op == OpUnreachable;
}

static bool is_pruned(const Cfg *cfg)
{
    for (BlockIndex b = 1; b <= cfg->count; b++)
        if (!cfg_is_reachable(cfg, b) && !is_stub(cfg, b))
            return false;
    return true;
}

static void remove_unreachable(Module *m, const Cfg *cfg)
{
    for (BlockIndex b = 1; b <= cfg->count; b++) {
        Id label = cfg->blocks[b].label;
        if (cfg_is_reachable(cfg, b) || is_stub(cfg, b))
            continue;
        if (!must_stay(cfg, b)) {
            ir_erase(m, label);
            continue;
        }
        ir_foreach(m, label, id)
            ir_erase(m, id);
        BlockIndex target = stub_target(cfg, b);
        if (target)
            ir_add(m, label, OpBranch, 0, WORDS(cfg->blocks[target].label));
        else
            ir_add(m, label, OpUnreachable, 0, NULL, 0);
    }
}

typedef struct PhiRepair {
    Module *m;
    const Cfg *cfg;
    Id *wanted_by; /* for each block, the phi that still lacks its entry */
    WordVec args;
    Arena *arena;
} PhiRepair;

static void repair_phi(PhiRepair *r, BlockIndex b, Id phi)
{
    Module *m = r->m;
    const Cfg *cfg = r->cfg;
    const Inst *inst = ir_inst(m, phi);
    cfg_foreach_pred(cfg, b, pred)
        r->wanted_by[pred] = phi;

    r->args.count = 0;
    ir_foreach_entry(inst, entry) {
        Id label = ir_resolve(m, entry->from);
        BlockIndex pred = ir_op(m, label) == OpLabel ? cfg_index(cfg, label) : 0;
        if (r->wanted_by[pred] != phi)
            continue;
        r->wanted_by[pred] = 0;
        Id value =
            cfg_is_reachable(cfg, pred) ? ir_resolve(m, entry->value) : ir_undef(m, inst->type);
        words_append(r->arena, &r->args, WORDS(value, label));
    }
    cfg_foreach_pred(cfg, b, pred)
        if (r->wanted_by[pred] == phi)
            words_append(r->arena, &r->args,
                         WORDS(ir_undef(m, inst->type), cfg->blocks[pred].label));
    ir_rewrite(m, phi, OpPhi, r->args.data, r->args.count);
}

static Cfg finish(Module *m, Cfg cfg, bool pruned)
{
    Arena *arena = &m->context->scratch;
    ArenaMark mark = arena_mark(arena);
    if (!pruned) {
        remove_unreachable(m, &cfg);
        cfg = cfg_of(m, cfg.function);
    }
    PhiRepair repair = {m, &cfg, arena_zeroed(arena, Id, cfg.count + 1), {0}, arena};
    for (BlockIndex b = CFG_ENTRY + 1; b <= cfg.count; b++) {
        Id label = cfg.blocks[b].label, previous = cfg.blocks[b - 1].label;
        ir_fetch_ahead(m, label);
        if (ir_prev(m, label) != previous)
            ir_insert_after(m, previous, label);
        ir_foreach_phi(m, label, phi)
            repair_phi(&repair, b, phi);
    }
    cfg_keep(&cfg); /* the blocks have only taken the order that it gave them */
    arena_release(arena, mark);
    return cfg;
}

Cfg pruned_cfg(Module *m, Id function, bool *pruned)
{
    Cfg cfg = cfg_of(m, function);
    if (is_pruned(&cfg))
        return cfg;
    *pruned = true;
    return finish(m, cfg, false);
}

Cfg prune_after_branch_changes(Module *m, Id function)
{
    Cfg cfg = cfg_of(m, function);
    return finish(m, cfg, is_pruned(&cfg));
}
