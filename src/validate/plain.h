/* The commonest instructions in their commonest form, recognized without a call. These tests only
 * accept: the rest takes the full checks, which say what is wrong. Builds with assertions put what
 * is accepted here through those too. */
#ifndef SPVKIT_VALIDATE_PLAIN_H
#define SPVKIT_VALIDATE_PLAIN_H

#include "validate/patterns.h"

/* Where in the module the instruction stands. */
typedef struct Site {
    const Module *m;
    Fact *facts;
    uint32_t position;
} Site;

/* The type of a value that may be used here; zero for anything else. */
static ALWAYS_INLINE Id usable_type(const Site *s, Id id)
{
    const Fact *fact = &s->facts[id];
    return LIKELY(s->position - fact->first < fact->size) ? fact->type : 0;
}

/* Whether it is a sound type with no other components or forms than these. */
static ALWAYS_INLINE bool is_type_within(const Site *s, Id type, Pattern allowed)
{
    return (s->facts[type].traits & (IS_TYPE | (ANYTHING & ~allowed))) == IS_TYPE;
}

static ALWAYS_INLINE bool args_have_type(const Site *s, const Inst *inst, uint32_t first, Id type)
{
    for (size_t i = first; i < inst->count; i++)
        if (usable_type(s, inst->args[i]) != type)
            return false;
    return true;
}

static ALWAYS_INLINE bool both_have_type(const Site *s, const Inst *inst, Id type, Pattern allowed)
{
    return is_type_within(s, type, allowed) && usable_type(s, inst->args[0]) == type &&
           usable_type(s, inst->args[1]) == type;
}

static ALWAYS_INLINE bool is_plain_comparison(const Site *s, const Inst *inst, Pattern operands)
{
    return is_type_within(s, inst->type, BOOL) &&
           both_have_type(s, inst, s->facts[inst->args[0]].type, operands);
}

static ALWAYS_INLINE bool is_plain_variable(const Site *s, const Inst *inst, bool is_local)
{
    if (inst->op != OpVariable || inst->count != 1 || !is_type_within(s, inst->type, POINTER))
        return false;
    const Inst *pointer = ir_inst(s->m, inst->type);
    return pointer->op == OpTypePointer && pointer->args[0] == inst->args[0] &&
           (inst->args[0] == StorageClassFunction) == is_local;
}

static ALWAYS_INLINE bool is_plain_chain(const Site *s, const Inst *inst)
{
    Id type = ir_pointee_type(s->m, usable_type(s, inst->args[0]));
    for (size_t i = 1; i < inst->count; i++) {
        const Inst *composite = ir_inst(s->m, type);
        Id index_type = usable_type(s, inst->args[i]);
        if (!is_type_within(s, index_type, INT))
            return false;
        if (composite->op == OpTypeStruct) {
            const Inst *index = ir_inst(s->m, inst->args[i]);
            if (index->op != OpConstant || s->facts[index_type].width != 32 ||
                index->args[0] >= composite->count)
                return false;
            type = composite->args[index->args[0]];
        } else if (composite->op == OpTypeVector || composite->op == OpTypeMatrix ||
                   composite->op == OpTypeArray || composite->op == OpTypeRuntimeArray) {
            type = composite->args[0];
        } else {
            return false;
        }
    }
    return type && is_type_within(s, inst->type, POINTER) &&
           ir_pointee_type(s->m, inst->type) == type;
}

/* The element type and the count of a vector or matrix; NULL for any other type. */
static ALWAYS_INLINE const VectorTypeOperands *as_repeating(const Site *s, Id type)
{
    const Inst *inst = ir_inst(s->m, type);
    return inst->op == OpTypeVector || inst->op == OpTypeMatrix ? as_vector_type(inst) : NULL;
}

static ALWAYS_INLINE bool is_plain_extract(const Site *s, const Inst *inst)
{
    const VectorTypeOperands *whole = as_repeating(s, usable_type(s, inst->args[0]));
    return whole && inst->count == 2 && inst->args[1] < whole->count &&
           whole->element == inst->type && s->facts[inst->type].traits & IS_TYPE;
}

static ALWAYS_INLINE bool is_plain_construct(const Site *s, const Inst *inst)
{
    const VectorTypeOperands *whole = as_repeating(s, inst->type);
    return whole && is_type_within(s, inst->type, ANYTHING) && inst->count == whole->count &&
           inst->count >= 2 && args_have_type(s, inst, 0, whole->element);
}

static ALWAYS_INLINE bool is_plain_shuffle(const Site *s, const Inst *inst)
{
    const VectorTypeOperands *result = as_repeating(s, inst->type);
    const VectorTypeOperands *a = as_repeating(s, usable_type(s, inst->args[0]));
    const VectorTypeOperands *b = as_repeating(s, usable_type(s, inst->args[1]));
    if (!result || !a || !b || !is_type_within(s, inst->type, ANY_VECTOR) ||
        a->element != result->element || b->element != result->element ||
        inst->count - 2u != result->count)
        return false;
    uint32_t highest = 0;
    for (size_t i = 2; i < inst->count; i++)
        highest = MAX(highest, inst->args[i]);
    return highest < (uint64_t)a->count + b->count;
}

