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
#include "passes/applies.h"
#include "passes/legalize/constant_operands.h"
#include "passes/legalize/holders.h"
#include "passes/pass.h"

enum {
    LONGEST_SEARCH = 4096, /* values, from one operand */
    LONGEST_COPY = 8,      /* steps from an input to where it is interpolated */
    MOST_COPIES = 64       /* of code that picks from a list */
};

typedef struct Write {
    Id store;
    uint32_t next;
} Write;

typedef struct Finder {
    Module *m;
    IndexMap held;

    /* For the function as it is in this round. */
    uint64_t unrolled; /* the growth before the round */
    Id function;
    IndexMap first_writes; /* from a local variable to its list in `writes` */
    VEC(Write) writes;
    IndexMap trips;             /* for each loop, plus one */
    BitSet searched[2], wanted; /* operands, by whether they must be constants; loop headers */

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
    if (must_be_constant || (is_closed && are_short(u, &f->loops)))
        vec_foreach(const BlockIndex, loop, &f->loops)
            bitset_add(&f->wanted, u->cfg.blocks[*loop].label);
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
    f->wanted = f->searched[0] = f->searched[1] = (BitSet){f->first_writes};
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

static uint32_t choose_if_wanted(Unroller *u, BlockIndex loop)
{
    Finder *f = u->state;
    /* A round has no plans when it starts, and the one before it had. */
    if (f->function != u->cfg.function || (!u->plans.count && f->unrolled != u->growth->unrolled))
        survey(u);
    return bitset_has(&f->wanted, u->cfg.blocks[loop].label) ? trips_of(u, loop)
                                                             : TRIP_COUNT_UNKNOWN;
}

Changes pass_unroll_for_legality(Pass *pass)
{
    Module *m = pass->m;
    if (!ir_is_structured(m) || !any_function(m, ir_has_loop))
        return 0;
    Finder f = {
        .m = m, .held = count_held_resources(m, pass->scratch), .visits = {.arena = m->arena}};
    Unroller u = unroller_make(m, pass->growth, choose_if_wanted, &f);
    u.overrides_dont_unroll = true;
    bool changed = false, pruned = false;
    ir_foreach_editable(m, function)
        changed |= unroll_loops(&u, function, &pruned);
    return changed ? CHANGED_ALL : pruned ? CHANGED_BRANCHES : 0;
}
