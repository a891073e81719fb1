/* Replaces an `if` by selects when its arms are harmless and cost less than the branch does.
 * Constructs are taken in the order that they end, so an inner one is flat before its outer one is
 * looked at.
 *
 * A uniform branch costs little and skips an arm for good, so only the cheapest of those go. Most
 * ifs are decided either way without knowing which kind they are, so uniformity is worked out in a
 * second round, and only if the first left one in doubt. */
#include "analysis/cost.h"
#include "analysis/speculation.h"
#include "base/bounds.h"
#include "edit/prune.h"
#include "edit/values.h"
#include "passes/applies.h"
#include "passes/pass.h"

enum {
    MOST_COST_WHEN_ASKED = 1024,
    FORBIDDEN = COST_MOST
};

typedef struct Converter {
    Module *m;
    Arena *scratch;
    MemoryFacts memory;
    Uniformity uniformity;
    bool knows_uniformity, is_in_doubt;
} Converter;

/* It stops counting above `most`. */
static uint32_t cost_of_arm(const Converter *c, Id arm, Id merge, uint32_t most)
{
    const Module *m = c->m;
    if (arm == merge)
        return 0;
    Id terminator = ir_terminator(m, arm);
    if (ir_op(m, terminator) != OpBranch || ir_as_branch(m, terminator)->target != merge)
        return FORBIDDEN;
    uint32_t cost = 0;
    for (Id id = ir_first(m, arm); id != terminator && cost <= most; id = ir_next(m, id))
        cost += speculation_is_safe(&c->memory, id) ? cost_of(m, id) : FORBIDDEN;
    return cost;
}

static uint32_t cost_of_selects(const Module *m, Id merge)
{
    uint32_t cost = 0;
    ir_foreach_phi(m, merge, phi) {
        Id type = ir_type_of(m, phi);
        if (ir_op(m, type) == OpTypeMatrix || !type_allows_arithmetic(m, type) ||
            effects_on(m, phi) & DECORATION_FORBIDS_EDITS || cost >= FORBIDDEN)
            return FORBIDDEN;
        cost += cost_of_components(m, type);
    }
    return cost;
}

static bool is_worth_it(Converter *c, BlockIndex header, const Inst *branch, Id merge)
{
    const ConditionalOperands *arms = as_conditional(branch);
    bool is_asked =
        ir_as_selection_merge(c->m, branch->prev)->control & SelectionControlFlattenMask;
    uint32_t most = is_asked ? MOST_COST_WHEN_ASKED : cost_of_branch(DIVERGENT);
    uint32_t cost = cost_of_arm(c, arms->if_true, merge, most) +
                    cost_of_arm(c, arms->if_false, merge, most) + cost_of_selects(c->m, merge);
    if (cost > most || is_asked || cost <= cost_of_branch(UNIFORM_DYNAMICALLY))
        return cost <= most;
    c->is_in_doubt = true;
    return c->knows_uniformity &&
           cost <= cost_of_branch(uniformity_of_value(&c->uniformity, arms->condition, header));
}

static void hoist_arm(Module *m, Id arm, Id before)
{
    /* Debug values would claim an assignment that may not happen. */
    ir_foreach_safe(m, arm, id)
        if (!op_is_terminator(ir_op(m, id)) && !ir_is_debug_info(m, ir_inst(m, id)))
            ir_insert_before(m, before, id);
}

/* Before SPIR-V 1.4, selecting between vectors takes a vector of conditions. */
static Id condition_for(Module *m, Id branch, Id type, Id *by_lanes)
{
    Id condition = ir_as_conditional(m, branch)->condition, parts[LIMIT_VECTOR_COMPONENTS];
    uint32_t lanes = ir_lane_count(m, type);
    if (lanes == 1 || lanes > LIMIT_VECTOR_COMPONENTS || m->version >= VERSION(1, 4))
        return condition;
    if (!by_lanes[lanes]) {
        for (uint32_t i = 0; i < lanes; i++)
            parts[i] = condition;
        Builder b = builder_before(m, branch);
        by_lanes[lanes] = build(&b, OpCompositeConstruct, ir_type_vector(m, ir_type_bool(m), lanes),
                                parts, lanes);
    }
    return by_lanes[lanes];
}

