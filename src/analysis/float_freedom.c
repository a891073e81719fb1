#include "analysis/float_freedom.h"

#include "analysis/decorations.h"
#include "ir/ir.h"
#include "spirv/evaluate/evaluate.h"

static void forbid(FloatFreedoms *freedoms, uint32_t width, uint32_t forbidden)
{
    for (uint32_t i = 0; i < COUNT_OF(freedoms->by_width); i++)
        if (!width || width == 16u << i)
            freedoms->by_width[i] &= (uint8_t)~forbidden;
}

static uint32_t allowed_by_fast_math(uint64_t mask)
{
    const uint32_t finite = FPFastMathModeNotNaNMask | FPFastMathModeNotInfMask;
    const uint32_t regroup = FPFastMathModeAllowReassocMask | FPFastMathModeAllowRecipMask;
    return (mask & FPFastMathModeNSZMask ? FLOAT_IGNORE_ZERO_SIGN : 0) |
           ((mask & finite) == finite ? FLOAT_ASSUME_FINITE : 0) |
           ((mask & regroup) == regroup ? FLOAT_REASSOCIATE : 0);
}

static void apply_execution_mode(const Module *m, FloatFreedoms *freedoms, Id id)
{
    uint32_t operand = OPERAND_OR_ZERO(m, id, ModeOperands, values[0]);
    uint64_t mask = 0;
    switch (ir_as_mode(m, id)->mode) {
    case ExecutionModeSignedZeroInfNanPreserve: forbid(freedoms, operand, FLOAT_FAST_MATH); break;
    case ExecutionModeDenormFlushToZero: forbid(freedoms, operand, FLOAT_KEEP_DENORMALS); break;
    case ExecutionModeRoundingModeRTZ:
    case ExecutionModeRoundingModeRTPINTEL:
    case ExecutionModeRoundingModeRTNINTEL:
        forbid(freedoms, operand, FLOAT_ROUND_TO_NEAREST | FLOAT_FAST_MATH);
        break;
    case ExecutionModeDenormPreserve:
    case ExecutionModeRoundingModeRTE: forbid(freedoms, operand, FLOAT_REASSOCIATE); break;
    case ExecutionModeContractionOff: forbid(freedoms, 0, FLOAT_FAST_MATH); break;
    case ExecutionModeFPFastMathDefault:
        /* A default that is a specialization constant allows nothing, as far as we know. */
        ir_const_bits(m, OPERAND_OR_ZERO(m, id, ModeOperands, values[1]), &mask);
        forbid(freedoms, ir_scalar_width(m, operand),
               FLOAT_FAST_MATH & ~allowed_by_fast_math(mask));
        break;
    default:
        if (mode_effects(ir_as_mode(m, id)->mode) & MODE_SETS_FLOATS || ir_is_pinned(m, id))
            forbid(freedoms, 0, UINT8_MAX);
    }
}

static void apply_decoration(const Module *m, FloatFreedoms *freedoms, DecorationView view)
{
    uint32_t target = ir_op(m, view.target);
    /* What feeds an Invariant output has to compute the same in another shader, where other
     * constants may be known. Giving up nothing anywhere is the sure way to that. */
    if (view.kind == DecorationInvariant && target != IR_ERASED)
        forbid(freedoms, 0, FLOAT_FAST_MATH);
    else if (target == OpFunction && effects_of_decoration(&view) & DECORATION_SETS_ROUNDING)
        forbid(freedoms, 0, UINT8_MAX);
}

FloatFreedoms float_freedoms(const Module *m)
{
    const uint8_t all = FLOAT_FAST_MATH | FLOAT_KEEP_DENORMALS | FLOAT_ROUND_TO_NEAREST;
    FloatFreedoms freedoms = {{all, all, all}};
    /* A library does not know the modes that it will run under, and kernels follow IEEE 754. */
    if (module_is_library(m))
        forbid(&freedoms, 0, all);
    else if (!ir_is_structured(m))
        forbid(&freedoms, 0, FLOAT_FAST_MATH | FLOAT_ROUND_TO_NEAREST);
    IdVec notable = effects_notable_decorations(m);
    vec_foreach(const Id, id, &notable)
        apply_decoration(m, &freedoms, ir_decoration(m, *id));
    ir_foreach(m, SECTION_EXECUTION_MODES, id)
        apply_execution_mode(m, &freedoms, id);
    return freedoms;
}

static bool all_round_toward_zero(const Module *m, uint32_t width)
{
    Arena *scratch = &m->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    BitSet functions = {{.arena = scratch}};
    ir_foreach(m, SECTION_EXECUTION_MODES, id)
        if (ir_as_mode(m, id)->mode == ExecutionModeRoundingModeRTZ &&
            ir_as_mode(m, id)->values[0] == width)
            bitset_add(&functions, ir_as_mode(m, id)->function);
    bool all = !module_is_library(m);
    ir_foreach(m, SECTION_ENTRY_POINTS, id)
        all &= bitset_has(&functions, ir_view_entry_point(m, id).function);
    arena_release(scratch, mark);
    return all;
}

uint32_t float_rounding(const Module *m, Id id, uint32_t op)
{
    uint32_t width = ir_scalar_width(m, ir_type_of(m, id)), mode;
    if (ir_decoration_value(m, id, IR_NO_MEMBER, DecorationFPRoundingMode, &mode))
        return mode == FPRoundingModeRTE   ? 0
               : mode == FPRoundingModeRTZ ? EVALUATE_TOWARD_ZERO
                                           : EVALUATE_EXACT_ONLY;
    FloatFreedoms freedoms = float_freedoms(m);
    if (float_rounds_to_nearest(&freedoms, width, op == OpQuantizeToF16))
        return 0;
    return all_round_toward_zero(m, width) ? EVALUATE_TOWARD_ZERO : EVALUATE_EXACT_ONLY;
}
