/* Unrolls the counted loops whose counters give what has to be a constant, hint or no hint.
 *
 * From each such operand a search goes back through arithmetic, phis, the branches that decide
 * those, and local variables. If it meets only constants, unrolling the loops whose phis it met
 * makes the operand one.
 *
 * An index into a list of resources need not be a constant, but each use is a branch otherwise. So
 * its loops are unrolled too, if they are short and not marked DontUnroll. */
#include "analysis/constructs.h"
#include "analysis/pointer_flow.h"
#include "edit/prune.h"
#include "passes/applies.h"
#include "passes/legalize/constant_operands.h"
#include "passes/legalize/continues.h"
#include "passes/legalize/dry_run.h"
#include "passes/legalize/holders.h"
#include "passes/pass.h"

enum {
    DRY_RUN_BUDGET = 1 << 20, /* instructions, in a module */
    MOST_SWITCHES = 64,       /* that are rid of their continues, in a function */
    LONGEST_SEARCH = 4096,    /* values, from one operand */
    LONGEST_COPY = 8,         /* steps from an input to where it is interpolated */
    MOST_COPIES = 64          /* of code that picks from a list */
};

typedef struct Write {
    Id store;
    uint32_t next;
} Write;

typedef struct Finder {
    Module *m;
    IndexMap held;
    KnownBits known;
    uint32_t dry_run_budget;
    bool has_loose_bound; /* so the last copy's test may be one that only ranges decide */

    /* For the function as it is in this round. */
    uint64_t unrolled; /* the growth before the round */
    Id function;
    IndexMap first_writes; /* from a local variable to its list in `writes` */
    VEC(Write) writes;
    IndexMap trips;        /* for each loop, plus one */
    BitSet searched[2];    /* operands, by whether they must be constants */
    BitSet wanted, needed; /* loop headers; the second for what must be a constant */

    /* For one search. */
    IndexMap visits; /* the number of the last search that met each value */
    uint32_t search;
    IdVec values;
    WordVec loops;
} Finder;

static uint32_t trips_of(Unroller *u, BlockIndex loop)
{
    Finder *f = u->state;
    if (!map_get(&f->trips, loop))
        map_set(&f->trips, loop, 1 + unroller_count_trips(u, loop));
    return map_get(&f->trips, loop) - 1;
}

static void follow(Finder *f, Id value)
{
    if (map_get(&f->visits, value) == f->search)
        return;
    map_set(&f->visits, value, f->search);
    vec_push(f->m->arena, &f->values, value);
}

static void follow_branch(Finder *f, const Cfg *cfg, BlockIndex b)
{
    if (cfg->blocks[b].succ_count > 1)
        follow(f, as_choice(cfg_terminator(cfg, b))->selector);
}

static void follow_loop(Unroller *u, BlockIndex loop)
{
    Finder *f = u->state;
    const Cfg *cfg = &u->cfg;
    if (map_get(&f->visits, cfg->blocks[loop].label) == f->search)
        return;
    map_set(&f->visits, cfg->blocks[loop].label, f->search);
    vec_push(f->m->arena, &f->loops, loop);
    /* It may count up to the counter of a loop around it. */
    if (trips_of(u, loop) == TRIP_COUNT_UNKNOWN)
        follow_branch(f, cfg, cfg->blocks[cfg->blocks[loop].merge].idom);
}

static void follow_phi(Unroller *u, Id phi)
{
    Finder *f = u->state;
    const Cfg *cfg = &u->cfg;
    BlockIndex b = cfg_block_of(cfg, phi);
    if (cfg_is_loop_header(cfg, b))
        follow_loop(u, b);
    else
        follow_branch(f, cfg, cfg->blocks[b].idom);
    ir_foreach_entry(ir_inst(f->m, phi), entry)
        follow(f, entry->value);
}

/* False if the value depends on more than its operands. */
static bool follow_value(Unroller *u, Id id)
{
    Finder *f = u->state;
    const Module *m = f->m;
    const Inst *inst = ir_inst(m, id);
    if (inst->op == OpVariable) {
        for (uint32_t i = map_get(&f->first_writes, id); i; i = f->writes.data[i - 1].next)
            follow(f, f->writes.data[i - 1].store);
        return ir_is_own_memory(m, id);
    }
    if (!ir_function_of(m, id))
        return !op_is_spec_constant(inst->op);
    if (inst->op == OpPhi) {
        follow_phi(u, id);
        return true;
    }
    ir_foreach_id(inst, ref)
        follow(f, *ref);
    return inst->op == OpLoad || inst->op == OpStore || ir_effect(m, inst) >= EFFECT_GUARDED;
}

