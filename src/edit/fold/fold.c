#include "edit/fold/fold.h"

#include "base/floats.h"

enum {
    MOST_REWRITES = 64 /* of one instruction; this also bounds walks along chains of operands */
};

Folder fold_prepare(Module *m)
{
    return (Folder){.m = m,
                    .floats = float_freedoms(m),
                    .may_poison = (effects_of_modes(m) & MODE_POISONS) != 0};
}

bool fold_may(const Folder *f, uint32_t freedoms)
{
    const Inst *scalar = ir_inst(f->m, ir_scalar_type(f->m, f->inst->type));
    if (scalar->op != OpTypeFloat)
        return true;
    uint32_t allowed = float_freedom_at(&f->floats, as_number_type(scalar)->width);
    if (f->traits & TRAIT_NO_CONTRACTION)
        allowed &= ~(uint32_t)FLOAT_FAST_MATH;
    return (allowed & freedoms) == freedoms;
}

bool fold_is_int(const Module *m, Id value, int64_t number)
{
    uint64_t bits;
    if (!ir_const_splat_bits(m, value, &bits))
        return false;
    uint32_t width = ir_scalar_width(m, ir_type_of(m, value));
    return bits == ((uint64_t)number & low_bits(width ? width : 1));
}

bool fold_is_float(const Module *m, Id value, double number)
{
    uint64_t bits;
    if (!ir_const_splat_bits(m, value, &bits))
        return false;
    Id type = ir_type_of(m, value);
    uint32_t width = ir_scalar_width(m, type);
    return !ir_is_encoded_float(m, type) && (width == 16 || width == 32 || width == 64) &&
           bits == float_from_double(number, width);
}

static Id fold_copy(Folder *f)
{
    Module *m = f->m;
    Id source = as_unary(f->inst)->value;
    const Inst *inner = fold_look(m, source);
    if (inner->type == f->inst->type)
        return source;
    /* A pointer need not survive a round trip through an integer. */
    if (inner->op != f->inst->op || !fold_operand(f, source, inner->op))
        return 0;
    Id origin = as_unary(inner)->value;
    if (ir_is_pointer_type(m, f->inst->type) || ir_is_pointer_type(m, ir_type_of(m, origin)))
        return 0;
    if (ir_type_of(m, origin) == f->inst->type)
        return origin;
    bool same_lanes = ir_lane_count(m, inner->type) == ir_lane_count(m, f->inst->type);
    return same_lanes ? fold_to(f, inner->op, WORDS(origin)) : 0;
}

static Id fold_constants(Folder *f)
{
    const Id *operands;
    uint32_t count = constant_operands(f->m, f->inst, &operands);
    return count && ir_is_constant(f->m, operands[count - 1])
               ? fold_with_operands(f, f->id, operands, count)
               : 0;
}

static inline Id apply_rules(Folder *f)
{
    const Inst *inst = f->inst;
    uint32_t first = inst->op == OpExtInst ? OPERAND_INDEX(ExtInstOperands, operands) : 0;
    Id constant = inst->id_mask >> first & 1 && ir_is_constant(f->m, inst->args[first])
                      ? fold_constants(f)
                      : 0;
    if (constant)
        return constant;
    /* A decoration that we do not know may be tied to the opcode, or change what it means. */
    if (f->traits & TRAIT_OTHER)
        return 0;

    if (inst->op == OpCopyObject || inst->op == OpCopyLogical || inst->op == OpBitcast)
        return fold_copy(f);
    switch (grammar_instruction(inst->op)->instruction_class) {
    case CLASS_ARITHMETIC: return fold_arithmetic(f);
    case CLASS_COMPOSITE: return fold_composite(f);
    case CLASS_RELATIONAL_AND_LOGICAL: return fold_logic(f);
    case CLASS_BIT: return fold_bits(f);
    case CLASS_EXTENSION: return fold_glsl(f);
    case CLASS_MEMORY:
    case CLASS_IMAGE: return fold_access(f);
    default: return inst->op == OpUndef ? ir_undef(f->m, inst->type) : 0;
    }
}

Id fold_instruction(Folder *f, Id id)
{
    f->id = id;
    f->inst = ir_inst(f->m, id);
    f->traits = value_traits(f->m, id);
    for (uint32_t rewrites = 0; rewrites < MOST_REWRITES; rewrites++) {
        Id result = apply_rules(f);
        if (result != id)
            return result || !rewrites ? result : id;
    }
    return id;
}

void fold_function(Module *m, Id function)
{
    Folder folder = fold_prepare(m);
    ir_foreach_in_function(m, function, id) {
        Inst *inst = ir_inst(m, id);
        ir_resolve_args(m, inst);
        Id value = ir_effect(m, inst) >= EFFECT_GUARDED ? fold_instruction(&folder, id) : 0;
        if (value && value != id)
            value_replace(m, id, value);
    }
    ir_resolve_function(m, function);
}
