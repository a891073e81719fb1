/* Unrolls the loops that are marked Unroll and have a known trip count, and any loop whose body
 * runs only once.
 *
 * The cloner lays the iterations one after another, and decides their tests as it goes. If breaks
 * are left, the loop stays around them and runs once, so that they are valid whatever their depth.
 * A loop inside another is unrolled in the next round, when what it counts to may have become a
 * constant. */
#include "analysis/constructs.h"
#include "analysis/trip_count.h"
#include "base/bounds.h"
#include "edit/clone.h"
#include "edit/handles.h"
#include "edit/loop_copies.h"
#include "edit/loop_exits.h"
#include "edit/prune.h"
#include "edit/values.h"
#include "passes/applies.h"
#include "passes/pass.h"

enum {
    MOST_ROUNDS = 16
};

typedef struct Plan {
    Id header;
    uint32_t trips;
} Plan;

typedef struct Unroller {
    Module *m;
    Arena *scratch;
    FloatFreedoms floats;
    Cloner cloner;
    Growth *growth;
    uint32_t factor; /* for partial unrolling; zero for full */
    BitSet refused;  /* headers of the loops that are too large */
    Cfg cfg;
    const bool *stuck; /* for each block; found on first need */
    VEC(Plan) plans;
} Unroller;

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
static void report_limit(Unroller *u, Id merge)
{
    if (!u->growth->is_reported)
        ir_report(u->m, SPK_WARNING, merge,
                  "this loop is not unrolled, and others may not be: unrolling stops at %d "
                  "instructions or iterations in a module",
                  LIMIT_UNROLLED_INSTRUCTIONS);
    u->growth->is_reported = true;
}

static uint32_t count_trips(Unroller *u, BlockIndex loop, Id merge, bool asked)
{
    if (u->factor)
        return asked ? u->factor - 1 : TRIP_COUNT_UNKNOWN;
    /* Unasked, the second copy must end at once: at a test that comes first in the loop. */
    if (!asked)
        return trip_count(&u->floats, &u->cfg, loop, 1, &(uint64_t){0});
    if (u->growth->trips_counted < LIMIT_UNROLLED_INSTRUCTIONS)
        return trip_count(&u->floats, &u->cfg, loop, LIMIT_UNROLLED_ITERATIONS,
                          &u->growth->trips_counted);
    report_limit(u, merge);
    return TRIP_COUNT_UNKNOWN;
}

static bool plan_loop(Unroller *u, BlockIndex loop)
{
    const Cfg *cfg = &u->cfg;
    Id header = cfg->blocks[loop].label, merge = ir_merge_inst(u->m, header);
    uint32_t control = ir_as_loop_merge(u->m, merge)->control;
    bool asked = control & LoopControlUnrollMask;
    if (control & LoopControlDontUnrollMask || !cfg_is_reachable(cfg, loop_latch(cfg, loop)) ||
        bitset_has(&u->refused, header) || continues_from_switch(cfg, loop))
        return false;
    uint32_t trips = count_trips(u, loop, merge, asked);
    if (trips == TRIP_COUNT_UNKNOWN ||
        (!asked && trips && cfg->blocks[loop_latch(cfg, loop)].succ_count > 1))
        return false;

    u->stuck = u->stuck ? u->stuck : loops_find_unclosable(cfg, u->scratch);
    if (u->stuck[loop] && !(u->m->context->flags & SPK_BEFORE_HLSL_LEGALIZATION))
        return false;

    uint64_t size = loop_instruction_count(cfg, loop) * (trips + 1);
    if (u->growth->unrolled + size > LIMIT_UNROLLED_INSTRUCTIONS) {
        if (asked)
            report_limit(u, merge);
        bitset_add(&u->refused, header);
        return false;
    }
    u->growth->unrolled += size;
    vec_push(u->scratch, &u->plans, (Plan){header, trips});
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
        loop.values[i] = u->factor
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
    for (uint32_t i = 0; u->factor && end && i < loop->phis.count; i++)
        ir_phi_add(m, loop->phis.data[i], loop->values[i], latch);
    Builder b = builder_before(m, ir_terminator(m, header));
    build(&b, OpLoopMerge, 0,
          WORDS(u->cfg.blocks[loop->merge].label, latch, LoopControlDontUnrollMask));
}

static void unroll_loop(Unroller *u, const Plan *plan)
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
    u->plans.count = 0;
    u->stuck = NULL;
    u->cfg = pruned_cfg(m, function, pruned);
    for (BlockIndex b = 1; b <= u->cfg.count; b++) {
        if (!cfg_is_loop_header(&u->cfg, b) || u->cfg.blocks[b].merge <= b || !plan_loop(u, b))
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
    vec_foreach(Plan, plan, &u->plans)
        flagged[cfg_index(&u->cfg, plan->header)] = true;
    loops_close(m, &u->cfg, flagged, u->scratch);
    cloner_enter_function(&u->cloner, &u->cfg, u->scratch);
    vec_foreach(Plan, plan, &u->plans)
        unroll_loop(u, plan);
    vec_foreach(Plan, plan, &u->plans) {
        BlockIndex header = cfg_index(&u->cfg, plan->header);
        for (BlockIndex b = header + 1; b < u->cfg.blocks[header].merge; b++)
            ir_erase(m, u->cfg.blocks[b].label);
    }
    prune_after_branch_changes(m, function);
    return true;
}

static Changes unroll(Pass *pass, uint32_t factor)
{
    Module *m = pass->m;
    if (!ir_is_structured(m) || !any_function(m, ir_has_loop))
        return 0;
    Unroller u = {.m = m,
                  .scratch = pass->scratch,
                  .floats = float_freedoms(m),
                  .cloner = cloner_make(m),
                  .growth = pass->growth,
                  .factor = factor,
                  .refused = {{.arena = pass->scratch}}};
    bool changed = false, pruned = false;
    ir_foreach_function(m, function) {
        uint32_t rounds = 0;
        while (rounds < MOST_ROUNDS && ir_is_editable(m, function) && ir_has_loop(m, function) &&
               unroll_outermost_loops(&u, function, &pruned))
            rounds++;
        if (rounds)
            handles_localize(m, function);
        changed |= rounds != 0;
    }
    return changed ? CHANGED_ALL : pruned ? CHANGED_BRANCHES : 0;
}

Changes pass_unroll(Pass *pass)
{
    return unroll(pass, 0);
}

const ValueType unroll_factor_value = {
    "FACTOR", .fields = {{FIELD_INTEGER, .least = 1, .most = LIMIT_UNROLLED_ITERATIONS}}};

/* Each copy keeps its exit test, so the trip count need not be known. */
Changes pass_unroll_partially(Pass *pass)
{
    uint32_t factor = (uint32_t)pass->value.parts[0].number;
    return factor > 1 ? unroll(pass, factor) : 0;
}