static bool are_short(Unroller *u, const WordVec *loops)
{
    uint64_t copies = 1;
    vec_foreach(const BlockIndex, loop, loops) {
        uint32_t trips = trips_of(u, *loop);
        copies *= trips == TRIP_COUNT_UNKNOWN ? 2 : MAX(trips, 1);
        if (copies > MOST_COPIES || loop_control(&u->cfg, *loop) & LoopControlDontUnrollMask)
            return false;
    }
    return true;
}

static void search_from(Unroller *u, Id operand, bool must_be_constant)
{
    Finder *f = u->state;
    if (!ir_function_of(f->m, operand) || !bitset_add(&f->searched[must_be_constant], operand))
        return;
    f->search++;
    f->values.count = f->loops.count = 0;
    follow(f, operand);
    bool is_closed = true;
    for (uint32_t i = 0; i < f->values.count && (is_closed || must_be_constant); i++) {
        is_closed &= i < LONGEST_SEARCH && follow_value(u, f->values.data[i]);
        if (i == LONGEST_SEARCH)
            break;
    }
    /* What seems to vary may lie in a branch or an element that is never taken. */
    if (!must_be_constant && !(is_closed && are_short(u, &f->loops)))
        return;
    vec_foreach(const BlockIndex, loop, &f->loops) {
        bitset_add(&f->wanted, u->cfg.blocks[*loop].label);
        if (must_be_constant)
            bitset_add(&f->needed, u->cfg.blocks[*loop].label);
    }
}

/* Only a pointer into the input itself can be interpolated, and not one into its copy. */
static void search_from_interpolant(Unroller *u, Id id, uint32_t depth)
{
    const Finder *f = u->state;
    const Module *m = u->m;
    const Inst *inst = ir_inst(m, id);
    if (op_is_access_chain(inst->op) && ir_is_own_memory(m, id)) {
        ir_foreach_index(inst, index)
            search_from(u, *index, true);
    } else if (depth && inst->op == OpVariable) { /* a temporary, which is stored to once */
        uint32_t write = map_get(&f->first_writes, id);
        if (write)
            search_from_interpolant(u, ir_as_store(m, f->writes.data[write - 1].store)->value,
                                    depth - 1);
    } else if (depth && (inst->op == OpLoad || inst->op == OpCompositeExtract ||
                         inst->op == OpVectorShuffle)) {
        search_from_interpolant(u, inst->args[0], depth - 1);
    }
}

static void search_from_chain(Unroller *u, const Inst *chain)
{
    const Finder *f = u->state;
    const Module *m = u->m;
    Id base = as_chain(chain)->base, type = ir_pointee_of(m, base);
    if (!map_get(&f->held, ir_pointee_type(m, chain->type)))
        return;
    ir_foreach_index(chain, index) {
        if (ir_is_own_memory(m, base) || is_array_of_structs(m, type))
            search_from(u, *index, false);
        type = ir_indexed_type(m, type, *index);
    }
}

static void survey(Unroller *u)
{
    Finder *f = u->state;
    Module *m = f->m;
    f->function = u->cfg.function;
    f->unrolled = u->growth->unrolled;
    f->first_writes = f->trips = (IndexMap){.arena = u->scratch};
    f->wanted = f->needed = f->searched[0] = f->searched[1] = (BitSet){f->first_writes};
    f->writes.count = 0;
    ir_foreach_in_function(m, f->function, id) {
        if (ir_op(m, id) != OpStore || !ir_is_own_memory(m, ir_as_store(m, id)->pointer))
            continue;
        Id variable = pointer_root(m, ir_as_store(m, id)->pointer);
        vec_push(m->arena, &f->writes, (Write){id, map_get(&f->first_writes, variable)});
        map_set(&f->first_writes, variable, f->writes.count);
    }
    ir_foreach_in_function(m, f->function, id) {
        const Inst *inst = ir_inst(m, id);
        uint32_t glsl = ir_glsl_op(m, inst);
        if (op_is_access_chain(inst->op))
            search_from_chain(u, inst);
        else if (glsl >= GlslInterpolateAtCentroid && glsl <= GlslInterpolateAtOffset)
            search_from_interpolant(u, as_ext_inst(inst)->operands[0], LONGEST_COPY);
        else
            search_from(u, find_variable_operand(m, inst).value, true);
    }
}

