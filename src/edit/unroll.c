#include "edit/unroll.h"

#include "analysis/constructs.h"
#include "base/bounds.h"
#include "edit/handles.h"
#include "edit/loop_copies.h"
#include "edit/loop_exits.h"
#include "edit/prune.h"
#include "edit/values.h"

enum {
    MOST_ROUNDS = 16
};

/* The loop being unrolled. */
typedef struct Loop {
    BlockIndex header, latch, merge;
    IdVec phis, merge_phis;
    Id *values;             /* of the header's phis, in the iteration that is to come */
    WordVec *merge_entries; /* for each phi of the merge block, the entries so far */
    uint32_t exits;         /* the edges to the merge block so far */
    bool breaks;            /* whether any of them needs the loop around it */
} Loop;

/* A `continue` becomes a break from a switch around its iteration, so it cannot be in a switch. */
static bool continues_from_switch(const Cfg *cfg, BlockIndex loop)
{
    cfg_foreach_pred(cfg, cfg->blocks[loop].continue_target, pred)
        if (construct_in_switch(cfg, pred, loop))
            return true;
    return false;
}

/* Unrolling multiplies loops, so only the first is reported. */
static void report_limit(Unroller *u, BlockIndex loop)
{
    if (!u->growth->is_reported)
        ir_report(u->m, SPK_WARNING, ir_merge_inst(u->m, u->cfg.blocks[loop].label),
                  "this loop is not unrolled, and others may not be: unrolling stops at %d "
                  "instructions or iterations in a module",
                  LIMIT_UNROLLED_INSTRUCTIONS);
    u->growth->is_reported = true;
}

uint32_t unroller_count_trips(Unroller *u, BlockIndex loop)
{
    if (u->growth->trips_counted < LIMIT_UNROLLED_INSTRUCTIONS)
        return trip_count(&u->floats, &u->cfg, loop, LIMIT_UNROLLED_ITERATIONS,
                          &u->growth->trips_counted);
    report_limit(u, loop);
    return TRIP_COUNT_UNKNOWN;
}

bool unroller_takes(const Unroller *u, BlockIndex loop)
{
    const Cfg *cfg = &u->cfg;
    return cfg->blocks[loop].merge > loop &&
           (u->overrides_dont_unroll || !(loop_control(cfg, loop) & LoopControlDontUnrollMask)) &&
           cfg_is_reachable(cfg, loop_latch(cfg, loop)) &&
           !bitset_has(&u->refused, cfg->blocks[loop].label) && !continues_from_switch(cfg, loop);
}

static bool plan_loop(Unroller *u, BlockIndex loop)
{
    const Cfg *cfg = &u->cfg;
    Id header = cfg->blocks[loop].label;
    uint32_t trips = unroller_takes(u, loop) ? u->choose(u, loop) : TRIP_COUNT_UNKNOWN;
    if (trips == TRIP_COUNT_UNKNOWN)
        return false;

    u->stuck = u->stuck ? u->stuck : loops_find_unclosable(cfg, u->scratch);
    if (u->stuck[loop] && !(u->m->context->flags & SPK_BEFORE_HLSL_LEGALIZATION))
        return false;

    uint64_t size = loop_instruction_count(cfg, loop) * (trips + 1);
    if (u->growth->unrolled + size > LIMIT_UNROLLED_INSTRUCTIONS) {
        if (trips > 1 || loop_control(cfg, loop) & LoopControlUnrollMask)
            report_limit(u, loop);
        bitset_add(&u->refused, header);
        return false;
    }
    u->growth->unrolled += size;
    vec_push(u->scratch, &u->plans, (UnrollPlan){header, trips});
    return true;
}

/* What a header's phi holds on entry, which is the phi itself if that depends on the way in. */
static Id entry_value(const Module *m, Id phi, Id latch)
{
    Id value = 0;
    ir_foreach_entry(ir_inst(m, phi), entry)
        if (entry->from != latch)
            value = !value || value == entry->value ? entry->value : phi;
    return value_traits(m, phi) & TRAIT_NON_UNIFORM && !ir_is_constant(m, value) ? phi : value;
}

