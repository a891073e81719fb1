#include "analysis/known_bits.h"

#include "analysis/decorations.h"
#include "analysis/resources.h"
#include "base/bounds.h"
#include "ir/ir.h"

enum {
    DEEPEST = 32,
    BUDGET_OF_A_QUESTION = 64, /* values; what one leaves over, the next may use */
    FIRST_BUDGET = 512,
    MOST_OPEN_LOOPS = 3,
    MOST_GUESSES = 3,
    MOST_CLAIMS_READ = 16, /* of one value, for one use */
    MOST_EDGES_READ = 16,
    DEEPEST_CONDITION = 3,
    LARGEST_SUBGROUP = 128,
    RELAXED_BITS = 16
};

/* A test has shown that `(value & mask) op other` holds. */
struct Claim {
    Id value, other; /* if there is no other, `number` stands for it */
    uint64_t mask, number;
    uint32_t op;
    BlockIndex tested, holds; /* it holds in the second and all that it dominates */
    uint32_t older;
};

struct Remembered {
    Id value;
    uint32_t lane, older;
    Range range;
};

/* What the operands of an instruction or of an OpSpecConstantOp are given to. */
typedef struct Operation {
    uint32_t op, count;
    const uint32_t *args;
} Operation;

static Operation operation_of(const Inst *inst)
{
    if (inst->op == OpSpecConstantOp)
        return (Operation){as_spec_op(inst)->opcode, inst->count - 1u, as_spec_op(inst)->operands};
    return (Operation){inst->op, inst->count, inst->args};
}

/* Zero unless it is made of integers or bools. */
static uint32_t width_of(const Module *m, Id value)
{
    const Inst *scalar = ir_inst(m, ir_scalar_type(m, ir_type_of(m, value)));
    if (scalar->op != OpTypeInt)
        return scalar->op == OpTypeBool;
    return as_int_type(scalar)->width <= 64 ? as_int_type(scalar)->width : 0;
}

bool switch_next_case(const Module *m, const Inst *branch, SwitchCase *each)
{
    uint32_t width = width_of(m, as_switch(branch)->selector), words = width > 32 ? 2 : 1;
    uint32_t at = each->label_at ? each->label_at + 1 : OPERAND_INDEX(SwitchOperands, cases);
    if (at + words >= branch->count)
        return false;
    uint64_t literal = branch->args[at] | (words == 2 ? (uint64_t)branch->args[at + 1] << 32 : 0);
    *each = (SwitchCase){literal & low_bits(width), at + words};
    return true;
}

bool switch_covers(const Module *m, const Inst *branch, const Range *selector)
{
    uint32_t matches = 0;
    for (SwitchCase each = {0}; switch_next_case(m, branch, &each);)
        matches += range_has(selector, each.literal);
    return range_has_at_most(selector, matches);
}

/* What tests show. Claims are pushed onto the list, and taken off again where they are for one
 * edge or one arm of a select. */

static void claim_operand(KnownBits *k, Claim claim)
{
    const Inst *inst = ir_inst(k->m, claim.value);
    if (op_is_plain_constant(inst->op) || inst->op == OpUndef)
        return;
    claim.mask = UINT64_MAX;
    vec_push(k->arena, &k->claims, claim);
    if (value_traits(k->m, claim.value) & (TRAIT_OTHER | TRAIT_RELAXED))
        return;
    if (inst->op == OpBitcast && width_of(k->m, as_unary(inst)->value)) {
        claim.value = as_unary(inst)->value;
        if (ir_lanes_of(k->m, claim.value) == 1)
            vec_push(k->arena, &k->claims, claim);
    } else if (inst->op == OpBitwiseAnd &&
               ir_const_bits(k->m, as_binary(inst)->right, &claim.mask)) {
        claim.value = as_binary(inst)->left;
        vec_push(k->arena, &k->claims, claim);
    }
}

/* The condition that sends a block to `to` and nowhere else, or zero. */
static Id condition_of_edge(const Cfg *cfg, BlockIndex from, BlockIndex to, bool *is_true)
{
    const Inst *branch = cfg_terminator(cfg, from);
    if (branch->op != OpBranchConditional || cfg->blocks[from].succ_count != 2)
        return 0;
    *is_true = as_conditional(branch)->if_true == cfg->blocks[to].label;
    return as_conditional(branch)->condition;
}