/* `column` is the type that the matrix's columns must have, and `row` that of a row. */
static ALWAYS_INLINE bool is_plain_product(const Site *s, Id matrix, Id column, Id row)
{
    const VectorTypeOperands *columns = as_repeating(s, matrix), *lanes = as_repeating(s, row);
    return columns && lanes && columns->element == column && lanes->count == columns->count &&
           is_type_within(s, matrix, FLOAT_MATRIX) && is_type_within(s, row, FLOAT_VECTOR) &&
           lanes->element == ir_as_vector_type(s->m, column)->element;
}

/* A vector of floats, and its component's type. */
static ALWAYS_INLINE bool is_float_vector_of(const Site *s, Id vector, Id component)
{
    return is_type_within(s, vector, FLOAT_VECTOR) && is_type_within(s, component, FLOAT) &&
           ir_inst(s->m, vector)->args[0] == component;
}

static ALWAYS_INLINE bool is_plain_glsl(const Site *s, const Inst *inst)
{
    const Inst *set = ir_inst(s->m, inst->args[0]);
    return set->op == OpExtInstImport && set->ext_set == EXT_SET_GLSL &&
           s->facts[inst->args[0]].traits == IS_DEFINED && inst->args[1] < GLSL_SIGNATURE_COUNT &&
           maps_floats(&glsl_signatures[inst->args[1]]) && is_type_within(s, inst->type, FLOATS) &&
           args_have_type(s, inst, 2, inst->type);
}

static ALWAYS_INLINE bool is_plain_call(const Site *s, const Inst *inst)
{
    const Inst *callee = ir_inst(s->m, inst->args[0]);
    if (callee->op != OpFunction || s->facts[inst->args[0]].traits != IS_DEFINED)
        return false;
    const Inst *type = ir_inst(s->m, callee->args[1]);
    if (inst->type != callee->type || inst->count != type->count)
        return false;
    for (size_t i = 1; i < inst->count; i++)
        if (usable_type(s, inst->args[i]) != type->args[i])
            return false;
    return true;
}

static ALWAYS_INLINE bool is_plain_code(const Site *s, const Inst *inst)
{
    const uint32_t *args = inst->args;
    switch (inst->op) {
    case OpLoad:
        return inst->count == 1 && is_type_within(s, inst->type, ANYTHING & ~FORM_OTHER) &&
               ir_pointee_type(s->m, usable_type(s, args[0])) == inst->type;
    case OpStore: {
        Id type = usable_type(s, args[1]);
        return inst->count == 2 && !inst->type && type &&
               ir_pointee_type(s->m, usable_type(s, args[0])) == type;
    }
    case OpAccessChain: return is_plain_chain(s, inst);
    case OpCompositeExtract: return is_plain_extract(s, inst);
    case OpCompositeConstruct: return is_plain_construct(s, inst);
    case OpVectorShuffle: return is_plain_shuffle(s, inst);
    case OpExtInst: return is_plain_glsl(s, inst);
    case OpFunctionCall: return is_plain_call(s, inst);
    case OpFAdd:
    case OpFSub:
    case OpFMul:
    case OpFDiv: return both_have_type(s, inst, inst->type, FLOATS);
    case OpIAdd:
    case OpISub:
    case OpIMul:
    case OpSDiv:
    case OpShiftRightLogical:
    case OpShiftLeftLogical:
    case OpBitwiseOr:
    case OpBitwiseAnd: return both_have_type(s, inst, inst->type, INTS);
    case OpUDiv:
    case OpUMod: return both_have_type(s, inst, inst->type, UINTS);
    case OpIEqual:
    case OpINotEqual:
    case OpULessThan:
    case OpSLessThan:
    case OpUGreaterThanEqual: return is_plain_comparison(s, inst, INT);
    case OpFOrdEqual:
    case OpFOrdLessThan:
    case OpFOrdGreaterThan: return is_plain_comparison(s, inst, FLOAT);
    case OpVectorTimesScalar:
        return usable_type(s, args[0]) == inst->type &&
               is_float_vector_of(s, inst->type, usable_type(s, args[1]));
    case OpDot:
        return usable_type(s, args[0]) == usable_type(s, args[1]) &&
               is_float_vector_of(s, usable_type(s, args[0]), inst->type);
    case OpVectorTimesMatrix:
        return is_plain_product(s, usable_type(s, args[1]), usable_type(s, args[0]), inst->type);
    case OpMatrixTimesVector:
        return is_plain_product(s, usable_type(s, args[0]), inst->type, usable_type(s, args[1]));
    case OpSelectionMerge: return !inst->type && inst->next && !ir_next(s->m, inst->next);
    case OpBranch: return !inst->next && !inst->type;
    case OpBranchConditional:
        return !inst->next && !inst->type && is_type_within(s, usable_type(s, args[0]), BOOL);
    default: return false;
    }
}

#endif
