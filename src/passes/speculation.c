#include "passes/speculation.h"

#include "transform/values.h"

enum {
    COSTLY = 4
};

static bool is_safe_to_load(const MemoryFacts *memory, Id pointer)
{
    /* Not buffers: the descriptor need not be valid if the arm does not run. */
    uint32_t storage = ir_storage_of(memory->m, pointer);
    bool always_there = storage == StorageClassFunction || storage == StorageClassPrivate ||
                        storage == StorageClassInput || storage == StorageClassPushConstant;
    return always_there && memory_is_in_bounds(memory->m, pointer) &&
           memory_kind(memory, memory_root(memory->m, pointer)) >= MEMORY_PRIVATE;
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

uint32_t speculation_cost(const MemoryFacts *memory, Id id)
{
    const Module *m = memory->m;
    const Inst *inst = ir_inst(m, id);
    switch (inst->op) {
    case OpCompositeExtract:
    case OpCompositeInsert:
    case OpCompositeConstruct:
    case OpVectorShuffle:
    case OpBitcast: return type_allows_phi(m, inst->type) ? 0 : COST_FORBIDDEN;
    case OpAccessChain:
    case OpInBoundsAccessChain: return memory_is_in_bounds(m, id) ? 0 : COST_FORBIDDEN;
    case OpLoad:
        return inst->count == 1 && is_safe_to_load(memory, inst->args[0]) ? 1 : COST_FORBIDDEN;
    case OpUDiv:
    case OpSDiv:
    case OpUMod:
    case OpSRem:
    case OpSMod: return is_safe_divisor(m, ir_resolve(m, inst->args[1])) ? COSTLY : COST_FORBIDDEN;
    case OpMatrixTimesMatrix:
    case OpMatrixTimesVector:
    case OpVectorTimesMatrix: return 2 * COSTLY;
    default:
        if (ir_is_debug_info(m, inst))
            return 0;
        if (ir_effect(m, inst) != EFFECT_PURE || ir_has_decoration(m, id, DecorationNoSignedWrap) ||
            ir_has_decoration(m, id, DecorationNoUnsignedWrap))
            return COST_FORBIDDEN;
        return inst->op == OpExtInst ? glsl_cost(inst->args[1]) : 1;
    }
}