static Loop describe_loop(Unroller *u, BlockIndex header)
{
    Module *m = u->m;
    const Cfg *cfg = &u->cfg;
    Loop loop = {
        .header = header, .latch = loop_latch(cfg, header), .merge = cfg->blocks[header].merge};
    ir_foreach_phi(m, cfg->blocks[header].label, phi)
        vec_push(u->scratch, &loop.phis, phi);
    ir_foreach_phi(m, cfg->blocks[loop.merge].label, phi)
        vec_push(u->scratch, &loop.merge_phis, phi);
    loop.merge_entries = arena_zeroed(u->scratch, WordVec, loop.merge_phis.count);
    loop.values = arena_array(u->scratch, Id, loop.phis.count);
    for (uint32_t i = 0; i < loop.phis.count; i++)
        loop.values[i] = u->is_partial
                             ? loop.phis.data[i]
                             : entry_value(m, loop.phis.data[i], cfg->blocks[loop.latch].label);
    return loop;
}

static void note_exits(Unroller *u, Loop *loop)
{
    const Module *m = u->m;
    const Cfg *cfg = &u->cfg;
    cfg_foreach_pred(cfg, loop->merge, pred) {
        Id from = cloner_edge(&u->cloner, pred, loop->merge);
        loop->exits += from != 0;
        loop->breaks |=
            from && (ir_op(m, ir_terminator(m, from)) != OpBranch ||
                     (pred != loop->header && cfg->blocks[pred].header != loop->header));
    }
    for (uint32_t i = 0; i < loop->merge_phis.count; i++) {
        ir_foreach_entry(ir_inst(m, loop->merge_phis.data[i]), entry) {
            Id from = cloner_edge(&u->cloner, cfg_index(cfg, entry->from), loop->merge);
            if (from)
                words_append(u->scratch, &loop->merge_entries[i],
                             WORDS(cloner_lookup(&u->cloner, entry->value), from));
        }
    }
}

/* Fills `start` with an iteration. Returns the block for the next, or zero if none can follow. */
static Id copy_iteration(Unroller *u, Loop *loop, Id start)
{
    Module *m = u->m;
    Cloner *cloner = &u->cloner;
    Builder at = builder_at_end(m, start);
    at.traits = TRAIT_NON_UNIFORM;
    cloner_reset(cloner);
    for (uint32_t i = 0; i < loop->phis.count; i++) {
        Id phi = loop->phis.data[i], value = loop->values[i];
        if (value_traits(m, phi) & ~value_traits(m, value) & TRAIT_NON_UNIFORM &&
            !ir_is_constant(m, value))
            value = build(&at, OpCopyObject, ir_type_of(m, phi), WORDS(value));
        cloner_substitute(cloner, phi, value);
    }
    Id next = clone_blocks(cloner, loop->header, loop->merge, start);
    note_exits(u, loop);
    for (uint32_t i = 0; next && i < loop->phis.count; i++)
        loop->values[i] = cloner_lookup(
            cloner, ir_phi_value(ir_inst(m, loop->phis.data[i]), u->cfg.blocks[loop->latch].label));
    return next;
}

/* Leaves the header with its phis and a branch to the first iteration. */
static void clear_header(Module *m, Id header, Id first)
{
    for (Id id = ir_first(m, header); id != ir_terminator(m, header); id = ir_next(m, id))
        if (ir_op(m, id) != OpPhi)
            ir_erase(m, id);
    ir_set_branch(m, header, first);
}

/* The new continue target follows the last iteration. Only partial unrolling comes to it. */
static void keep_loop(Unroller *u, const Loop *loop, Id end)
{
    Module *m = u->m;
    Id header = u->cfg.blocks[loop->header].label, latch = ir_add_block(m, u->cfg.function, 0);
    if (end)
        ir_add(m, end, OpBranch, 0, WORDS(latch));
    ir_add(m, latch, OpBranch, 0, WORDS(header));
    for (uint32_t i = 0; u->is_partial && end && i < loop->phis.count; i++)
        ir_phi_add(m, loop->phis.data[i], loop->values[i], latch);
    Builder b = builder_before(m, ir_terminator(m, header));
    build(&b, OpLoopMerge, 0,
          WORDS(u->cfg.blocks[loop->merge].label, latch, LoopControlDontUnrollMask));
}

