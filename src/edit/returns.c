/* Each return becomes a branch to one new exit block, in the first way that fits:
 *
 *  - Nesting. Where one path at most goes on after a selection that returns, the rest of the
 *    function moves into that path: `if (c) return a; rest` becomes `if (c) a else rest`.
 *  - Breaking. The body is wrapped in a construct that runs once, and a return breaks out of it.
 *    A return in a loop sets a flag and leaves the loop, after which the flag is tested. */
#include "edit/returns.h"

#include "edit/builder.h"
#include "edit/loop_exits.h"
#include "edit/nest.h"
#include "edit/prune.h"
#include "edit/values.h"

typedef struct Returns {
    Module *m;
    Arena *arena;
    Cfg cfg;
    WordVec blocks;     /* those that return */
    bool *holds_return; /* for each header */
    Id exit;
    Id result, returned; /* variables, where needed */
} Returns;

static void add_exit(Returns *r)
{
    Module *m = r->m;
    Id function = r->cfg.function;
    r->exit = ir_add_block(m, function, 0);
    Builder b = builder_at_end(m, r->exit);
    b.location = cfg_terminator(&r->cfg, vec_last(&r->blocks))->location;
    if (ir_op(m, ir_type_of(m, function)) == OpTypeVoid) {
        build(&b, OpReturn, 0, NULL, 0);
        return;
    }
    r->result = value_add_variable(m, function, ir_type_of(m, function));
    if (ir_has_decoration(m, function, DecorationRelaxedPrecision))
        ir_add_decoration(m, r->result, DecorationRelaxedPrecision);
    Id value = build_load(&b, r->result);
    build(&b, OpReturnValue, 0, WORDS(value));
}

static void redirect_return(Returns *r, Id block, Id target)
{
    Id terminator = ir_terminator(r->m, block);
    Builder b = builder_before(r->m, terminator);
    if (r->result && ir_op(r->m, terminator) == OpReturnValue)
        build_store(&b, r->result, ir_as_unary(r->m, terminator)->value);
    if (r->returned && target != r->exit)
        build_store(&b, r->returned, ir_const_bool(r->m, true));
    ir_set_branch(r->m, block, target);
}

/* Gives a loop a new, empty merge block in front of its old one, with the phis for its exits. */
static Id add_landing(Returns *r, BlockIndex loop)
{
    Module *m = r->m;
    const Cfg *cfg = &r->cfg;
    BlockIndex merge = cfg->blocks[loop].merge;
    Id old = cfg->blocks[merge].label, landing = exits_add_landing(m, old);
    ir_set_merge_block(m, cfg->blocks[loop].label, landing);
    cfg_foreach_pred(cfg, merge, pred)
        if (pred < merge)
            ir_retarget(m, cfg->blocks[pred].label, old, landing);
    return landing;
}

/* After a loop, goes on leaving if the loop was left by a return. */
static void test_flag(Returns *r, BlockIndex loop, Id landing, Id outer)
{
    const CfgBlock *merge = &r->cfg.blocks[r->cfg.blocks[loop].merge];
    Builder b = builder_at_end(r->m, landing);
    b.location = cfg_terminator(&r->cfg, loop)->location;
    if (!merge->dom_size) {
        build(&b, OpBranch, 0, WORDS(outer));
        return;
    }
    Id flag = build_load(&b, r->returned);
    if (!merge->continue_of)
        build(&b, OpSelectionMerge, 0, WORDS(merge->label, SelectionControlNoneMask));
    build(&b, OpBranchConditional, 0, WORDS(flag, outer, merge->label));
}

