#include "analysis/trip_count.h"

#include "analysis/constants.h"
#include "analysis/constructs.h"
#include "ir/ir.h"

enum {
    MOST_NODES = 32,
    MOST_TESTS = 8
};

/* The values that the exit test is computed from, each after its operands, and the header's phis.
 */
typedef struct Slice {
    const FloatFreedoms *floats;
    const Cfg *cfg;
    BlockIndex loop;
    Id latch;
    Id nodes[MOST_NODES];
    Constant values[MOST_NODES]; /* in the iteration being run; without rows if not known */
    uint32_t count;
    uint32_t iterations_run;
} Slice;

static uint32_t find_node(const Slice *s, Id id)
{
    uint32_t i = 0;
    while (i < s->count && s->nodes[i] != id)
        i++;
    return i;
}

static bool read_value(const Slice *s, Id id, Constant *value)
{
    uint32_t i = find_node(s, id);
    if (i == s->count)
        return constant_numbers(s->cfg->m, id, value);
    *value = s->values[i];
    return value->rows != 0;
}

/* The constant that a header's phi starts with on each way in, or zero. */
static Id initial_value(const Slice *s, const Inst *phi)
{
    Id initial = 0;
    ir_foreach_entry(phi, entry) {
        if (entry->from == s->latch)
            continue;
        if (!ir_is_constant(s->cfg->m, entry->value) || (initial && initial != entry->value))
            return 0;
        initial = entry->value;
    }
    return initial;
}

static bool add_to_slice(Slice *s, Id id, uint32_t depth)
{
    const Module *m = s->cfg->m;
    const Inst *inst = ir_inst(m, id);
    if (op_is_plain_constant(inst->op) || find_node(s, id) < s->count)
        return true;
    Id initial = 0;
    if (inst->op == OpPhi) {
        if (cfg_block_of(s->cfg, id) != s->loop || !(initial = initial_value(s, inst)))
            return false;
    } else {
        const Id *operands;
        uint32_t count = constant_operands(m, inst, &operands);
        if (!count || depth == MOST_NODES)
            return false;
        for (uint32_t i = 0; i < count; i++)
            if (!add_to_slice(s, operands[i], depth + 1))
                return false;
    }
    if (s->count == MOST_NODES)
        return false;
    s->nodes[s->count] = id;
    return constant_numbers(m, initial, &s->values[s->count++]) || !initial;
}

/* Adds what the phis take from the back edge, which may bring in more phis. */
static bool close_slice(Slice *s)
{
    for (uint32_t i = 0; i < s->count; i++) {
        const Inst *inst = ir_inst(s->cfg->m, s->nodes[i]);
        if (inst->op == OpPhi && !add_to_slice(s, ir_phi_value(inst, s->latch), 0))
            return false;
    }
    return true;
}

static void run_iteration(Slice *s)
{
    const Module *m = s->cfg->m;
    for (uint32_t i = 0; i < s->count; i++) {
        const Id *operands;
        Constant values[MOST_COMPUTED_OPERANDS], results[2];
        uint32_t count = constant_operands(m, ir_inst(m, s->nodes[i]), &operands), known = 0;
        while (known < count && read_value(s, operands[known], &values[known]))
            known++;
        if (!count)
            continue;
        s->values[i].rows = 0;
        if (known == count && constant_compute(m, s->floats, s->nodes[i], values, count, results) &&
            !results[1].rows)
            s->values[i] = results[0];
    }
}

static void take_back_edge(Slice *s)
{
    Constant next[MOST_NODES];
    for (uint32_t i = 0; i < s->count; i++) {
        const Inst *inst = ir_inst(s->cfg->m, s->nodes[i]);
        if (inst->op != OpPhi || !read_value(s, ir_phi_value(inst, s->latch), &next[i]))
            next[i].rows = 0;
    }
    memcpy(s->values, next, s->count * sizeof *next);
}

static uint32_t count_for_test(Slice *s, Id condition, bool stay_if, uint32_t most)
{
    s->count = 0;
    if (!add_to_slice(s, condition, 0) || !close_slice(s))
        return TRIP_COUNT_UNKNOWN;
    for (uint32_t trips = 0; trips <= most; trips++) {
        Constant outcome;
        run_iteration(s);
        s->iterations_run++;
        if (!read_value(s, condition, &outcome))
            break;
        if (outcome.bits[0] != stay_if)
            return trips;
        take_back_edge(s);
    }
    return TRIP_COUNT_UNKNOWN;
}

/* Whether a branch to this label is sure to end the loop. */
static bool leaves_loop(const Cfg *cfg, BlockIndex loop, Id label)
{
    const CfgBlock *header = &cfg->blocks[loop];
    BlockIndex b = cfg_index(cfg, label);
    if (b == header->merge || !cfg->blocks[b].succ_count)
        return true;
    return b > loop && cfg->blocks[b].succ_count == 1 &&
           cfg->succs[cfg->blocks[b].first_succ] == header->merge;
}

uint32_t trip_count(const FloatFreedoms *floats, const Cfg *cfg, BlockIndex loop, uint32_t most,
                    uint64_t *work)
{
    BlockIndex latch = loop_latch(cfg, loop);
    Slice s; /* its values are large, and are set as its nodes are */
    s.floats = floats;
    s.cfg = cfg;
    s.loop = loop;
    s.latch = cfg->blocks[latch].label;
    s.iterations_run = 0;
    uint32_t best = TRIP_COUNT_UNKNOWN, tests = 0;
    /* Only a test that dominates the back edge runs in every iteration. */
    for (BlockIndex b = latch; b >= loop && tests < MOST_TESTS; b = cfg->blocks[b].idom) {
        const Inst *branch = cfg_terminator(cfg, b);
        if (branch->op != OpBranchConditional || construct_loop_of(cfg, b) != loop)
            continue;
        bool stay_if = leaves_loop(cfg, loop, as_conditional(branch)->if_false);
        if (stay_if == leaves_loop(cfg, loop, as_conditional(branch)->if_true))
            continue;
        uint32_t count =
            count_for_test(&s, as_conditional(branch)->condition, stay_if, MIN(most, best));
        best = MIN(best, count);
        tests++;
    }
    *work += s.iterations_run;
    return best;
}
