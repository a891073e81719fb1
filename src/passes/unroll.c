/* Unrolls the loops that are marked Unroll and have a known trip count, and any loop whose body
 * runs only once.
 *
 * The iterations are laid one after another inside the loop itself, which then runs once. So breaks
 * stay valid whatever their depth, and no test has to be recognised and removed: simplification
 * decides them, and drops the loop if no break needs it. A loop inside another is unrolled in the
 * next round, when what it counts to may have become a constant. */
#include "analysis/constructs.h"
#include "passes/applies.h"
#include "passes/simplify.h"
#include "passes/trip_count.h"
#include "support/numerals.h"
#include "transform/clone.h"
#include "transform/demote.h"
#include "transform/promote.h"
#include "transform/prune.h"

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
    Folder folder;
    Cloner cloner;
    uint64_t budget;         /* of instructions, for the module */
    uint32_t factor;         /* for partial unrolling; zero for full */
    uint64_t iterations_run; /* to count the trips of loops marked Unroll */
    BitSet refused;          /* headers of the loops that are too large */
    bool reported;
    Cfg cfg;
    const bool *stuck; /* for each block; found on first need */
    VEC(Plan) plans;
} Unroller;

/* The loop being unrolled. Its header holds only phis by now. */
typedef struct Loop {
    Id header, first_block, latch, merge, continue_target;
    IdVec body, phis;
    IdVec merge_phis;
    WordVec *merge_entries; /* for each of those, the entries so far */
    bool has_continues;
} Loop;

/* A `continue` becomes a break from a switch around its iteration, so it cannot be in a switch. */
static bool continues_from_switch(const Cfg *cfg, BlockIndex loop)
{
    cfg_foreach_pred(cfg, cfg->blocks[loop].continue_target, pred)
        for (BlockIndex b = cfg->blocks[pred].header; b > loop; b = cfg->blocks[b].header)
            if (cfg_terminator(cfg, b)->op == OpSwitch)
                return true;
    return false;
}

static uint64_t loop_size(const Cfg *cfg, BlockIndex loop)
{
    uint64_t size = 0;
    for (BlockIndex b = loop; b < cfg->blocks[loop].merge; b++)
        ir_foreach(cfg->m, cfg->blocks[b].label, id)
            size += !ir_is_debug_info(cfg->m, ir_inst(cfg->m, id));
    return size;
}

/* Unrolling multiplies loops, so only the first is reported. */
static void report_limit(Unroller *u, Id merge)
{
    if (!u->reported)
        ir_report(u->m, SPK_WARNING, merge,
                  "this loop is not unrolled, and others may not be: unrolling stops at %d "
                  "instructions or iterations in a module",
                  LIMIT_UNROLLED_INSTRUCTIONS);
    u->reported = true;
}

static uint32_t count_trips(Unroller *u, BlockIndex loop, Id merge, bool asked)
{
    if (u->factor)
        return asked ? u->factor - 1 : TRIP_COUNT_UNKNOWN;
    /* Unasked, the second copy must end at once: at a test that comes first in the loop. */
    if (!asked)
        return trip_count(&u->folder, &u->cfg, loop, 1, &(uint64_t){0});
    if (u->iterations_run < LIMIT_UNROLLED_INSTRUCTIONS)
        return trip_count(&u->folder, &u->cfg, loop, LIMIT_UNROLLED_ITERATIONS, &u->iterations_run);
    report_limit(u, merge);
    return TRIP_COUNT_UNKNOWN;
}

static bool plan_loop(Unroller *u, BlockIndex loop)
{
    const Cfg *cfg = &u->cfg;
    Id header = cfg->blocks[loop].label, merge = ir_merge_inst(u->m, header);
    uint32_t control = ir_arg(u->m, merge, 2);
    bool asked = control & LoopControlUnrollMask;
    if (control & LoopControlDontUnrollMask || !cfg_is_reachable(cfg, loop_latch(cfg, loop)) ||
        bitset_has(&u->refused, header) || continues_from_switch(cfg, loop))
        return false;
    uint32_t trips = count_trips(u, loop, merge, asked);
    if (trips == TRIP_COUNT_UNKNOWN ||
        (!asked && trips && cfg->blocks[loop_latch(cfg, loop)].succ_count > 1))
        return false;

    u->stuck = u->stuck ? u->stuck : demote_find_stuck_loops(cfg, u->scratch);
    if (u->stuck[loop] && !(u->m->context->flags & SPK_BEFORE_HLSL_LEGALIZATION))
        return false;

    uint64_t size = loop_size(cfg, loop) * (trips + 1);
    if (size > u->budget) {
        if (asked)
            report_limit(u, merge);
        bitset_add(&u->refused, header);
        return false;
    }
    u->budget -= size;
    vec_push(u->scratch, &u->plans, (Plan){header, trips});
    return true;
}