static void unroll_loop(Unroller *u, const UnrollPlan *plan)
{
    Module *m = u->m;
    const Cfg *cfg = &u->cfg;
    Loop loop = describe_loop(u, cfg_index(cfg, plan->header));
    Id first = ir_add_block(m, cfg->function, 0), end = first;
    for (uint32_t i = 0; end && i <= plan->trips; i++)
        end = copy_iteration(u, &loop, end);

    clear_header(m, plan->header, first);
    BlockIndex continue_target = cfg->blocks[loop.header].continue_target;
    if (end || loop.exits != 1 || loop.breaks ||
        construct_has_jump_to(cfg, loop.header, continue_target))
        keep_loop(u, &loop, end);
    for (uint32_t i = 0; i < loop.merge_phis.count; i++) {
        WordVec *entries = &loop.merge_entries[i];
        ir_foreach_entry(ir_inst(m, loop.merge_phis.data[i]), entry)
            if (cfg_index(cfg, entry->from) >= loop.merge) /* the next loop's back edge */
                words_append(u->scratch, entries, WORDS(entry->value, entry->from));
        ir_rewrite(m, loop.merge_phis.data[i], OpPhi, entries->data, entries->count);
    }
}

/* A header's two-way branch into the body needs a selection of its own once it heads no loop. */
static bool branches_into_body(const Cfg *cfg, BlockIndex header)
{
    cfg_foreach_succ(cfg, header, succ)
        if (succ == cfg->blocks[header].merge)
            return false;
    return cfg->blocks[header].succ_count > 1;
}

static bool unroll_outermost_loops(Unroller *u, Id function, bool *pruned)
{
    Module *m = u->m;
    IdVec forked = {0};
    u->plans.count = u->plans.capacity = 0;
    u->stuck = NULL;
    u->cfg = pruned_cfg(m, function, pruned);
    for (BlockIndex b = 1; b <= u->cfg.count; b++) {
        if (!cfg_is_loop_header(&u->cfg, b) || !plan_loop(u, b))
            continue;
        if (branches_into_body(&u->cfg, b))
            vec_push(u->scratch, &forked, u->cfg.blocks[b].label);
        b = u->cfg.blocks[b].merge - 1;
    }
    if (!u->plans.count)
        return false;
    vec_foreach(const Id, header, &forked)
        ir_split_loop_header(m, *header);
    u->cfg = cfg_of(m, function);

    bool *flagged = arena_zeroed(u->scratch, bool, u->cfg.count + 1);
    vec_foreach(UnrollPlan, plan, &u->plans)
        flagged[cfg_index(&u->cfg, plan->header)] = true;
    loops_close(m, &u->cfg, flagged, u->scratch);
    if (!u->cloner.at.m)
        u->cloner = cloner_make(m);
    cloner_enter_function(&u->cloner, &u->cfg, u->scratch);
    vec_foreach(UnrollPlan, plan, &u->plans)
        unroll_loop(u, plan);
    vec_foreach(UnrollPlan, plan, &u->plans) {
        BlockIndex header = cfg_index(&u->cfg, plan->header);
        for (BlockIndex b = header + 1; b < u->cfg.blocks[header].merge; b++)
            ir_erase(m, u->cfg.blocks[b].label);
    }
    prune_after_branch_changes(m, function);
    return true;
}

Unroller unroller_make(Module *m, Growth *growth, LoopChoice choose, void *state)
{
    return (Unroller){.m = m,
                      .scratch = &m->context->scratch,
                      .choose = choose,
                      .state = state,
                      .floats = float_freedoms(m),
                      .growth = growth,
                      .refused = {{.arena = m->arena}}};
}

bool unroll_loops(Unroller *u, Id function, bool *pruned)
{
    uint32_t rounds = 0;
    while (rounds < MOST_ROUNDS && ir_has_loop(u->m, function) &&
           unroll_outermost_loops(u, function, pruned))
        rounds++;
    if (rounds)
        handles_localize(u->m, function);
    return rounds != 0;
}
