#include "fold/float_freedom.h"

#include "ir/ir.h"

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
    uint32_t operand = ir_arg(m, id, 2);
    uint64_t mask = 0;
    switch (ir_arg(m, id, 1)) {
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
        ir_const_bits(m, ir_arg(m, id, 3), &mask);
        forbid(freedoms, ir_scalar_width(m, operand),
               FLOAT_FAST_MATH & ~allowed_by_fast_math(mask));
        break;
    default:
        if (ir_is_pinned(m, id))
            forbid(freedoms, 0, UINT8_MAX);
    }
}

/* What feeds an Invariant output has to compute the same in another shader, where other constants
 * may be known. Giving up nothing anywhere is the sure way to that. */
static bool has_invariant_output(const Module *m)
{
    DecorationView view;
    ir_foreach(m, SECTION_DECORATIONS, id)
        if (ir_view_decoration(m, id, &view) && view.kind == DecorationInvariant &&
            !ir_is_erased(m, ir_arg(m, id, 0)))
            return true;
    return false;
}

FloatFreedoms float_freedoms(const Module *m)
{
    const uint8_t all = FLOAT_FAST_MATH | FLOAT_KEEP_DENORMALS | FLOAT_ROUND_TO_NEAREST;
    FloatFreedoms freedoms = {{all, all, all}};
    /* Kernels follow IEEE 754, and a library does not know the modes that it will run under. */
    if (!ir_is_structured(m) || ir_has_capability(m, CapabilityLinkage) || has_invariant_output(m))
        forbid(&freedoms, 0, FLOAT_FAST_MATH);
    ir_foreach(m, SECTION_EXECUTION_MODES, id)
        apply_execution_mode(m, &freedoms, id);
    return freedoms;
}
