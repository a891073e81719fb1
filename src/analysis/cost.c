#include "analysis/cost.h"

#include "analysis/types.h"
#include "ir/ir.h"

#include <stdlib.h>

enum {
    COST_DIVISION = COST_TRANSCENDENTAL + COST_SIMPLE,
    COST_INTEGER_DIVISION = 30, /* by a variable; by a constant it is a product and shifts */
    COST_INVERSE_ANGLE = 20,
    MOST_TYPES_VISITED = 256
};

static uint64_t count_components(const Module *m, Id type, uint32_t *visits)
{
    const Inst *inst = ir_inst(m, type);
    uint64_t total = 0;
    if (++*visits > MOST_TYPES_VISITED)
        return COST_MOST;
    switch (inst->op) {
    case OpTypeBool: return 1;
    case OpTypeInt:
    case OpTypeFloat: return as_number_type(inst)->width > 32 ? 2 : 1;
    case OpTypeVector:
    case OpTypeMatrix:
    case OpTypeArray:
        total = MAX(ir_element_count(m, type), 1u) *
                count_components(m, ir_element_type(m, type, 0), visits);
        break;
    case OpTypeStruct:
        for (uint32_t i = 0; i < inst->count && total < COST_MOST; i++)
            total += count_components(m, inst->args[i], visits);
        break;
    default: return type_is_buffer_address(m, type) ? 2 : 0;
    }
    return MIN(total, (uint64_t)COST_MOST);
}

uint32_t cost_of_components(const Module *m, Id type)
{
    return (uint32_t)count_components(m, type, &(uint32_t){0});
}

/* `lanes` is of the first operand. */
static uint64_t cost_of_glsl(uint32_t op, uint64_t lanes)
{
    switch (op) {
    case GlslFAbs: return 0; /* a modifier of its user's operand */
    case GlslExp2:
    case GlslLog2:
    case GlslSqrt:
    case GlslInverseSqrt: return lanes * COST_TRANSCENDENTAL;
    case GlslSin:
    case GlslCos:
    case GlslExp:
    case GlslLog: return lanes * (COST_TRANSCENDENTAL + COST_SIMPLE);
    case GlslPow:
    case GlslSmoothStep: return lanes * (2 * COST_TRANSCENDENTAL + COST_SIMPLE);
    case GlslLength: return lanes + COST_TRANSCENDENTAL;
    case GlslDistance:
    case GlslNormalize: return 2 * lanes + COST_TRANSCENDENTAL;
    case GlslRefract: return 3 * lanes + 2 * COST_TRANSCENDENTAL;
    case GlslDeterminant: return 3 * lanes;
    case GlslMatrixInverse: return 8 * lanes;
    case GlslFMix:
    case GlslStep:
    case GlslFSign:
    case GlslCross:
    case GlslReflect:
    case GlslFaceForward: return 2 * lanes;
    default:
        if (op >= GlslTan && op <= GlslAtan2)
            return lanes * COST_INVERSE_ANGLE;
        return op >= GlslPackSnorm4x8 && op <= GlslUnpackDouble2x32 ? 2 * MAX(lanes, 2u) : lanes;
    }
}

static uint32_t components_of(const Module *m, Id value)
{
    return cost_of_components(m, ir_type_of(m, ir_resolve(m, value)));
}

/* What is one's own lies in registers, unless an index varies. Push constants are loaded once. */
static uint64_t cost_of_access(const Module *m, Id pointer, uint64_t components)
{
    uint32_t storage = ir_storage_of(m, pointer);
    bool is_at_hand = ir_is_own_memory(m, pointer) || storage == StorageClassPushConstant ||
                      storage == StorageClassOutput;
    if (is_at_hand && pointer_is_in_bounds(m, pointer))
        return 0;
    return storage == StorageClassInput ? 2 * components : (components + 3) / 4 * COST_MEMORY;
}

static uint64_t cost_by_class(const Module *m, const Inst *inst, uint64_t result)
{
    switch (grammar_instruction(inst->op)->instruction_class) {
    case CLASS_IMAGE: return inst->op == OpSampledImage || inst->op == OpImage ? 0 : COST_IMAGE;
    case CLASS_ATOMIC:
    case CLASS_BARRIER:
    case CLASS_FUNCTION: return 2 * COST_MEMORY;
    case CLASS_GROUP:
    case CLASS_NON_UNIFORM: return result * COST_MEMORY;
    case CLASS_DERIVATIVE: return 2 * result;
    case CLASS_CONTROL_FLOW: return 0;
    case CLASS_ARITHMETIC: return ir_scalar_width(m, inst->type) > 32 ? result * 2 : result;
    default: return MAX(result, (uint64_t)COST_SIMPLE);
    }
}