static void claim_condition(KnownBits *k, Id condition, bool is_true, BlockIndex at,
                            uint32_t depth);

/* `a && b` is a phi of `a`, by the edge on which that is false, and of `b`. */
static void claim_short_circuit(KnownBits *k, Id phi, bool is_true, BlockIndex at, uint32_t depth)
{
    const Cfg *cfg = k->cfg;
    const Inst *inst = ir_inst(k->m, phi);
    BlockIndex merge = cfg_block_of(cfg, phi);
    if (inst->count != 4 || cfg_has_back_edge_to(cfg, merge))
        return;
    for (uint32_t i = 0; i < 2; i++) {
        PhiEntry first = as_phi_entries(inst)[i], second = as_phi_entries(inst)[!i];
        BlockIndex header = cfg_index(cfg, first.from);
        bool skips_if = false;
        Id test = condition_of_edge(cfg, header, merge, &skips_if);
        uint64_t skipped = skips_if;
        if (!test || cfg->blocks[merge].idom != header || cfg_is_loop_header(cfg, header) ||
            (first.value != test && !ir_const_bits(k->m, first.value, &skipped)) ||
            skipped == is_true)
            continue;
        claim_condition(k, test, !skips_if, at, depth);
        claim_condition(k, second.value, is_true, at, depth);
    }
}

static void claim_condition(KnownBits *k, Id condition, bool is_true, BlockIndex at, uint32_t depth)
{
    const Inst *inst = ir_inst(k->m, condition);
    if (depth++ > DEEPEST_CONDITION ||
        value_traits(k->m, condition) & (TRAIT_OTHER | TRAIT_RELAXED))
        return;
    if (op_compares_integers(inst->op)) {
        Id x = as_binary(inst)->left, y = as_binary(inst)->right;
        uint32_t op = is_true ? inst->op : comparison_negated(inst->op);
        claim_operand(k, (Claim){x, y, .op = op, .tested = at});
        claim_operand(k, (Claim){y, x, .op = comparison_swapped(op), .tested = at});
    } else if (inst->op == OpLogicalNot) {
        claim_condition(k, as_unary(inst)->value, !is_true, at, depth);
    } else if (inst->op == (is_true ? OpLogicalAnd : OpLogicalOr)) {
        claim_condition(k, as_binary(inst)->left, is_true, at, depth);
        claim_condition(k, as_binary(inst)->right, is_true, at, depth);
    } else if (inst->op == OpPhi) {
        claim_short_circuit(k, condition, is_true, at, depth);
    }
}

static void claim_edge(KnownBits *k, BlockIndex from, BlockIndex to)
{
    bool is_true = false;
    Id condition = condition_of_edge(k->cfg, from, to, &is_true);
    if (condition)
        claim_condition(k, condition, is_true, from, 0);
}

/* Makes the claims from `first` on hold in a block that has one way in. */
static void keep_claims(KnownBits *k, uint32_t first, BlockIndex block)
{
    for (uint32_t i = first; i < k->claims.count; i++) {
        Claim *claim = &k->claims.data[i];
        claim->holds = block;
        claim->older = map_get(&k->newest_claims, claim->value);
        map_set(&k->newest_claims, claim->value, i + 1);
    }
}

/* In a case that is entered for one literal alone, the selector is that. */
static void claim_cases(KnownBits *k, BlockIndex header, const Inst *branch)
{
    const Cfg *cfg = k->cfg;
    uint32_t words = width_of(k->m, as_switch(branch)->selector) > 32 ? 3 : 2;
    if (cfg->blocks[header].succ_count != 1 + REST_COUNT(branch, SwitchOperands) / words)
        return;
    for (SwitchCase each = {0}; switch_next_case(k->m, branch, &each);) {
        BlockIndex target = cfg_index(cfg, branch->args[each.label_at]);
        uint32_t first = k->claims.count;
        if (cfg->blocks[target].pred_count == 1)
            claim_operand(k, (Claim){as_switch(branch)->selector, .number = each.literal,
                                     .op = OpIEqual, .tested = header});
        keep_claims(k, first, target);
    }
}