static Loop describe_loop(Unroller *u, BlockIndex index)
{
    Module *m = u->m;
    const Cfg *cfg = &u->cfg;
    const CfgBlock *header = &cfg->blocks[index];
    Loop loop = {.header = header->label,
                 .first_block = cfg_terminator(cfg, index)->args[0],
                 .latch = cfg->blocks[loop_latch(cfg, index)].label,
                 .merge = cfg->blocks[header->merge].label,
                 .continue_target = cfg->blocks[header->continue_target].label,
                 .has_continues = construct_has_jump_to(cfg, index, header->continue_target)};
    for (BlockIndex b = index + 1; b < header->merge; b++)
        vec_push(u->scratch, &loop.body, cfg->blocks[b].label);
    ir_foreach_phi(m, loop.header, phi)
        vec_push(u->scratch, &loop.phis, phi);
    ir_foreach_phi(m, loop.merge, phi)
        vec_push(u->scratch, &loop.merge_phis, phi);
    loop.merge_entries = arena_zeroed(u->scratch, WordVec, loop.merge_phis.count);
    return loop;
}

static void note_exits(Unroller *u, Loop *loop)
{
    for (uint32_t i = 0; i < loop->merge_phis.count; i++) {
        const Inst *phi = ir_inst(u->m, loop->merge_phis.data[i]);
        for (uint32_t j = 0; j < phi->count; j += 2) {
            Id parent = cloner_lookup(&u->cloner, phi->args[j + 1]);
            if (parent != phi->args[j + 1])
                words_append(u->scratch, &loop->merge_entries[i],
                             WORDS(cloner_lookup(&u->cloner, phi->args[j]), parent));
        }
    }
}

/* Fills `start` with an iteration whose phis hold `values`, and puts those for the next there. */
static void copy_iteration(Unroller *u, Loop *loop, Id start, Id next, Id *values)
{
    Module *m = u->m;
    Cloner *cloner = &u->cloner;
    cloner_reset(cloner);
    cloner_substitute(cloner, loop->header, start);
    for (uint32_t i = 0; i < loop->phis.count; i++)
        cloner_substitute(cloner, loop->phis.data[i], values[i]);
    clone_blocks(cloner, loop->body.data, loop->body.count, u->cfg.function);
    ir_retarget(m, cloner_lookup(cloner, loop->latch), start, next);

    Builder b = builder_at_end(m, start);
    Id body = cloner_lookup(cloner, loop->first_block);
    b.location = ir_inst(m, ir_terminator(m, loop->header))->location;
    if (loop->has_continues) {
        build(&b, OpSelectionMerge, 0,
              WORDS(cloner_lookup(cloner, loop->continue_target), SelectionControlNoneMask));
        build(&b, OpSwitch, 0, WORDS(ir_const_uint(m, 0), body));
    } else {
        build(&b, OpBranch, 0, WORDS(body));
    }
    note_exits(u, loop);
    for (uint32_t i = 0; i < loop->phis.count; i++)
        values[i] =
            cloner_lookup(cloner, ir_phi_value(ir_inst(m, loop->phis.data[i]), loop->latch));
}

