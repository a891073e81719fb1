#include "analysis/uniformity.h"

#include "analysis/constructs.h"
#include "ir/ir.h"

enum {
    MOST_ROUNDS = 16 /* each takes divergence once round a loop; after them all is divergent */
};

/* Each is a Divergence. Block zero stands for the function, as the construct around all others. */
struct BlockDivergence {
    uint8_t runs;

    /* Of a header's construct. */
    uint8_t so_far; /* who is left of those that entered, at the point that the walk has reached */
    uint8_t leaves; /* who leaves it for good, and so misses a loop's later iterations */
    uint8_t at_merge;    /* by which path each comes to the merge block */
    uint8_t at_continue; /* and to the continue target */
};

static void lift(Uniformity *u, uint8_t *level, uint32_t divergence)
{
    u->changed |= divergence > *level;
    *level = (uint8_t)MAX(*level, divergence);
}

/* Who leaves a loop bears on its start, which the walk has passed. */
static void lift_leaves(Uniformity *u, BlockIndex header, uint32_t divergence)
{
    u->loop_changed |= divergence > u->blocks[header].leaves && cfg_is_loop_header(u->cfg, header);
    lift(u, &u->blocks[header].leaves, divergence);
}

/* Values */

Divergence uniformity_of_value(const Uniformity *u, Id value, BlockIndex block)
{
    const Cfg *cfg = u->cfg;
    uint32_t divergence = map_get(&u->values, value);
    BlockIndex from = divergence != DIVERGENT && cfg->has_back_edges ? cfg_block_of(cfg, value) : 0;
    if (!from)
        return (Divergence)divergence;
    if (!ir_is_structured(cfg->m))
        return (Divergence)MAX(divergence, u->blocks[0].leaves);
    for (BlockIndex loop = construct_loop_of(cfg, from);
         loop && !cfg_construct_contains(cfg, loop, block); loop = cfg->blocks[loop].loop)
        divergence = MAX(divergence, u->blocks[loop].at_merge);
    return (Divergence)divergence;
}

static Divergence of_operands(const Uniformity *u, const Inst *inst, BlockIndex b)
{
    Divergence divergence = UNIFORM_DYNAMICALLY;
    ir_foreach_id(inst, ref) {
        Divergence operand = uniformity_of_value(u, *ref, b);
        if (operand == DIVERGENT)
            return operand;
        divergence = MAX(divergence, operand);
    }
    return divergence;
}

static Divergence of_input(const Module *m, Id variable)
{
    uint32_t builtin;
    if (!ir_decoration_value(m, variable, IR_NO_MEMBER, DecorationBuiltIn, &builtin))
        return DIVERGENT;
    switch (builtin) {
    case BuiltInNumWorkgroups:
    case BuiltInWorkgroupSize:
    case BuiltInWorkgroupId:
    case BuiltInNumSubgroups:
    case BuiltInBaseVertex:
    case BuiltInBaseInstance:
    case BuiltInDrawIndex:
    case BuiltInDeviceIndex:
    case BuiltInLaunchSizeKHR: return UNIFORM_DYNAMICALLY;
    case BuiltInSubgroupId:
    case BuiltInSubgroupSize: return UNIFORM_IN_SUBGROUP;
    default: return DIVERGENT;
    }
}

static bool is_flat(const Module *m, Id target, uint32_t member)
{
    return ir_find_decoration(m, target, member, DecorationFlat) ||
           ir_find_decoration(m, target, member, DecorationPerPrimitiveEXT);
}

/* Whether a fragment's input is that of its primitive. A quad never spans two of those. */
static bool is_of_primitive(const Module *m, Id variable, Id pointer)
{
    uint32_t builtin, member;
    if (ir_decoration_value(m, variable, IR_NO_MEMBER, DecorationBuiltIn, &builtin))
        return builtin == BuiltInFrontFacing || builtin == BuiltInPrimitiveId ||
               builtin == BuiltInLayer || builtin == BuiltInViewportIndex ||
               builtin == BuiltInViewIndex;
    const Inst *chain = ir_inst(m, pointer);
    while (op_is_access_chain(chain->op) && as_chain(chain)->base != variable)
        chain = ir_inst(m, as_chain(chain)->base);
    return is_flat(m, variable, IR_NO_MEMBER) ||
           (op_is_access_chain(chain->op) && REST_COUNT(chain, ChainOperands) &&
            ir_const_index(m, as_chain(chain)->indices[0], &member) &&
            is_flat(m, ir_pointee_of(m, variable), member));
}

