/* LLVM's constants as SPIR-V's.
 *
 * LLVM leaves arithmetic on an undefined value unfolded, as a constant expression, which is what an
 * uninitialized variable turns into. It is evaluated here, with zero for what is undefined. */
#include "base/bounds.h"
#include "base/floats.h"
#include "jobs/dxil/lower/translator.h"

static Id lower_number(Translator *t, const LlvmType *type, uint64_t bits)
{
    Id id = dx_type(t, type);
    if (type->kind == LLVM_INTEGER)
        bits = (uint64_t)sign_extend(bits, type->width);
    else if (type->width != ir_scalar_width(t->m, id))
        bits = float_from_double(float_to_double(bits & 0xFFFF, 16), 32);
    return ir_const_scalar(t->m, id, bits);
}

static Id lower_composite(Translator *t, const LlvmValue *value)
{
    const LlvmType *type = value->type;
    if (type->count == 0)
        return ir_const_null(t->m, dx_type(t, type));
    if (type->count > LIMIT_INSTRUCTION_WORDS - 3)
        fail(t->context, SPK_LIMIT_EXCEEDED, "a constant has %u elements", type->count);
    Id *parts = arena_array(t->arena, Id, type->count);
    for (uint32_t i = 0; i < type->count; i++) {
        const LlvmType *member = llvm_member(type, i);
        if (value->kind == LLVM_DATA) {
            parts[i] = lower_number(t, member, value->literals[i]);
            continue;
        }
        dx_check(t, value->operands[i]->type == member, "a constant does not fit its type");
        parts[i] = dx_value(t, value->operands[i]);
    }
    return ir_const_composite(t->m, dx_type(t, type), parts, type->count);
}

/* Emits the code that an instruction would get, which folds unless its result is inexact. */
static Id evaluate_arithmetic(Translator *t, const LlvmValue *value)
{
    Id result = dx_arithmetic(t, value);
    dx_info(t, value)->lanes = NULL; /* they may be of this block alone */
    return ir_is_constant(t->m, result) ? result : ir_const_null(t->m, dx_type_of(t, result));
}

static Id evaluate_choice(Translator *t, const LlvmValue *value)
{
    LlvmValue *const *operands = value->operands;
    uint64_t bits = 0;
    ir_const_bits(t->m, dx_value(t, operands[value->operand_count - 1]), &bits);
    if (value->kind == LLVM_SELECT)
        return dx_value(t, operands[!bits]);
    dx_check(t, operands[0]->type->kind == LLVM_VECTOR, "a vector operation has no vector");
    return ir_const_element(t->m, dx_value(t, operands[0]),
                            bits < operands[0]->type->count ? (uint32_t)bits : 0);
}

/* Its operands are lowered already. */
static Id lower(Translator *t, const LlvmValue *value)
{
    switch (value->kind) {
    case LLVM_NUMBER: return lower_number(t, value->type, value->bits);
    case LLVM_UNDEF:
    case LLVM_ZERO: return ir_const_null(t->m, dx_type(t, value->type));
    case LLVM_AGGREGATE:
    case LLVM_DATA: return lower_composite(t, value);
    default: break;
    }
    Id type = dx_type(t, value->type);
    bool chooses = value->kind == LLVM_SELECT || value->kind == LLVM_EXTRACT_ELEMENT;
    Id result = chooses ? evaluate_choice(t, value) : evaluate_arithmetic(t, value);
    dx_check(t, dx_type_of(t, result) == type, "a constant does not fit its type");
    return result;
}

/* An unrolled loop nests expressions too deeply for recursion. */
Id dx_constant(Translator *t, const LlvmValue *root)
{
    if (!root->operand_count)
        return dx_info(t, root)->id = lower(t, root);
    VEC(const LlvmValue *) pending = {0};
    vec_push(t->arena, &pending, root);
    while (pending.count) {
        const LlvmValue *value = vec_last(&pending);
        ValueInfo *info = dx_info(t, value);
        if (info->id || info->awaits_operands) {
            info->id = info->id ? info->id : lower(t, value);
            pending.count--;
            continue;
        }
        info->awaits_operands = true;
        for (uint32_t i = 0; i < value->operand_count; i++) {
            const LlvmValue *operand = value->operands[i];
            const ValueInfo *known = dx_info(t, operand);
            dx_type(t, operand->type); /* refuses a pointer */
            dx_check(t, llvm_is_constant(operand) && (known->id || !known->awaits_operands),
                     "a constant is made of itself, or of what is not constant");
            vec_push(t->arena, &pending, operand);
        }
    }
    return dx_info(t, root)->id;
}