static void flatten(Module *m, Id header, Id merge, const Id *arms)
{
    Id branch = ir_terminator(m, header);
    Id conditions[LIMIT_VECTOR_COMPONENTS + 1] = {0};
    ir_erase(m, ir_prev(m, branch));
    for (uint32_t i = 0; i < 2; i++)
        if (arms[i] != merge)
            hoist_arm(m, arms[i], branch);

    for (Id phi; (phi = ir_skip_to_phi(m, ir_first(m, merge))) != 0;) {
        Inst *inst = ir_inst(m, phi);
        ir_resolve_args(m, inst);
        Id if_true = ir_phi_value(inst, arms[0] == merge ? header : arms[0]);
        Id if_false = ir_phi_value(inst, arms[1] == merge ? header : arms[1]);
        ir_rewrite(m, phi, OpSelect,
                   WORDS(condition_for(m, branch, inst->type, conditions), if_true, if_false));
        ir_insert_before(m, branch, phi);
    }
    for (uint32_t i = 0; i < 2; i++)
        if (arms[i] != merge)
            ir_erase(m, arms[i]);
    ir_set_branch(m, header, merge);
}

static void absorb(Module *m, Id header, Id merge)
{
    ir_erase(m, ir_terminator(m, header));
    ir_foreach_safe(m, merge, id)
        ir_append(m, header, id);
    ir_replace(m, merge, header);
}

static bool convert_if(Converter *c, const Cfg *cfg, BlockIndex b)
{
    Module *m = c->m;
    const CfgBlock *block = &cfg->blocks[b];
    if (!block->merge_of || block->pred_count != 2 || block->continue_target ||
        cfg_is_loop_header(cfg, block->merge_of))
        return false;
    Id header = ir_resolve(m, cfg->blocks[block->merge_of].label), merge = block->label;
    const Inst *branch = ir_inst(m, ir_terminator(m, header));
    uint32_t control = OPERAND_OR_ZERO(m, branch->prev, SelectionMergeOperands, control);
    if (branch->op != OpBranchConditional || control & SelectionControlDontFlattenMask)
        return false;

    const Id arms[] = {as_conditional(branch)->if_true, as_conditional(branch)->if_false};
    for (uint32_t i = 0; i < 2; i++) {
        const CfgBlock *arm = &cfg->blocks[cfg_index(cfg, ir_resolve(m, arms[i]))];
        if (arms[i] != merge &&
            (arm->label != arms[i] || arm->pred_count != 1 || arm->merge_of || arm->continue_of))
            return false;
    }
    if (arms[0] == arms[1] || !is_worth_it(c, block->merge_of, branch, merge))
        return false;
    flatten(m, header, merge, arms);
    if (!block->continue_of)
        absorb(m, header, merge);
    return true;
}

static bool convert_ifs(Converter *c, const Cfg *cfg)
{
    bool changed = false;
    for (BlockIndex b = CFG_ENTRY + 1; b <= cfg->count; b++) {
        ir_fetch_ahead(c->m, cfg->blocks[b].label);
        changed |= convert_if(c, cfg, b);
    }
    if (changed)
        ir_resolve_labels(c->m, cfg->function);
    return changed;
}

static Changes convert_in_function(void *state, Id function)
{
    Converter *c = state;
    if (!has_branches(c->m, function))
        return 0;
    bool changed = false;
    Cfg cfg = pruned_cfg(c->m, function, &changed);
    c->knows_uniformity = c->is_in_doubt = false;
    changed |= convert_ifs(c, &cfg);
    if (c->is_in_doubt) {
        cfg = cfg_of(c->m, function);
        uniformity_analyse(&c->uniformity, &cfg, c->scratch);
        c->knows_uniformity = true;
        changed |= convert_ifs(c, &cfg);
    }
    return changed ? CHANGED_VALUES | CHANGED_BRANCHES : 0;
}

Changes pass_if_convert(Pass *pass)
{
    if (!any_function(pass->m, has_branches))
        return 0;
    Converter c = {pass->m, pass->scratch, .memory = memory_facts(pass->m, pass->scratch)};
    c.uniformity = uniformity_make(&c.memory);
    return pass_each_function(pass, convert_in_function, &c);
}