static void claim_all_edges(KnownBits *k)
{
    const Cfg *cfg = k->cfg;
    for (BlockIndex b = CFG_ENTRY; b <= cfg->count; b++) {
        if (cfg->blocks[b].succ_count < 2)
            continue;
        if (cfg_terminator(cfg, b)->op == OpSwitch)
            claim_cases(k, b, cfg_terminator(cfg, b));
        cfg_foreach_succ(cfg, b, succ) {
            uint32_t first = k->claims.count;
            if (cfg->blocks[succ].pred_count == 1)
                claim_edge(k, b, succ);
            keep_claims(k, first, succ);
        }
    }
}

/* Ranges */

static Range range_at(KnownBits *k, Id value, uint32_t lane, BlockIndex block);

static void apply_claim(KnownBits *k, uint32_t index, Range *range)
{
    Claim claim = k->claims.data[index];
    Range other = claim.other ? range_at(k, claim.other, 0, claim.tested)
                              : range_exactly(range->width, claim.number);
    *range = claim.mask == UINT64_MAX ? range_where(range, claim.op, &other)
                                      : range_where_masked(range, claim.mask, claim.op, &other);
}

/* Applies the claims from `first` on, and takes them off the list. */
static void spend_claims(KnownBits *k, uint32_t first, Id value, Range *range)
{
    for (uint32_t i = first; i < k->claims.count; i++)
        if (k->claims.data[i].value == value)
            apply_claim(k, i, range);
    k->claims.count = first;
}

static bool edge_can_run(const KnownBits *k, BlockIndex from, BlockIndex to)
{
    const CfgBlock *block = &k->cfg->blocks[from];
    if (k->block_is_dead[from] || !cfg_is_reachable(k->cfg, from))
        return false;
    /* The edges of a large switch are not searched again for each phi. */
    for (uint32_t i = 0; i < MIN(block->succ_count, MOST_EDGES_READ); i++)
        if (k->cfg->succs[block->first_succ + i] == to)
            return !k->edge_is_dead[block->first_succ + i];
    return true;
}

/* Joins into `*range` what comes by the back edges or by the others. False if nothing does. */
static bool join_entries(KnownBits *k, Id phi, uint32_t lane, bool back_edges, Range *range)
{
    BlockIndex block = cfg_block_of(k->cfg, phi);
    bool any = back_edges;
    ir_foreach_entry(ir_inst(k->m, phi), entry) {
        BlockIndex from = cfg_index(k->cfg, entry->from);
        if ((from >= block) != back_edges || !edge_can_run(k, from, block))
            continue;
        Range incoming = range_at(k, entry->value, lane, from);
        uint32_t first = k->claims.count;
        claim_edge(k, from, block);
        spend_claims(k, first, entry->value, &incoming);
        *range = any ? range_join(range, &incoming) : incoming;
        any = true;
    }
    return any;
}

static uint32_t remember(KnownBits *k, Id value, uint32_t lane, Range range)
{
    vec_push(k->arena, &k->ranges,
             (Remembered){value, lane, map_get(&k->newest_ranges, value), range});
    map_set(&k->newest_ranges, value, k->ranges.count);
    return k->ranges.count - 1;
}

static void forget_from(KnownBits *k, uint32_t count)
{
    while (k->ranges.count > count) {
        const Remembered *last = &vec_pop(&k->ranges);
        map_set(&k->newest_ranges, last->value, last->older);
    }
}

/* A guess about a loop's phi is right if it covers what would come round under it. What was found
 * under a wrong guess is forgotten. The phi is remembered at `place`. */
static Range range_of_phi(KnownBits *k, Id phi, uint32_t lane, uint32_t place)
{
    Range unknown = k->ranges.data[place].range, start = unknown;
    bool loops = cfg_has_back_edge_to(k->cfg, cfg_block_of(k->cfg, phi));
    if ((loops && k->open_loops == MOST_OPEN_LOOPS) || !join_entries(k, phi, lane, false, &start))
        return unknown;
    Range guess = start;
    for (uint32_t tries = 0; loops; tries++) {
        if (tries == MOST_GUESSES)
            return unknown;
        uint32_t known = k->ranges.count;
        Range all = start;
        k->ranges.data[place].range = guess;
        k->open_loops++;
        join_entries(k, phi, lane, true, &all);
        k->open_loops--;
        if (range_covers(&guess, &all))
            return all;
        forget_from(k, known);
        guess = range_widen(&guess, &all);
    }
    return start;
}