/* A switch is the lighter wrapper, but only a loop can be left from inside another switch. */
static void wrap_body(Returns *r, bool as_loop)
{
    Module *m = r->m;
    Id entry = ir_entry_block(m, r->cfg.function), first = ir_block_body(m, entry);
    Id body = ir_split_block(m, first);
    ir_foreach_safe(m, body, id)
        if (ir_is_debug_op(m, ir_inst(m, id), ExtDebugFunctionDefinition))
            ir_append(m, entry, id);

    Builder b = builder_at_end(m, entry);
    b.location = ir_inst(m, first)->location;
    if (r->returned)
        build_store(&b, r->returned, ir_const_bool(m, false));
    if (as_loop) {
        Id header = ir_add_block(m, r->cfg.function, entry),
           latch = ir_add_block(m, r->cfg.function, 0);
        ir_add(m, latch, OpBranch, 0, WORDS(header));
        build(&b, OpBranch, 0, WORDS(header));
        b.block = header;
        build(&b, OpLoopMerge, 0, WORDS(r->exit, latch, LoopControlNoneMask));
        build(&b, OpBranch, 0, WORDS(body));
    } else {
        build(&b, OpSelectionMerge, 0, WORDS(r->exit, SelectionControlNoneMask));
        build(&b, OpSwitch, 0, WORDS(ir_const_uint(m, 0), body));
    }
}

static void break_out(Returns *r)
{
    Module *m = r->m;
    const Cfg *cfg = &r->cfg;
    bool in_loop = false, in_switch = false;
    for (BlockIndex b = 1; b <= cfg->count; b++) {
        in_loop |= r->holds_return[b] && cfg_is_loop_header(cfg, b);
        in_switch |=
            r->holds_return[b] && !cfg->blocks[b].loop && cfg_terminator(cfg, b)->op == OpSwitch;
    }

    Id *landings = arena_array(r->arena, Id, cfg->count + 1);
    landings[0] = r->exit;
    if (in_loop) {
        loops_close(m, cfg, r->holds_return, r->arena);
        r->returned = value_add_variable(m, cfg->function, ir_type_bool(m));
        for (BlockIndex b = 1; b <= cfg->count; b++) {
            if (r->holds_return[b] && cfg_is_loop_header(cfg, b)) {
                landings[b] = add_landing(r, b);
                test_flag(r, b, landings[b], landings[cfg->blocks[b].loop]);
            }
        }
    }
    vec_foreach(BlockIndex, b, &r->blocks)
        redirect_return(r, cfg->blocks[*b].label, landings[cfg->blocks[*b].loop]);
    wrap_body(r, in_switch);
}

static bool values_can_meet(const Returns *r)
{
    const Module *m = r->m;
    Id type = ir_type_of(m, r->cfg.function);
    if (ir_op(m, type) != OpTypeVoid && !loops_can_pass_type(m, type))
        return false;
    const bool *stuck = NULL;
    for (BlockIndex b = 1; b <= r->cfg.count; b++) {
        if (!r->holds_return[b] || !cfg_is_loop_header(&r->cfg, b))
            continue;
        stuck = stuck ? stuck : loops_find_unclosable(&r->cfg, r->arena);
        if (stuck[b])
            return false;
    }
    return true;
}

ReturnMerge merge_returns(Promoter *promoter, Id function, bool any_type, Arena *arena)
{
    Module *m = promoter->m;
    bool pruned = false;
    if (ir_has_one_block(m, function))
        return RETURNS_WERE_ONE;
    Returns r = {.m = m, .arena = arena, .cfg = pruned_cfg(m, function, &pruned)};
    for (BlockIndex b = 1; b <= r.cfg.count; b++)
        if (op_is_return(cfg_terminator(&r.cfg, b)->op))
            vec_push(arena, &r.blocks, b);
    if (!r.blocks.count || (r.blocks.count == 1 && !r.cfg.blocks[r.blocks.data[0]].header))
        return pruned ? RETURNS_CHANGED : RETURNS_WERE_ONE;

    Exits exits = exits_find(&r.cfg, 0, ir_is_structured(m) ? r.blocks : (WordVec){0}, arena);
    r.holds_return = exits.is_left;
    if (!any_type && !values_can_meet(&r))
        return RETURNS_STAY_APART;
    promoter->oldest = m->id_count;
    add_exit(&r);
    if (exits_can_nest(&exits)) {
        vec_foreach(BlockIndex, b, &r.blocks)
            redirect_return(&r, r.cfg.blocks[*b].label, r.exit);
        exits_nest(m, &exits, r.exit, arena);
    } else {
        break_out(&r);
    }
    prune_after_branch_changes(m, function);
    promote_variables(promoter, function, arena);
    promoter->oldest = 0;
    return RETURNS_CHANGED;
}
