/* The commonest instructions, where no rule has anything to say of them and they are available in
 * every module. As with validate/plain.h, the rest takes the full rules, and builds with assertions
 * put these through them too. They have no decorations; watched uses are the caller's concern. */
#ifndef SPVKIT_VALIDATE_RULES_PLAIN_H
#define SPVKIT_VALIDATE_RULES_PLAIN_H

#include "validate/rules/rules.h"

enum {
    NUMERIC_CONTENTS =
        HAS_BOOL | HAS_INT8 | HAS_INT16 | HAS_FLOAT16 | HAS_32_BITS | HAS_64_BITS | HAS_MATRIX,

    WRITABLE_STORAGE = 1 << StorageClassFunction | 1 << StorageClassPrivate |
                       1 << StorageClassWorkgroup | 1 << StorageClassStorageBuffer,
    READ_ONLY_STORAGE =
        1 << StorageClassInput | 1 << StorageClassUniform | 1 << StorageClassPushConstant,
    USUAL_STORAGE = WRITABLE_STORAGE | READ_ONLY_STORAGE | 1 << StorageClassOutput |
                    1 << StorageClassUniformConstant
};

/* Whether it is made of numbers that the module may compute with. Zero counts as such a type. */
static ALWAYS_INLINE bool is_numeric(const Validator *v, Id type)
{
    return !contains(v, type, ~(uint32_t)NUMERIC_CONTENTS | v->rules->storage_only);
}

static ALWAYS_INLINE bool points_into(const Inst *type, uint32_t storage_classes)
{
    return type->op == OpTypePointer && as_pointer_type(type)->storage < 32 &&
           storage_classes >> as_pointer_type(type)->storage & 1;
}

static ALWAYS_INLINE bool is_plain_access(const Validator *v, Id pointer, uint32_t storage_classes)
{
    const Inst *inst = ir_inst(v->m, pointer);
    return inst->op != OpUndef && points_into(ir_inst(v->m, inst->type), storage_classes);
}

static ALWAYS_INLINE bool is_plain_chain(const Validator *v, const Inst *inst)
{
    const Inst *result = ir_inst(v->m, inst->type);
    if (!points_into(result, USUAL_STORAGE) ||
        result->args[0] != ir_inst(v->m, type_of(v, inst->args[0]))->args[0] ||
        inst->count > v->m->context->limits[SPK_MAX_ACCESS_CHAIN_INDEXES])
        return false;
    for (size_t i = 1; i < inst->count; i++) {
        const Inst *index = ir_inst(v->m, inst->args[i]);
        if (index->op == OpConstant &&
            (v->facts[inst->args[i]].width != 32 || index->args[0] >> 31))
            return false;
    }
    return true;
}

/* Also notes the root of a pointer. */
static ALWAYS_INLINE bool pass_plain_code(const Validator *v, Id id, const Inst *inst)
{
    switch (inst->op) {
    case OpVariable:
        note_of(v, id)->root = id;
        return inst->count == 1 && !is_strict(v) &&
               is_numeric(v, ir_pointee_type(v->m, inst->type));
    case OpAccessChain:
        note_of(v, id)->root = note_of(v, inst->args[0])->root;
        return is_plain_chain(v, inst);
    case OpLoad:
        return inst->count == 1 && is_numeric(v, inst->type) &&
               is_plain_access(v, inst->args[0], WRITABLE_STORAGE | READ_ONLY_STORAGE);
    case OpStore:
        return inst->count == 2 && is_numeric(v, type_of(v, inst->args[1])) &&
               is_plain_access(v, inst->args[0], WRITABLE_STORAGE | 1 << StorageClassOutput);
    case OpSelectionMerge: return !inst->args[1];
    case OpBranchConditional: return inst->count == 3 && inst->args[1] != inst->args[2];
    case OpBranch:
    case OpReturn: return true;
    case OpVectorTimesMatrix:
    case OpMatrixTimesVector:
    case OpMatrixTimesMatrix:
        return has_capability(v, CapabilityMatrix) && is_numeric(v, inst->type);
    case OpCompositeConstruct:
    case OpCompositeInsert:
        return has_trait(v, id, FORM_VECTOR | FORM_MATRIX) && is_numeric(v, inst->type);
    case OpCompositeExtract:
    case OpVectorShuffle:
    case OpPhi:
    case OpFunctionParameter: return is_numeric(v, inst->type);
    default:
        return ((inst->op >= OpSNegate && inst->op <= OpVectorTimesScalar) || inst->op == OpDot ||
                (inst->op >= OpConvertFToU && inst->op <= OpConvertUToF) ||
                (inst->op >= OpIEqual && inst->op <= OpNot) ||
                (inst->op >= OpLogicalEqual && inst->op <= OpLogicalNot)) &&
               is_numeric(v, inst->type);
    }
}

/* Also notes a type's contents. */
static ALWAYS_INLINE bool pass_plain_global(const Validator *v, Id id, const Inst *inst)
{
    if (inst->op == OpConstant)
        return v->facts[id].width == 32 && is_numeric(v, inst->type);
    if (!points_into(inst,
                     USUAL_STORAGE & (uint32_t)v->rules->low_enumerants[OPERAND_STORAGE_CLASS]))
        return false;
    note_of(v, id)->contents = HAS_LOGICAL_POINTER;
    return ir_op(v->m, as_pointer_type(inst)->pointee) != OpTypeFunction;
}

#endif