static Range range_of_arm(KnownBits *k, const Id *select, bool is_true, uint32_t lane,
                          BlockIndex at)
{
    Id arm = select[is_true ? 1 : 2];
    Range range = range_at(k, arm, lane, at);
    uint32_t first = k->claims.count;
    if (ir_lanes_of(k->m, select[0]) == 1)
        claim_condition(k, select[0], is_true, at, 0);
    spend_claims(k, first, arm, &range);
    return range;
}

static Range range_of_select(KnownBits *k, const Id *select, uint32_t lane, BlockIndex at)
{
    Range condition = range_at(k, select[0], lane, at);
    if (range_is_exact(&condition))
        return range_of_arm(k, select, condition.ones, lane, at);
    Range if_true = range_of_arm(k, select, true, lane, at);
    Range if_false = range_of_arm(k, select, false, lane, at);
    return range_join(&if_true, &if_false);
}

static void look_up_workgroup(KnownBits *k)
{
    const Module *m = k->m;
    bool is_open[3] = {0};
    k->has_workgroup = true;
    if (module_is_library(m))
        return;
    ir_foreach(m, SECTION_ENTRY_POINTS, id) {
        WorkgroupSize each;
        bool has_size = workgroup_size(m, id, &each);
        for (uint32_t i = 0; i < 3; i++) {
            is_open[i] |= !has_size || (each.constants[i] && !ir_is_constant(m, each.constants[i]));
            k->workgroup[i] = is_open[i] ? 0 : MAX(k->workgroup[i], each.size[i]);
        }
    }
}

/* What a built-in input stays below, or zero. */
static uint64_t limit_of_load(KnownBits *k, Id pointer, uint32_t lane)
{
    const Module *m = k->m;
    const Inst *chain = ir_inst(m, pointer);
    uint32_t builtin;
    if (ir_storage_of(m, pointer) != StorageClassInput)
        return 0;
    if (op_is_access_chain(chain->op) && ir_index_count(chain) == 1 &&
        ir_const_index(m, as_chain(chain)->indices[0], &lane))
        pointer = as_chain(chain)->base;
    if (!ir_decoration_value(m, pointer, IR_NO_MEMBER, DecorationBuiltIn, &builtin))
        return 0;
    if (builtin == BuiltInSubgroupLocalInvocationId)
        return ir_is_structured(m) ? LARGEST_SUBGROUP : 0;
    if (builtin != BuiltInLocalInvocationId && builtin != BuiltInLocalInvocationIndex)
        return 0;
    if (!k->has_workgroup)
        look_up_workgroup(k);
    if (builtin == BuiltInLocalInvocationId)
        return lane < 3 ? k->workgroup[lane] : 0;
    uint64_t plane = (uint64_t)k->workgroup[0] * k->workgroup[1];
    return plane <= UINT32_MAX ? plane * k->workgroup[2] : 0;
}

/* The value whose lane `*lane` has the same bits as that lane of this one, or zero. */
static Id source_of_lane(const Module *m, Id id, Operation o, uint32_t *lane)
{
    switch (o.op) {
    case OpCopyObject:
    case OpBitcast: return width_of(m, o.args[0]) == width_of(m, id) ? o.args[0] : 0;
    case OpCompositeExtract:
        *lane = o.args[o.count - 1];
        return o.count == 2 && ir_lanes_of(m, o.args[0]) > 1 ? o.args[0] : 0;
    case OpCompositeInsert: return o.args[o.args[o.count - 1] != *lane];
    case OpVectorShuffle:
        if (2 + *lane >= o.count || (*lane = o.args[2 + *lane]) == UINT32_MAX)
            return 0;
        o.count = 2;
        break;
    case OpCompositeConstruct:
    case OpConstantComposite:
    case OpSpecConstantComposite: break;
    default: return 0;
    }
    for (uint32_t i = 0; i < o.count; *lane -= ir_lanes_of(m, o.args[i++]))
        if (*lane < ir_lanes_of(m, o.args[i]))
            return o.args[i];
    return 0;
}

