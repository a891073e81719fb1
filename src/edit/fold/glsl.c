/* Identities of GLSL.std.450. */
#include "edit/fold/fold.h"

static uint32_t glsl_op_of(const Folder *f, Id value)
{
    const Inst *inst = fold_operand(f, value, OpExtInst);
    return inst ? ir_glsl_op(f->m, inst) : 0;
}

static bool gives_whole_number(const Folder *f, Id value)
{
    uint32_t op = glsl_op_of(f, value);
    return op == GlslFloor || op == GlslCeil || op == GlslTrunc || op == GlslRound ||
           op == GlslRoundEven || ir_op(f->m, value) == OpConvertSToF ||
           ir_op(f->m, value) == OpConvertUToF;
}

static Id fold_abs(Folder *f, Id x)
{
    const Inst *negative = fold_operand(f, x, OpFNegate);
    if (negative)
        return fold_to(f, OpExtInst,
                       WORDS(as_ext_inst(f->inst)->set, GlslFAbs, as_unary(negative)->value));
    return glsl_op_of(f, x) == GlslFAbs ? x : 0;
}

/* clamp(clamp(x, 0, 1), 0, 1), and likewise for min and max */
static Id fold_repeated_bound(Folder *f, Id x)
{
    const ExtInstOperands *outer = as_ext_inst(f->inst);
    bool same = glsl_op_of(f, x) == outer->number;
    for (uint32_t i = 1; same && i < REST_COUNT(f->inst, ExtInstOperands); i++)
        same = as_ext_inst(ir_inst(f->m, x))->operands[i] == outer->operands[i];
    return same ? fold_to_value(f, x) : 0;
}

static Id fold_mix(Folder *f, Id x, Id y, Id weight)
{
    if (!fold_may(f, FLOAT_FAST_MATH | FLOAT_KEEP_DENORMALS))
        return 0;
    if (x == y || fold_is_float(f->m, weight, 0))
        return x;
    return fold_is_float(f->m, weight, 1) ? y : 0;
}

Id fold_glsl(Folder *f)
{
    const Inst *inst = f->inst;
    uint32_t op = ir_glsl_op(f->m, inst);
    if (!op || !type_allows_arithmetic(f->m, inst->type))
        return 0;
    const Id *operands = as_ext_inst(inst)->operands;
    Id x = operands[0];
    switch (op) {
    case GlslFAbs: return fold_abs(f, x);
    case GlslFloor:
    case GlslCeil:
    case GlslTrunc:
    case GlslRound:
    case GlslRoundEven: return gives_whole_number(f, x) ? x : 0;
    case GlslFMin:
    case GlslFMax:
    case GlslNMin:
    case GlslNMax:
    case GlslUMin:
    case GlslUMax:
    case GlslSMin:
    case GlslSMax:
        if (x == operands[1] && fold_may(f, FLOAT_KEEP_DENORMALS))
            return fold_to_value(f, x);
        return fold_repeated_bound(f, x);
    case GlslFClamp:
    case GlslNClamp:
    case GlslUClamp:
    case GlslSClamp: return fold_repeated_bound(f, x);
    case GlslFMix: return fold_mix(f, x, operands[1], operands[2]);
    case GlslPow:
        return fold_is_float(f->m, operands[1], 1) &&
                       fold_may(f, FLOAT_FAST_MATH | FLOAT_KEEP_DENORMALS)
                   ? x
                   : 0;
    default: return 0;
    }
}
