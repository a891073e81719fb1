/* Replaces an `if` by selects when its arms do a little harmless arithmetic and nothing else.
 * Constructs are taken in the order that they end, so an inner one is flat before its outer one is
 * looked at. */
#include "analysis/memory.h"
#include "passes/pass.h"
#include "support/bounds.h"
#include "transform/prune.h"
#include "transform/values.h"

enum {
    MOST_COST = 12, /* about what a branch that diverges costs on a GPU */
    MOST_COST_WHEN_ASKED = 256,
    COSTLY = 4,
    FORBIDDEN = 1 << 16
};

typedef struct Converter {
    Module *m;
    Arena *scratch;
    MemoryFacts memory;
} Converter;

static bool is_safe_to_load(const Converter *c, Id pointer)
{
    /* Not buffers: the descriptor need not be valid if the arm does not run. */
    uint32_t storage = ir_storage_of(c->m, pointer);
    bool always_there = storage == StorageClassFunction || storage == StorageClassPrivate ||
                        storage == StorageClassInput || storage == StorageClassPushConstant;
    return always_there && memory_is_in_bounds(c->m, pointer) &&
           memory_kind(&c->memory, memory_root(c->m, pointer)) >= MEMORY_PRIVATE;
}

static bool is_safe_divisor(const Module *m, Id divisor)
{
    uint64_t bits;
    return ir_const_splat_bits(m, divisor, &bits) && bits &&
           bits != low_bits(ir_scalar_width(m, ir_type_of(m, divisor)));
}

static uint32_t glsl_cost(uint32_t op)
{
    bool simple = op <= GlslDegrees || (op >= GlslFMin && op <= GlslStep) || op == GlslFma ||
                  (op >= GlslNMin && op <= GlslNClamp);
    return simple ? 1 : COSTLY;
}

static uint32_t cost_to_speculate(const Converter *c, Id id)
{
    const Module *m = c->m;
    const Inst *inst = ir_inst(m, id);
    switch (inst->op) {
    case OpCompositeExtract:
    case OpCompositeInsert:
    case OpCompositeConstruct:
    case OpVectorShuffle:
    case OpBitcast: return type_allows_phi(m, inst->type) ? 0 : FORBIDDEN;
    case OpAccessChain:
    case OpInBoundsAccessChain: return memory_is_in_bounds(m, id) ? 0 : FORBIDDEN;
    case OpLoad: return inst->count == 1 && is_safe_to_load(c, inst->args[0]) ? 1 : FORBIDDEN;
    case OpUDiv:
    case OpSDiv:
    case OpUMod:
    case OpSRem:
    case OpSMod: return is_safe_divisor(m, ir_resolve(m, inst->args[1])) ? COSTLY : FORBIDDEN;
    case OpMatrixTimesMatrix:
    case OpMatrixTimesVector:
    case OpVectorTimesMatrix: return 2 * COSTLY;
    default:
        if (ir_is_debug_info(m, inst))
            return 0;
        if (ir_effect(m, inst) != EFFECT_PURE || ir_has_decoration(m, id, DecorationNoSignedWrap) ||
            ir_has_decoration(m, id, DecorationNoUnsignedWrap))
            return FORBIDDEN;
        return inst->op == OpExtInst ? glsl_cost(inst->args[1]) : 1;
    }
}

static uint32_t cost_of_arm(const Converter *c, Id arm, Id merge)
{
    const Module *m = c->m;
    if (arm == merge)
        return 0;
    Id terminator = ir_terminator(m, arm);
    if (ir_op(m, terminator) != OpBranch || ir_arg(m, terminator, 0) != merge)
        return FORBIDDEN;
    uint32_t cost = 0;
    for (Id id = ir_first(m, arm); id != terminator && cost < FORBIDDEN; id = ir_next(m, id))
        cost += cost_to_speculate(c, id);
    return cost;
}

static uint32_t cost_of_selects(const Module *m, Id merge)
{
    uint32_t cost = 0;
    ir_foreach_phi(m, merge, phi) {
        Id type = ir_type_of(m, phi);
        bool plain = ir_op(m, type) != OpTypeMatrix && type_allows_arithmetic(m, type);
        cost = MIN(cost + (plain ? 1 : FORBIDDEN), (uint32_t)FORBIDDEN);
    }
    return cost;
}

static void hoist_arm(Module *m, Id arm, Id before)
{
    /* Debug values would claim an assignment that may not happen. */
    ir_foreach_safe(m, arm, id)
        if (id_next && !ir_is_debug_info(m, ir_inst(m, id)))
            ir_insert_before(m, before, id);
}

/* Before SPIR-V 1.4, selecting between vectors takes a vector of conditions. */
static Id condition_for(Module *m, Id branch, Id type, Id *by_lanes)
{
    Id condition = ir_arg(m, branch, 0), parts[LIMIT_VECTOR_COMPONENTS];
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
    uint32_t control = ir_arg(m, branch->prev, 1);
    if (branch->op != OpBranchConditional || control & SelectionControlDontFlattenMask)
        return false;

    const Id arms[] = {branch->args[1], branch->args[2]};
    for (uint32_t i = 0; i < 2; i++) {
        const CfgBlock *arm = &cfg->blocks[cfg_index(cfg, ir_resolve(m, arms[i]))];
        if (arms[i] != merge &&
            (arm->label != arms[i] || arm->pred_count != 1 || arm->merge_of || arm->continue_of))
            return false;
    }
    uint32_t cost =
        cost_of_arm(c, arms[0], merge) + cost_of_arm(c, arms[1], merge) + cost_of_selects(m, merge);
    if (arms[0] == arms[1] ||
        cost > (control & SelectionControlFlattenMask ? MOST_COST_WHEN_ASKED : MOST_COST))
        return false;
    flatten(m, header, merge, arms);
    if (!block->continue_of)
        absorb(m, header, merge);
    return true;
}

static Changes convert_in_function(void *state, Id function)
{
    Converter *c = state;
    if (ir_first(c->m, function) == ir_last(c->m, function))
        return 0;
    bool changed = false;
    Cfg cfg = prune_and_build_cfg(c->m, function, c->scratch, &changed);
    for (BlockIndex b = CFG_ENTRY + 1; b <= cfg.count; b++)
        changed |= convert_if(c, &cfg, b);
    if (changed)
        ir_resolve_labels(c->m, function);
    return changed ? CHANGED_VALUES | CHANGED_BRANCHES : 0;
}

Changes pass_if_convert(Pass *pass)
{
    Converter c = {pass->m, pass->scratch, memory_facts(pass->m, pass->scratch)};
    return pass_each_function(pass, convert_in_function, &c);
}