static Range range_of_reduction(KnownBits *k, Operation o, BlockIndex at)
{
    Range both[2] = {range_exactly(1, o.op == OpAll)};
    for (uint32_t lane = 0; lane < ir_lanes_of(k->m, o.args[0]); lane++) {
        both[1] = range_at(k, o.args[0], lane, at);
        both[0] = range_of_core(o.op == OpAll ? OpLogicalAnd : OpLogicalOr, 1, both);
    }
    return both[0];
}

/* Of anything but a phi, with its operands as they are known in the block `at`. */
static Range compute(KnownBits *k, Id id, uint32_t lane, BlockIndex at)
{
    const Module *m = k->m;
    const Inst *inst = ir_inst(m, id);
    Operation o = operation_of(inst);
    uint32_t width = width_of(m, id), glsl = ir_glsl_op(m, inst), moved = lane;
    uint32_t count = glsl ? range_glsl_operands(glsl) : range_core_operands(o.op);
    if (count && count <= o.count) {
        Range operands[RANGE_MOST_OPERANDS];
        for (uint32_t i = 0; i < count; i++)
            operands[i] = range_at(k, o.args[o.count - count + i], lane, at);
        return glsl ? range_of_glsl(glsl, width, operands) : range_of_core(o.op, width, operands);
    }
    if (o.op == OpSelect && o.count == 3)
        return range_of_select(k, o.args, lane, at);
    if (inst->op == OpAny || inst->op == OpAll)
        return range_of_reduction(k, o, at);
    uint64_t limit = inst->op == OpLoad ? limit_of_load(k, as_load(inst)->pointer, lane) : 0;
    if (limit && limit <= low_bits(width))
        return range_between(width, 0, limit - 1);
    Id source = o.count ? source_of_lane(m, id, o, &moved) : 0;
    return source ? range_at(k, source, moved, at) : range_unknown(width);
}

/* A relaxed integer may be cut to 16 bits and extended again. */
static Range relaxed(const Range *range)
{
    Range fitting = range_between(range->width, 0, INT16_MAX);
    if (range->width <= RELAXED_BITS || range_covers(&fitting, range))
        return *range;
    Range cut = range_unknown(range->width);
    cut.zeros = range->zeros & low_bits(RELAXED_BITS);
    cut.ones = range->ones & low_bits(RELAXED_BITS);
    return cut;
}

/* What holds wherever the value is used. */
static Range range_of_value(KnownBits *k, Id id, uint32_t lane, uint32_t width)
{
    const Module *m = k->m;
    for (uint32_t i = map_get(&k->newest_ranges, id); i; i = k->ranges.data[i - 1].older)
        if (k->ranges.data[i - 1].lane == lane)
            return k->ranges.data[i - 1].range;
    if (effects_on(m, id) & DECORATION_FORBIDS_EDITS)
        return range_unknown(width);

    /* A phi is remembered first, for whatever comes round to it. */
    bool is_phi = ir_op(m, id) == OpPhi;
    uint32_t place = is_phi ? remember(k, id, lane, range_unknown(width)) : 0;
    Range range =
        is_phi ? range_of_phi(k, id, lane, place) : compute(k, id, lane, cfg_block_of(k->cfg, id));
    if (range.width != width)
        range = range_unknown(width);
    if (value_traits(m, id) & TRAIT_RELAXED)
        range = relaxed(&range);
    if (is_phi)
        k->ranges.data[place].range = range;
    else
        remember(k, id, lane, range);
    return range;
}

