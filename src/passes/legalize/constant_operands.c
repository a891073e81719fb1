#include "passes/legalize/constant_operands.h"

static ConstantOperand of_image_instruction(const Inst *inst)
{
    uint32_t at = lowest_bit_index(~inst->id_mask | 1u << 31);
    uint32_t mask = at + 1 < inst->count ? inst->args[at] : 0;
    bool gathers = inst->op == OpImageGather || inst->op == OpImageDrefGather ||
                   inst->op == OpImageSparseGather || inst->op == OpImageSparseDrefGather ||
                   inst->op == OpImageGatherQCOM;
    uint32_t offsets = ImageOperandsConstOffsetMask | ImageOperandsConstOffsetsMask |
                       (gathers ? 0 : ImageOperandsOffsetMask);
    at += 1u + ((mask & ImageOperandsBiasMask) != 0) + ((mask & ImageOperandsLodMask) != 0) +
          (mask & ImageOperandsGradMask ? 2 : 0);
    return (ConstantOperand){mask & offsets && at < inst->count ? inst->args[at] : 0, "offset",
                             (mask & ImageOperandsOffsetMask) != 0};
}

static ConstantOperand of_instruction(const Module *m, const Inst *inst)
{
    if (grammar_instruction(inst->op)->instruction_class == CLASS_IMAGE)
        return of_image_instruction(inst);
    bool names_lane = inst->op == OpGroupNonUniformQuadSwap ||
                      (m->version < VERSION(1, 5) && (inst->op == OpGroupNonUniformBroadcast ||
                                                      inst->op == OpGroupNonUniformQuadBroadcast));
    if (names_lane)
        return (ConstantOperand){as_group(inst)->lane, "lane", false};
    bool has_clusters = inst->op >= OpGroupNonUniformIAdd &&
                        inst->op <= OpGroupNonUniformLogicalXor &&
                        as_reduction(inst)->operation == GroupOperationClusteredReduce;
    return (ConstantOperand){has_clusters ? inst->args[inst->count - 1] : 0, "cluster size", false};
}

ConstantOperand find_variable_operand(const Module *m, const Inst *inst)
{
    ConstantOperand operand = of_instruction(m, inst);
    if (!ir_function_of(m, operand.value))
        operand.value = 0;
    return operand;
}