/* Of what invocations load through equal pointers. */
static Divergence of_memory(const Uniformity *u, const Inst *load)
{
    const Module *m = u->cfg->m;
    Id root = pointer_root(m, as_load(load)->pointer);
    MemoryKind kind = memory_kind(u->memory, root);
    if (kind == MEMORY_VOLATILE || !access_is_plain(load))
        return DIVERGENT;
    switch (ir_storage_of(m, root)) {
    case StorageClassInput:
        if (u->uniform_inputs && bitset_has(u->uniform_inputs, root))
            return UNIFORM_DYNAMICALLY;
        return u->surroundings && bitset_has(&u->surroundings->fragment_variables, root) &&
                       is_of_primitive(m, root, as_load(load)->pointer)
                   ? UNIFORM_IN_QUAD
                   : of_input(m, root);
    case StorageClassUniformConstant:
    case StorageClassPushConstant:
    case StorageClassUniform:
    case StorageClassStorageBuffer:
    case StorageClassPhysicalStorageBuffer:
    case StorageClassWorkgroup:
    case StorageClassCrossWorkgroup:
    case StorageClassTaskPayloadWorkgroupEXT:
        return kind == MEMORY_CONSTANT ? UNIFORM_DYNAMICALLY : UNIFORM_IN_SUBGROUP;
    default: return DIVERGENT;
    }
}

static bool gives_all_one_result(const Inst *inst)
{
    switch (inst->op) {
    case OpGroupNonUniformAll:
    case OpGroupNonUniformAny:
    case OpGroupNonUniformAllEqual:
    case OpGroupNonUniformBroadcast:
    case OpGroupNonUniformBroadcastFirst:
    case OpGroupNonUniformBallot:
    case OpSubgroupBallotKHR:
    case OpSubgroupFirstInvocationKHR:
    case OpSubgroupReadInvocationKHR:
    case OpSubgroupAllKHR:
    case OpSubgroupAnyKHR:
    case OpSubgroupAllEqualKHR: return true;
    default:
        return inst->op >= OpGroupNonUniformIAdd && inst->op <= OpGroupNonUniformLogicalXor &&
               as_reduction(inst)->operation == GroupOperationReduce;
    }
}

static bool gives_a_quad_one_result(const Inst *inst)
{
    return inst->op == OpGroupNonUniformQuadBroadcast || inst->op == OpGroupNonUniformQuadAllKHR ||
           inst->op == OpGroupNonUniformQuadAnyKHR;
}

static bool only_reads_a_ballot(const Inst *inst)
{
    return inst->op == OpGroupNonUniformBallotBitExtract ||
           inst->op == OpGroupNonUniformBallotFindLSB ||
           inst->op == OpGroupNonUniformBallotFindMSB ||
           (inst->op == OpGroupNonUniformBallotBitCount &&
            as_reduction(inst)->operation == GroupOperationReduce);
}

/* Of the edge by which invocations come to a block. */
static uint32_t of_arrival(const Uniformity *u, BlockIndex b)
{
    const Cfg *cfg = u->cfg;
    const CfgBlock *block = &cfg->blocks[b];
    if (!ir_is_structured(cfg->m))
        return block->pred_count > 1 ? u->blocks[0].leaves : 0;
    /* Those that run a loop's header together have all taken the back edge, or none has. */
    if (cfg_reachable_pred_count(cfg, b) <= 1u + cfg_has_back_edge_to(cfg, b))
        return UNIFORM_DYNAMICALLY;
    if (!block->merge_of && !block->continue_of)
        return u->blocks[block->header].so_far;
    uint32_t at_merge = block->merge_of ? u->blocks[block->merge_of].at_merge : 0;
    return MAX(at_merge, block->continue_of ? u->blocks[block->continue_of].at_continue : 0u);
}