static Range range_at(KnownBits *k, Id value, uint32_t lane, BlockIndex block)
{
    const Module *m = k->m;
    uint32_t width = width_of(m, value), lanes = ir_lanes_of(m, value);
    uint64_t bits;
    if (width && ir_is_constant(m, value) && ir_const_splat_bits(m, value, &bits))
        return range_exactly(width, bits);
    if (!width || !k->budget || k->depth == DEEPEST || lanes > LIMIT_VECTOR_COMPONENTS)
        return range_unknown(width ? width : 64);
    k->budget--;
    k->depth++;
    Range range = range_of_value(k, value, lanes > 1 ? lane : 0, width);
    uint32_t read = 0;
    for (uint32_t i = map_get(&k->newest_claims, value); i && read++ < MOST_CLAIMS_READ;
         i = k->claims.data[i - 1].older)
        if (cfg_dominates(k->cfg, k->claims.data[i - 1].holds, block))
            apply_claim(k, i - 1, &range);
    k->depth--;
    return range;
}

Range known_bits_of(KnownBits *k, Id value, uint32_t lane, BlockIndex block)
{
    k->budget += MIN(BUDGET_OF_A_QUESTION, UINT32_MAX - k->budget);
    /* More may be known of a comparison's operands here than where it stands. */
    if (op_compares_integers(ir_op(k->m, value)) && cfg_block_of(k->cfg, value) != block &&
        !value_traits(k->m, value))
        return compute(k, value, lane, block);
    return range_at(k, value, lane, block);
}

/* Blocks */

Range known_bits_decide_branch(KnownBits *k, BlockIndex block)
{
    const Cfg *cfg = k->cfg;
    const Inst *branch = cfg_terminator(cfg, block);
    Range selector = known_bits_of(k, as_choice(branch)->selector, 0, block);
    if (branch->op == OpBranchConditional) {
        const ConditionalOperands *choice = as_conditional(branch);
        if (!range_is_exact(&selector))
            return selector;
        k->chosen_by[cfg_index(cfg, selector.ones ? choice->if_true : choice->if_false)] = block;
    } else {
        for (SwitchCase each = {0}; switch_next_case(k->m, branch, &each);)
            if (range_has(&selector, each.literal))
                k->chosen_by[cfg_index(cfg, branch->args[each.label_at])] = block;
        if (!switch_covers(k->m, branch, &selector))
            k->chosen_by[cfg_index(cfg, as_switch(branch)->otherwise)] = block;
    }
    uint32_t edge = cfg->blocks[block].first_succ;
    cfg_foreach_succ(cfg, block, succ) {
        k->edge_is_dead[edge] = k->chosen_by[succ] != block;
        k->dead_entries[succ] += k->edge_is_dead[edge++];
    }
    return selector;
}

bool known_bits_enter_block(KnownBits *k, BlockIndex block)
{
    const Cfg *cfg = k->cfg;
    /* Where flow is not structured, a block may be entered by a later edge alone. */
    uint32_t entries = block == CFG_ENTRY;
    cfg_foreach_pred(cfg, block, pred)
        entries += pred < block ? !k->block_is_dead[pred] : !ir_is_structured(k->m);
    k->block_is_dead[block] = entries <= k->dead_entries[block] || !cfg_is_reachable(cfg, block);
    return !k->block_is_dead[block];
}

KnownBits known_bits_make(const Module *m)
{
    return (KnownBits){.m = m, .newest_claims = ir_pass_map(m), .newest_ranges = ir_pass_map(m)};
}

void known_bits_begin(KnownBits *k, const Cfg *cfg, Arena *arena)
{
    uint32_t edges = 0;
    for (BlockIndex b = CFG_ENTRY; b <= cfg->count; b++)
        edges = MAX(edges, cfg->blocks[b].first_succ + cfg->blocks[b].succ_count);
    k->cfg = cfg;
    k->arena = arena;
    k->budget = FIRST_BUDGET;
    k->chosen_by = arena_zeroed(arena, BlockIndex, cfg->count + 1);
    k->dead_entries = arena_zeroed(arena, uint32_t, cfg->count + 1);
    k->block_is_dead = arena_zeroed(arena, bool, cfg->count + 1);
    k->edge_is_dead = arena_zeroed(arena, bool, edges + 1);
    claim_all_edges(k);
}

void known_bits_end(KnownBits *k)
{
    forget_from(k, 0);
    vec_foreach(const Claim, claim, &k->claims)
        map_set(&k->newest_claims, claim->value, 0);
    memset(&k->claims, 0, sizeof k->claims);
    memset(&k->ranges, 0, sizeof k->ranges);
}
