/* The operands of the common instructions, by name: `as_store(inst)->value`, or for an id
 * `ir_as_store(m, id)->value`.
 *
 * Each view lies over an instruction's args, so assigning to a field edits the instruction. Debug
 * builds check the opcode. An optional operand is there only if `inst->count` reaches it, which
 * HAS_OPERAND tells. */
#ifndef SPVKIT_IR_OPERANDS_H
#define SPVKIT_IR_OPERANDS_H

#include "ir/module.h"

/* For example `OPERAND_INDEX(VariableOperands, initializer)`. The second gives zero for an operand
 * that is not there, and checks no opcode. */
#define OPERAND_INDEX(View, field) ((uint32_t)(offsetof(View, field) / sizeof(uint32_t)))
#define OPERAND_OR_ZERO(m, id, View, field) ir_arg(m, id, OPERAND_INDEX(View, field))
#define HAS_OPERAND(inst, View, field) ((inst)->count > OPERAND_INDEX(View, field))

/* How many words a view's last, repeated operand has. */
#define REST_COUNT(inst, View) ((uint32_t)((inst)->count - sizeof(View) / sizeof(uint32_t)))

/* `test` is about `op`. */
#define OPERANDS(View, as_view, test, ...)                                                         \
    typedef struct MAY_ALIAS View {                                                                \
        __VA_ARGS__;                                                                               \
    } View;                                                                                        \
    static inline View *as_view(const Inst *inst)                                                  \
    {                                                                                              \
        uint32_t op = inst->op;                                                                    \
        assert(test);                                                                              \
        (void)op;                                                                                  \
        return (View *)inst->args;                                                                 \
    }                                                                                              \
    static inline View *ir_##as_view(const Module *m, Id id)                                       \
    {                                                                                              \
        return as_view(ir_inst(m, id));                                                            \
    }

/* clang-format off */

/* Types */
OPERANDS(IntType, as_int_type, op == OpTypeInt, uint32_t width, is_signed)
OPERANDS(FloatTypeOperands, as_float_type, op == OpTypeFloat, uint32_t width, encoding)
OPERANDS(NumberTypeOperands, as_number_type, op == OpTypeInt || op == OpTypeFloat, uint32_t width)
OPERANDS(VectorTypeOperands, as_vector_type, op == OpTypeVector || op == OpTypeMatrix,
         Id element; uint32_t count)
OPERANDS(ArrayType, as_array_type, op == OpTypeArray, Id element, length)
OPERANDS(PointerType, as_pointer_type, op == OpTypePointer || op == OpTypeUntypedPointerKHR,
         uint32_t storage; Id pointee /* if it is typed */)
OPERANDS(ForwardPointerOperands, as_forward_pointer, op == OpTypeForwardPointer, Id pointer_type)
OPERANDS(SampledTypeOperands, as_sampled_type, op == OpTypeSampledImage, Id image)
OPERANDS(CooperativeTypeOperands, as_cooperative_type, op == OpTypeCooperativeMatrixKHR,
         Id component, scope, rows, columns, use)
OPERANDS(FunctionType, as_function_type, op == OpTypeFunction, Id result; Id params[])
OPERANDS(ImageTypeOperands, as_image_type, op == OpTypeImage,
         Id texel; uint32_t dim, depth, arrayed, multisampled, sampled, format, access)

/* Declarations */
OPERANDS(VariableOperands, as_variable, op == OpVariable, uint32_t storage; Id initializer)
OPERANDS(UntypedVariableOperands, as_untyped_variable, op == OpUntypedVariableKHR,
         uint32_t storage; Id data_type, initializer)
OPERANDS(AnyVariableOperands, as_any_variable, op_is_variable(op), uint32_t storage)
OPERANDS(SpecOpOperands, as_spec_op, op == OpSpecConstantOp, uint32_t opcode, operands[])
OPERANDS(CapabilityOperands, as_capability, op == OpCapability, uint32_t capability)
OPERANDS(MemoryModelOperands, as_memory_model, op == OpMemoryModel, uint32_t addressing, model)
OPERANDS(AnnotationOperands, as_annotation, inst->count >= 1, /* any name or decoration */
         Id target; uint32_t member /* if it is of one */)
OPERANDS(GroupDecorateOperands, as_group_decorate,
         op == OpGroupDecorate || op == OpGroupMemberDecorate, Id group; uint32_t targets[])
OPERANDS(EntryPointOperands, as_entry_point, op == OpEntryPoint, uint32_t model; Id function)
OPERANDS(FunctionOperands, as_function, op == OpFunction, uint32_t control; Id signature)
OPERANDS(ModeOperands, as_mode, op == OpExecutionMode || op == OpExecutionModeId,
         Id function; uint32_t mode; uint32_t values[])

/* Memory */
OPERANDS(LoadOperands, as_load, op == OpLoad, Id pointer; uint32_t access)
OPERANDS(StoreOperands, as_store, op == OpStore, Id pointer, value; uint32_t access)
OPERANDS(AccessOperands, as_access, op == OpLoad || op == OpStore || op == OpCopyMemory,
         Id pointer /* of a copy, the target */)