static uint32_t of_instruction(const Uniformity *u, const Inst *inst, BlockIndex b,
                               uint32_t arrival)
{
    Effect effect = ir_effect(u->cfg->m, inst);
    uint32_t own = DIVERGENT;
    if (gives_all_one_result(inst))
        return UNIFORM_IN_SUBGROUP;
    if (u->surroundings && gives_a_quad_one_result(inst))
        return UNIFORM_IN_QUAD;
    if (inst->op == OpPhi)
        own = arrival;
    else if (inst->op == OpFunctionCall && u->surroundings)
        own = MIN(map_get(&u->surroundings->results, as_call(inst)->callee) - 1, own);
    else if (inst->op == OpLoad)
        own = of_memory(u, inst);
    else if (only_reads_a_ballot(inst))
        own = UNIFORM_IN_SUBGROUP;
    else if (effect >= EFFECT_GUARDED || (effect == EFFECT_DERIVATIVE && inst->op != OpExtInst))
        own = UNIFORM_DYNAMICALLY; /* the exception interpolates an input */
    if (own == DIVERGENT)
        return own;
    uint32_t operands = of_operands(u, inst, b);
    return MAX(own, operands);
}

static void set_value(Uniformity *u, Id id, uint32_t divergence)
{
    const Module *m = u->cfg->m;
    if (ir_has_decoration(m, id, DecorationNonUniform))
        divergence = DIVERGENT;
    else if (ir_has_decoration(m, id, DecorationUniform))
        divergence = MIN(divergence, (uint32_t)UNIFORM_IN_SUBGROUP);
    if (divergence > map_get(&u->values, id)) {
        map_set(&u->values, id, divergence);
        u->changed = true;
    }
}

/* Control flow */

/* Notes that some invocations go from a block that is directly in `inner` to a block that ends
 * `outer`. Those that stay in each construct on the way are fewer from here on. Returns how the
 * decision to go diverges among those that entered `outer`. */
static uint32_t note_jump(Uniformity *u, BlockIndex inner, BlockIndex outer, uint32_t decision)
{
    for (BlockIndex c = inner;; c = u->cfg->blocks[c].header) {
        BlockDivergence *construct = &u->blocks[c];
        decision = construct->so_far = (uint8_t)MAX(construct->so_far, decision);
        if (c == outer || !c)
            return decision;
        lift_leaves(u, c, decision);
    }
}

static void follow_terminator(Uniformity *u, BlockIndex b)
{
    const Cfg *cfg = u->cfg;
    const CfgBlock *block = &cfg->blocks[b];
    const Inst *terminator = cfg_terminator(cfg, b);
    uint32_t decision =
        block->succ_count > 1 ? uniformity_of_value(u, as_choice(terminator)->selector, b) : 0;
    if (!ir_is_structured(cfg->m)) {
        lift(u, &u->blocks[0].leaves, decision);
        return;
    }
    BlockIndex inner = block->merge ? b : block->header;
    if (block->merge)
        u->blocks[b].so_far = (uint8_t)decision;
    if (!block->succ_count && terminator->op != OpUnreachable)
        note_jump(u, inner, 0, decision);
    cfg_foreach_succ(cfg, b, succ) {
        BlockIndex ended = cfg->blocks[succ].merge_of, continued = cfg->blocks[succ].continue_of;
        if (ended && succ > b) {
            uint32_t jump = note_jump(u, inner, ended, decision);
            lift(u, &u->blocks[ended].at_merge, jump);
            lift_leaves(u, ended, jump);
        } else if (continued && succ > b && continued != succ) {
            lift(u, &u->blocks[continued].at_continue, note_jump(u, inner, continued, decision));
        } else if (succ > b) {
            note_jump(u, inner, inner, decision);
        }
    }
}

uint32_t uniformity_of_stop(const Uniformity *u, const Inst *inst, BlockIndex block)
{
    if (!u->surroundings || inst->op != OpFunctionCall)
        return 0;
    uint32_t own = map_get(&u->surroundings->stops, as_call(inst)->callee);
    uint32_t arguments = own ? of_operands(u, inst, block) + 1u : 0;
    return MAX(own, arguments);
}

