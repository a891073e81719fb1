#include "edit/loop_exits.h"

#include "analysis/constructs.h"
#include "base/sparse.h"
#include "edit/builder.h"
#include "edit/values.h"

enum {
    LONGEST_RECOMPUTATION = 64,
    MANY = 128 /* of returns in a loop, and of uses after it: phis would grow as their product */
};

typedef struct Closer {
    Module *m;
    const Cfg *cfg;
    BlockIndex *loops; /* for each block, the innermost flagged loop that it is part of */
    SparseMap phis;    /* from a value to what stands for it after that loop */
    IdVec recomputed;  /* whose operands are yet to be looked at */
    Arena *arena;
} Closer;

static Id phi_after(Closer *c, BlockIndex loop, Id value)
{
    Module *m = c->m;
    const Cfg *cfg = c->cfg;
    if (sparse_get(&c->phis, value, 0))
        return sparse_get(&c->phis, value, 0);
    BlockIndex merge = cfg->blocks[loop].merge;
    Id type = ir_type_of(m, value);
    WordVec args = {0};
    cfg_foreach_pred(cfg, merge, pred)
        words_append(c->arena, &args,
                     WORDS(cfg_is_reachable(cfg, pred) ? value : ir_undef(m, type),
                           cfg->blocks[pred].label));
    Builder b = builder_before(m, ir_first(m, cfg->blocks[merge].label));
    b.traits = value_traits(m, value) & (TRAIT_RELAXED | TRAIT_NON_UNIFORM);
    Id phi = build(&b, OpPhi, type, args.data, args.count);
    if (cfg_has_back_edge_to(cfg, merge))
        ir_as_phi_entries(m, phi)[args.count / 2 - 1].value = phi; /* the next loop starts here */
    *sparse_at(&c->phis, value, 0) = phi;
    return phi;
}

static bool must_be_recomputed(const Module *m, const Inst *inst)
{
    return !type_allows_phi(m, inst->type) &&
           (ir_loads_handle(m, inst) || ir_effect(m, inst) >= EFFECT_GUARDED);
}

static Id recompute(Closer *c, Id value, Id before)
{
    Id copy = ir_clone(c->m, ir_inst(c->m, value));
    ir_insert_before(c->m, before, copy);
    ir_copy_annotations(c->m, value, copy);
    vec_push(c->arena, &c->recomputed, copy);
    return copy;
}

static void close_operands(Closer *c, Id user)
{
    Module *m = c->m;
    const Inst *inst = ir_inst(m, user);
    ir_foreach_id(inst, ref) {
        for (BlockIndex loop; (loop = c->loops[cfg_block_of(c->cfg, *ref)]) != 0;) {
            Id block = inst->op == OpPhi ? ref[1] : inst->parent;
            bool at_exit = inst->op == OpPhi || op_is_terminator(inst->op);
            if (cfg_construct_contains(c->cfg, loop, cfg_index(c->cfg, block)))
                break;
            if (ir_is_debug_info(m, inst))
                *ref = ir_undef(m, ir_type_of(m, *ref));
            else if (must_be_recomputed(m, ir_inst(m, *ref)))
                *ref = recompute(c, *ref, at_exit ? ir_block_exit(m, block) : user);
            else
                *ref = phi_after(c, loop, *ref);
        }
    }
}

void loops_close(Module *m, const Cfg *cfg, const bool *flagged, Arena *arena)
{
    Closer c = {m,   cfg,  arena_zeroed(arena, BlockIndex, cfg->count + 1), {.arena = arena},
                {0}, arena};
    for (BlockIndex b = 1; b <= cfg->count; b++)
        c.loops[b] = flagged[b] && cfg_is_loop_header(cfg, b) ? b : c.loops[cfg->blocks[b].loop];
    BlockIndex first = 1;
    while (first < cfg->count && !c.loops[first])
        first++;
    for (BlockIndex b = 1; b <= cfg->count; b++) {
        /* Before the first loop, only the phis of a loop around it can name its values. */
        if (b < first && !cfg_is_loop_header(cfg, b))
            continue;
        ir_foreach(m, cfg->blocks[b].label, id) {
            close_operands(&c, id);
            while (c.recomputed.count)
                close_operands(&c, vec_pop(&c.recomputed));
        }
    }
}

bool loops_can_pass_type(const Module *m, Id type)
{
    return type_allows_phi(m, type) || type_is_variable_pointer(m, type);
}

static bool can_leave(const Cfg *cfg, BlockIndex loop, Id value, uint32_t *budget)
{
    const Module *m = cfg->m;
    const Inst *inst = ir_inst(m, value);
    if (!cfg_construct_contains(cfg, loop, cfg_block_of(cfg, value)))
        return true;
    if (!must_be_recomputed(m, inst))
        return loops_can_pass_type(m, inst->type);
    if (!*budget)
        return false;
    --*budget;
    ir_foreach_id(inst, ref)
        if (!can_leave(cfg, loop, *ref, budget))
            return false;
    return true;
}

static void note_stuck_operands(const Cfg *cfg, const Inst *inst, bool *stuck, uint32_t *uses_after)
{
    ir_foreach_id(inst, ref) {
        BlockIndex loop = construct_loop_of(cfg, cfg_block_of(cfg, *ref));
        BlockIndex user = loop ? cfg_index(cfg, inst->op == OpPhi ? ref[1] : inst->parent) : 0;
        for (; loop && !cfg_construct_contains(cfg, loop, user); loop = cfg->blocks[loop].loop) {
            stuck[loop] |= !can_leave(cfg, loop, *ref, &(uint32_t){LONGEST_RECOMPUTATION});
            uses_after[loop]++;
        }
    }
}

bool *loops_find_unclosable(const Cfg *cfg, Arena *arena)
{
    bool *stuck = arena_zeroed(arena, bool, cfg->count + 1);
    uint32_t *uses_after = arena_zeroed(arena, uint32_t, cfg->count + 1);
    uint32_t *returns = arena_zeroed(arena, uint32_t, cfg->count + 1);
    for (BlockIndex b = 1; b <= cfg->count; b++) {
        returns[cfg->blocks[b].loop] += op_is_return(cfg_terminator(cfg, b)->op);
        ir_foreach(cfg->m, cfg->blocks[b].label, id)
            if (!ir_is_debug_info(cfg->m, ir_inst(cfg->m, id)))
                note_stuck_operands(cfg, ir_inst(cfg->m, id), stuck, uses_after);
    }
    for (BlockIndex b = 1; b <= cfg->count; b++)
        stuck[b] |= returns[b] > MANY && uses_after[b] > MANY;
    return stuck;
}