static uint32_t bound_by_dry_run(Unroller *u, BlockIndex loop)
{
    Finder *f = u->state;
    if (f->dry_run_budget <= u->cfg.count)
        return TRIP_COUNT_UNKNOWN;
    f->dry_run_budget -= u->cfg.count;
    ArenaMark mark = arena_mark(u->scratch);
    known_bits_begin(&f->known, &u->cfg, u->scratch);
    for (BlockIndex b = CFG_ENTRY; b <= u->cfg.count; b++)
        known_bits_enter_block(&f->known, b);
    uint32_t trips = dry_run_trips(&f->known, &u->floats, loop, &f->dry_run_budget);
    known_bits_end(&f->known);
    arena_release(u->scratch, mark);
    f->has_loose_bound |= trips != TRIP_COUNT_UNKNOWN;
    return trips;
}

static uint32_t choose_if_wanted(Unroller *u, BlockIndex loop)
{
    Finder *f = u->state;
    Id header = u->cfg.blocks[loop].label;
    /* A round has no plans when it starts, and the one before it had. */
    if (f->function != u->cfg.function || (!u->plans.count && f->unrolled != u->growth->unrolled))
        survey(u);
    uint32_t trips = bitset_has(&f->wanted, header) ? trips_of(u, loop) : TRIP_COUNT_UNKNOWN;
    return trips == TRIP_COUNT_UNKNOWN && bitset_has(&f->needed, header) ? bound_by_dry_run(u, loop)
                                                                         : trips;
}

static bool free_one_switch(Unroller *u, Id function, bool *pruned)
{
    Finder *f = u->state;
    u->cfg = pruned_cfg(u->m, function, pruned);
    f->function = 0;
    for (BlockIndex b = CFG_ENTRY; b <= u->cfg.count; b++) {
        BlockIndex header = cfg_is_loop_header(&u->cfg, b) ? continues_find_switch(&u->cfg, b) : 0;
        if (header && !f->function)
            survey(u);
        if (header && bitset_has(&f->needed, u->cfg.blocks[b].label) &&
            continues_leave_switch(u->m, &u->cfg, header, u->scratch)) {
            f->function = 0;
            return true;
        }
    }
    return false;
}

/* After the last turn of `i < min(n, 4)` comes a copy that never runs, and whose offset may lie
 * beyond its table. */
static void decide_by_ranges(Unroller *u, Id function)
{
    Finder *f = u->state;
    Cfg cfg = cfg_of(u->m, function);
    Id *decided = arena_zeroed(u->scratch, Id, cfg.count + 1);
    known_bits_begin(&f->known, &cfg, u->scratch);
    for (BlockIndex b = CFG_ENTRY; b <= cfg.count; b++) {
        if (!known_bits_enter_block(&f->known, b) || cfg.blocks[b].succ_count < 2 ||
            cfg_terminator(&cfg, b)->op != OpBranchConditional)
            continue;
        Range condition = known_bits_decide_branch(&f->known, b);
        decided[b] = range_is_exact(&condition) ? ir_const_bool(u->m, condition.ones) : 0;
    }
    known_bits_end(&f->known);
    for (BlockIndex b = CFG_ENTRY; b <= cfg.count; b++)
        if (decided[b])
            as_conditional(cfg_terminator(&cfg, b))->condition = decided[b];
}

static bool unroll_in_function(Unroller *u, Id function, bool *pruned)
{
    Finder *f = u->state;
    uint32_t switches = 0;
    while (switches < MOST_SWITCHES && free_one_switch(u, function, pruned))
        switches++;
    f->has_loose_bound = false;
    if (!unroll_loops(u, function, pruned))
        return switches != 0;
    if (f->has_loose_bound)
        decide_by_ranges(u, function);
    return true;
}

Changes pass_unroll_for_legality(Pass *pass)
{
    Module *m = pass->m;
    if (!ir_is_structured(m) || !any_function(m, ir_has_loop))
        return 0;
    Finder f = {.m = m,
                .held = count_held_resources(m, pass->scratch),
                .known = known_bits_make(m),
                .dry_run_budget = DRY_RUN_BUDGET,
                .visits = {.arena = m->arena}};
    Unroller u = unroller_make(m, pass->growth, choose_if_wanted, &f);
    u.overrides_dont_unroll = true;
    bool changed = false, pruned = false;
    ir_foreach_editable(m, function)
        changed |= ir_has_loop(m, function) && unroll_in_function(&u, function, &pruned);
    return changed ? CHANGED_ALL : pruned ? CHANGED_BRANCHES : 0;
}