static void unroll_loop(Unroller *u, const Plan *plan)
{
    Module *m = u->m;
    Id function = u->cfg.function;
    Loop loop = describe_loop(u, cfg_index(&u->cfg, plan->header));
    Id *values = arena_copy(u->scratch, loop.phis.data, loop.phis.count * sizeof(Id));
    Id first = ir_add_block(m, function, 0), start = first;
    for (uint32_t i = 0; i <= plan->trips; i++) {
        Id next = ir_add_block(m, function, 0);
        copy_iteration(u, &loop, start, next, values);
        start = next;
    }

    /* The new continue target follows the last iteration. Only partial unrolling reaches it. */
    for (uint32_t i = 0; u->factor && i < loop.phis.count; i++)
        ir_phi_add(m, loop.phis.data[i], values[i], start);
    ir_add(m, start, OpBranch, 0, WORDS(loop.header));
    ir_rewrite(m, ir_merge_inst(m, loop.header), OpLoopMerge,
               WORDS(loop.merge, start, LoopControlDontUnrollMask));
    ir_set_branch(m, loop.header, first);
    for (uint32_t i = 0; i < loop.merge_phis.count; i++) {
        const Inst *phi = ir_inst(m, loop.merge_phis.data[i]);
        WordVec *entries = &loop.merge_entries[i];
        words_append(u->scratch, entries, phi->args, phi->count); /* pruning drops the old exits */
        ir_rewrite(m, loop.merge_phis.data[i], OpPhi, entries->data, entries->count);
    }
}

static bool unroll_outermost_loops(Unroller *u, Id function)
{
    Module *m = u->m;
    bool pruned = false;
    u->plans.count = 0;
    u->stuck = NULL;
    u->cfg = pruned_cfg(m, function, &pruned);
    for (BlockIndex b = 1; b <= u->cfg.count; b++)
        if (cfg_is_loop_header(&u->cfg, b) && u->cfg.blocks[b].merge > b && plan_loop(u, b))
            b = u->cfg.blocks[b].merge - 1;
    if (!u->plans.count)
        return false;

    bool *flagged = arena_zeroed(u->scratch, bool, u->cfg.count + 1);
    vec_foreach(Plan, plan, &u->plans)
        flagged[cfg_index(&u->cfg, plan->header)] = true;
    demote_values_leaving_loops(m, &u->cfg, flagged, u->scratch);
    /* In this order, so that the stores of a header's phis are copied with the body. */
    vec_foreach(Plan, plan, &u->plans)
        ir_split_loop_header(m, plan->header);
    u->cfg = cfg_of(m, function);
    vec_foreach(Plan, plan, &u->plans)
        unroll_loop(u, plan);
    prune_after_branch_changes(m, function);
    return true;
}

static Changes unroll(Pass *pass, uint32_t factor)
{
    if (!any_function(pass->m, ir_has_loop))
        return 0;
    Module *m = pass->m;
    Unroller u = {.m = m,
                  .scratch = pass->scratch,
                  .folder = fold_prepare(m),
                  .cloner = cloner_make(m),
                  .budget = LIMIT_UNROLLED_INSTRUCTIONS,
                  .factor = factor,
                  .refused = {{.arena = pass->scratch}}};
    Promoter promoter = promoter_make(m);
    Convergence convergence = convergence_make(m);
    Simplifier *simplifier = NULL;
    Changes changes = 0;
    ir_foreach_function(m, function) {
        if (!ir_is_structured(m) || !ir_is_editable(m, function) || !ir_has_loop(m, function))
            continue;
        for (uint32_t round = 0; round < MOST_ROUNDS && unroll_outermost_loops(&u, function);
             round++) {
            if (!simplifier)
                simplifier = simplifier_create(pass);
            promote_variables(&promoter, function, pass->scratch);
            simplify_function(simplifier, function);
            simplify_cfg_function(m, &convergence, function, pass->scratch);
            changes = CHANGED_ALL;
        }
    }
    return changes;
}

Changes pass_unroll(Pass *pass)
{
    return unroll(pass, 0);
}

/* Each copy keeps its exit test, so the trip count need not be known. */
Changes pass_unroll_partially(Pass *pass)
{
    uint64_t factor;
    if (numeral_parse_integer(pass->options, strlen(pass->options), 32, false, &factor) !=
            NUMERAL_OK ||
        !factor || factor > LIMIT_UNROLLED_ITERATIONS)
        fail(pass->m->context, SPK_INVALID_ARGUMENT,
             "the unroll factor must be from 1 to %d, not '%s'", LIMIT_UNROLLED_ITERATIONS,
             pass->options);
    return factor > 1 ? unroll(pass, (uint32_t)factor) : 0;
}