static uint64_t unbounded_cost(const Module *m, const Inst *inst)
{
    uint64_t result = cost_of_components(m, inst->type), chain = 0;
    switch (inst->op) {
    case OpCompositeExtract:
    case OpCompositeInsert:
    case OpCompositeConstruct:
    case OpVectorShuffle:
    case OpTranspose:
    case OpCopyObject:
    case OpCopyLogical:
    case OpBitcast:
    case OpFNegate:
    case OpUndef:
    case OpVariable: return 0;
    case OpAccessChain:
    case OpInBoundsAccessChain:
        ir_foreach_index(inst, index)
            chain += !ir_is_constant(m, ir_resolve(m, *index));
        return chain;
    case OpLoad: return cost_of_access(m, ir_resolve(m, as_load(inst)->pointer), result);
    case OpStore:
        return cost_of_access(m, ir_resolve(m, as_store(inst)->pointer),
                              components_of(m, as_store(inst)->value));
    case OpFDiv: return result * COST_DIVISION;
    case OpFMod:
    case OpFRem: return result * (COST_DIVISION + 2 * COST_SIMPLE);
    case OpUDiv:
    case OpSDiv:
    case OpUMod:
    case OpSRem:
    case OpSMod:
        return result * (op_is_constant(ir_op(m, ir_resolve(m, as_binary(inst)->right)))
                             ? COST_TRANSCENDENTAL
                             : COST_INTEGER_DIVISION);
    case OpDot:
    case OpAny:
    case OpAll:
    case OpMatrixTimesVector: return components_of(m, as_unary(inst)->value);
    case OpVectorTimesMatrix: return components_of(m, as_binary(inst)->right);
    case OpMatrixTimesMatrix:
        return (uint64_t)components_of(m, as_binary(inst)->left) * ir_element_count(m, inst->type);
    case OpVectorExtractDynamic:
    case OpVectorInsertDynamic: return 2 * (uint64_t)components_of(m, as_unary(inst)->value);
    default:
        if (ir_is_debug_info(m, inst))
            return 0;
        if (ir_glsl_op(m, inst))
            return cost_of_glsl(ir_glsl_op(m, inst),
                                components_of(m, as_ext_inst(inst)->operands[0]));
        return cost_by_class(m, inst, result);
    }
}

uint32_t cost_of(const Module *m, Id id)
{
    uint64_t cost = unbounded_cost(m, ir_inst(m, id));
    return (uint32_t)MIN(cost, (uint64_t)COST_MOST);
}

uint32_t cost_at(const Module *m, Id id, Divergence divergence)
{
    const Inst *inst = ir_inst(m, id);
    uint32_t cost = cost_of(m, id);
    bool runs_on_scalar_unit =
        inst->op == OpLoad || (ir_effect(m, inst) >= EFFECT_GUARDED &&
                               ir_op(m, ir_scalar_type(m, inst->type)) != OpTypeFloat);
    return divergence != DIVERGENT && runs_on_scalar_unit ? (cost + 3) / 4 : cost;
}

/* A uniform branch is a comparison and a jump. One that diverges also saves, inverts and restores a
 * mask, and then mostly runs both arms anyway. */
uint32_t cost_of_branch(Divergence condition)
{
    return condition == DIVERGENT ? 7 : 2;
}

uint32_t cost_share_of_runs(const Cfg *cfg, BlockIndex block, BlockIndex dominator)
{
    uint32_t share = COST_ALL_RUNS;
    for (BlockIndex header = cfg->blocks[block].header; header >= dominator && share;
         header = cfg->blocks[header].header)
        if (!cfg_is_loop_header(cfg, header))
            share /= MAX(cfg->blocks[header].succ_count, 1u);
    return share;
}

static int compare_events(const void *a, const void *b)
{
    uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

/* An event is a place, whether it starts a range, and the registers; so ends sort first. */
uint32_t cost_of_live_ranges(const LiveRange *ranges, uint32_t count, Arena *arena)
{
    const uint64_t starts = 1u << 31;
    ArenaMark mark = arena_mark(arena);
    uint64_t *events = arena_array(arena, uint64_t, 2 * (size_t)count + 1), held = 0, most = 0;
    size_t event_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const LiveRange *range = &ranges[i];
        if (range->from >= range->to)
            continue;
        events[event_count++] = (uint64_t)range->from << 32 | starts | range->registers;
        events[event_count++] = (uint64_t)range->to << 32 | range->registers;
    }
    qsort(events, event_count, sizeof *events, compare_events);
    for (size_t i = 0; i < event_count; i++) {
        uint64_t registers = events[i] & (starts - 1);
        held = events[i] & starts ? held + registers : held - registers;
        most = MAX(most, held);
    }
    arena_release(arena, mark);
    return (uint32_t)MIN(most, (uint64_t)UINT32_MAX);
}
