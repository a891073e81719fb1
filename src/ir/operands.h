/* The operands of the common instructions, by name: `as_store(inst)->value`.
 *
 * Each view lies over an instruction's args, so assigning to a field edits the instruction. Debug
 * builds check the opcode. An optional operand is there only if `inst->count` reaches it, which
 * HAS_OPERAND tells. */
#ifndef SPVKIT_IR_OPERANDS_H
#define SPVKIT_IR_OPERANDS_H

#include "ir/module.h"

/* For example `HAS_OPERAND(inst, VariableOperands, initializer)`. */
#define HAS_OPERAND(inst, View, field) ((inst)->count > offsetof(View, field) / sizeof(uint32_t))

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
    }

/* clang-format off */

/* Types */
OPERANDS(IntType, as_int_type, op == OpTypeInt, uint32_t width, is_signed)
OPERANDS(ArrayType, as_array_type, op == OpTypeArray, Id element, length)
OPERANDS(PointerType, as_pointer_type, op == OpTypePointer || op == OpTypeUntypedPointerKHR,
         uint32_t storage; Id pointee /* if it is typed */)
OPERANDS(FunctionType, as_function_type, op == OpTypeFunction, Id result; Id params[])
OPERANDS(ImageTypeOperands, as_image_type, op == OpTypeImage,
         Id texel; uint32_t dim, depth, arrayed, multisampled, sampled, format, access)

/* Declarations */
OPERANDS(VariableOperands, as_variable, op == OpVariable, uint32_t storage; Id initializer)
OPERANDS(FunctionOperands, as_function, op == OpFunction, uint32_t control; Id signature)
OPERANDS(ModeOperands, as_mode, op == OpExecutionMode || op == OpExecutionModeId,
         Id function; uint32_t mode; uint32_t values[])

/* Memory */
OPERANDS(LoadOperands, as_load, op == OpLoad, Id pointer; uint32_t access)
OPERANDS(StoreOperands, as_store, op == OpStore, Id pointer, value; uint32_t access)
OPERANDS(CopyOperands, as_copy, op == OpCopyMemory || op == OpCopyMemorySized, Id target, source)
OPERANDS(ChainOperands, as_chain, op_is_access_chain(op), Id base; Id indices[])

/* Values */
OPERANDS(UnaryOperands, as_unary, inst->count >= 1, Id value)
OPERANDS(BinaryOperands, as_binary, inst->count >= 2, Id left, right)
OPERANDS(SelectOperands, as_select, op == OpSelect, Id condition, if_true, if_false)
OPERANDS(ExtractOperands, as_extract, op == OpCompositeExtract, Id composite; uint32_t indices[])
OPERANDS(InsertOperands, as_insert, op == OpCompositeInsert, Id part, composite; uint32_t indices[])
OPERANDS(ShuffleOperands, as_shuffle, op == OpVectorShuffle, Id first, second; uint32_t lanes[])
OPERANDS(SampledImageOperands, as_sampled_image, op == OpSampledImage, Id image, sampler)
OPERANDS(ExtInstOperands, as_ext_inst, op_is_ext_inst(op), Id set; uint32_t number; Id operands[])

/* Control flow */
OPERANDS(CallOperands, as_call, op == OpFunctionCall, Id callee; Id arguments[])
OPERANDS(BranchOperands, as_branch, op == OpBranch, Id target)
OPERANDS(ConditionalOperands, as_conditional, op == OpBranchConditional,
         Id condition, if_true, if_false)
OPERANDS(SwitchOperands, as_switch, op == OpSwitch, Id selector, otherwise; uint32_t cases[])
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

#endif