/* Some invocations may end in a call of this block, before its terminator. */
static void note_stop(Uniformity *u, BlockIndex b, uint32_t decision)
{
    BlockDivergence *own = &u->blocks[b];
    own->so_far = (uint8_t)MAX(own->so_far, decision);
    lift_leaves(u, b, decision);
    note_jump(u, u->cfg->blocks[b].header, 0, decision);
}

static void visit_block(Uniformity *u, BlockIndex b)
{
    const Cfg *cfg = u->cfg;
    const CfgBlock *block = &cfg->blocks[b];
    BlockDivergence *around = &u->blocks[block->header];
    uint32_t arrival = of_arrival(u, b);
    if (block->continue_of && block->continue_of != b)
        around->so_far = around->leaves; /* those that continued are back */
    uint32_t runs = MAX(around->runs, around->so_far);
    if (cfg_is_loop_header(cfg, b))
        runs = MAX(runs, u->blocks[b].leaves);
    if (!ir_is_structured(cfg->m) && b != CFG_ENTRY)
        runs = u->blocks[0].leaves;
    lift(u, &u->blocks[b].runs, runs);

    uint32_t stop = 0;
    ir_foreach(cfg->m, block->label, id) {
        const Inst *inst = ir_inst(cfg->m, id);
        if (inst->type && map_get(&u->values, id) != DIVERGENT)
            set_value(u, id, of_instruction(u, inst, b, arrival));
        uint32_t here = uniformity_of_stop(u, inst, b);
        stop = MAX(stop, here);
    }
    follow_terminator(u, b);
    if (stop)
        note_stop(u, b, stop - 1);
}

/* In structured code all else that a round finds has been passed on in that round. */
static bool needs_another_round(Uniformity *u)
{
    const Cfg *cfg = u->cfg;
    if (!u->changed || !ir_is_structured(cfg->m))
        return u->changed;
    u->changed = u->loop_changed;
    for (BlockIndex b = 1; cfg->has_back_edges && b <= cfg->count && !u->changed; b++)
        if (cfg_has_back_edge_to(cfg, b) && cfg_is_reachable(cfg, b))
            ir_foreach_phi(cfg->m, cfg->blocks[b].label, phi)
                set_value(u, phi, of_operands(u, ir_inst(cfg->m, phi), b));
    return u->changed && cfg->has_back_edges;
}

static void set_all(Uniformity *u, Divergence divergence)
{
    const Cfg *cfg = u->cfg;
    uint8_t level = (uint8_t)divergence;
    for (BlockIndex b = 0; b <= cfg->count; b++)
        u->blocks[b] = (BlockDivergence){level, level, level, level, level};
    for (BlockIndex b = 1; b <= cfg->count; b++)
        ir_foreach(cfg->m, cfg->blocks[b].label, id)
            map_set(&u->values, id, divergence);
}

Uniformity uniformity_make(const MemoryFacts *memory)
{
    return (Uniformity){.memory = memory, .values = {.arena = memory->m->arena}};
}

void uniformity_analyse(Uniformity *u, const Cfg *cfg, Arena *arena)
{
    u->cfg = cfg;
    u->blocks = arena_array(arena, BlockDivergence, cfg->count + 1);
    set_all(u, UNIFORM_DYNAMICALLY);
    if (!u->surroundings)
        ir_foreach_param(cfg->m, cfg->function, param)
            set_value(u, param, DIVERGENT);
    for (uint32_t round = 0; round < MOST_ROUNDS; round++) {
        u->changed = u->loop_changed = false;
        u->blocks[0].so_far = UNIFORM_DYNAMICALLY;
        for (BlockIndex b = 1; b <= cfg->count; b++)
            if (cfg_is_reachable(cfg, b))
                visit_block(u, b);
        if (!needs_another_round(u))
            return;
    }
    set_all(u, DIVERGENT);
}

Divergence uniformity_of_block(const Uniformity *u, BlockIndex block)
{
    return (Divergence)u->blocks[block].runs;
}

Divergence uniformity_of_exit(const Uniformity *u, BlockIndex header)
{
    return (Divergence)(ir_is_structured(u->cfg->m) ? u->blocks[header].at_merge
                                                    : u->blocks[0].leaves);
}