OPERANDS(CopyOperands, as_copy, op == OpCopyMemory || op == OpCopyMemorySized, Id target, source)
OPERANDS(ChainOperands, as_chain, op_is_access_chain(op) || op == OpCopyObject,
         Id base; Id indices[] /* of which a copy has none */)
OPERANDS(PointerChainOperands, as_pointer_chain,
         op == OpPtrAccessChain || op == OpInBoundsPtrAccessChain, Id base, element; Id indices[])
OPERANDS(UntypedChainOperands, as_untyped_chain, inst->count >= 2, Id base_type, base)
OPERANDS(TexelOperands, as_texel, op == OpImageTexelPointer || op == OpImageRead ||
         op == OpImageSparseRead || op == OpImageWrite, Id image, coordinate;
         Id texel /* of a write */)
OPERANDS(ImageReadOperands, as_image_read, op == OpImageRead || op == OpImageSparseRead,
         Id image, coordinate; uint32_t mask)
OPERANDS(AtomicOperands, as_atomic, grammar_instruction(op)->instruction_class == CLASS_ATOMIC,
         Id pointer, scope)

/* Values */
OPERANDS(UnaryOperands, as_unary, inst->count >= 1, Id value)
OPERANDS(BinaryOperands, as_binary, inst->count >= 2, Id left, right)
OPERANDS(SelectOperands, as_select, op == OpSelect, Id condition, if_true, if_false)
OPERANDS(ExtractOperands, as_extract, op == OpCompositeExtract, Id composite; uint32_t indices[])
OPERANDS(InsertOperands, as_insert, op == OpCompositeInsert, Id part, composite; uint32_t indices[])
OPERANDS(ExtractLaneOperands, as_extract_lane, op == OpVectorExtractDynamic, Id vector, index)
OPERANDS(InsertLaneOperands, as_insert_lane, op == OpVectorInsertDynamic, Id vector, part, index)
OPERANDS(ReductionOperands, as_reduction, inst->count >= 2, Id scope; uint32_t operation)
OPERANDS(GroupOperands, as_group, inst->count >= 1, /* what has no GroupOperation */
         Id scope, value, lane)
OPERANDS(ShuffleOperands, as_shuffle, op == OpVectorShuffle, Id first, second; uint32_t lanes[])
OPERANDS(SampledImageOperands, as_sampled_image, op == OpSampledImage, Id image, sampler)
OPERANDS(ExtInstOperands, as_ext_inst, op_is_ext_inst(op), Id set; uint32_t number; Id operands[])

/* Control flow */
OPERANDS(CallOperands, as_call, op == OpFunctionCall, Id callee; Id arguments[])
OPERANDS(BranchOperands, as_branch, op == OpBranch, Id target)
OPERANDS(ConditionalOperands, as_conditional, op == OpBranchConditional,
         Id condition, if_true, if_false)
OPERANDS(SwitchOperands, as_switch, op == OpSwitch, Id selector, otherwise; uint32_t cases[])
OPERANDS(ChoiceOperands, as_choice, op == OpBranchConditional || op == OpSwitch,
         Id selector, first_target)
OPERANDS(AnyMergeOperands, as_any_merge, op_is_merge(op), Id merge)
OPERANDS(SelectionMergeOperands, as_selection_merge, op == OpSelectionMerge,
         Id merge; uint32_t control)
OPERANDS(LoopMergeOperands, as_loop_merge, op == OpLoopMerge,
         Id merge, continue_target; uint32_t control)
OPERANDS(PhiEntry, as_phi_entries, op == OpPhi, Id value, from)

/* clang-format on */

/* `entry` points at each of a phi's entries. */
#define ir_foreach_entry(phi, entry)                                                               \
    for (PhiEntry *entry = as_phi_entries(phi), *entry##_end = entry + (phi)->count / 2;           \
         entry != entry##_end; entry++)

/* Of an access chain, an extract or an insert. */
static inline uint32_t ir_index_count(const Inst *inst)
{
    return inst->count - (inst->op == OpCompositeInsert ? 2u : 1u);
}

/* `index` points at each index of one of those. */
#define ir_foreach_index(inst, index)                                                              \
    for (uint32_t *index##_end = (inst)->args + (inst)->count,                                     \
                  *index = index##_end - ir_index_count(inst);                                     \
         index != index##_end; index++)

/* The pointer that a chain of any kind starts from; zero for any other instruction. */
static inline Id ir_chain_base(const Inst *inst)
{
    switch (inst->op) {
    case OpAccessChain:
    case OpInBoundsAccessChain: return as_chain(inst)->base;
    case OpPtrAccessChain:
    case OpInBoundsPtrAccessChain: return as_pointer_chain(inst)->base;
    case OpUntypedAccessChainKHR:
    case OpUntypedInBoundsAccessChainKHR:
    case OpUntypedPtrAccessChainKHR:
    case OpUntypedInBoundsPtrAccessChainKHR: return as_untyped_chain(inst)->base;
    default: return 0;
    }
}

/* Of a typed or untyped variable; zero if it has none. */
static inline Id ir_initializer(const Module *m, Id variable)
{
    return ir_op(m, variable) == OpVariable
               ? OPERAND_OR_ZERO(m, variable, VariableOperands, initializer)
               : OPERAND_OR_ZERO(m, variable, UntypedVariableOperands, initializer);
}

#endif
