/* The usual layouts of operands, which the reader knows without walking the grammar's patterns.
 * Each test accepts only what that walk would, and those that classify set the same mask of ids. */
#ifndef SPVKIT_FORMAT_BINARY_SIMPLE_H
#define SPVKIT_FORMAT_BINARY_SIMPLE_H

#include "ir/storage.h"

/* For assertions. */
static inline bool agrees_with_grammar(const Module *m, const Inst *inst)
{
    Inst copy = *inst;
    return ir_classify(m, &copy) == WALK_END && copy.id_mask == inst->id_mask;
}

/* The mask of the first `count` args, if they are at most IR_MASK_BITS. */
static inline uint32_t first_args(uint32_t count)
{
    return (uint32_t)((UINT64_C(1) << (count & 63)) - 1);
}

static inline bool classify_spec_operation(Inst *inst)
{
    if (!inst->count || inst->count > IR_MASK_BITS || inst->args[0] >= SHAPE_LIMIT)
        return false;
    const GrammarShape *shape = &grammar_shapes[inst->args[0]];
    uint32_t count = inst->count - 1u;
    inst->id_mask = (shape->id_mask & first_args(count)) << 1;
    return count >= shape->fewest_args && count <= shape->fixed_args;
}

static inline bool glsl_takes(uint32_t number, uint32_t operand_count)
{
    const GrammarRange *range = &grammar_ext_sets[EXT_SET_GLSL].instructions;
    if (number - 1 >= range->count)
        return false;
    const GrammarInstruction *entry = &grammar_instructions[range->first + number - 1];
    return entry->opcode == number && entry->fewest_args == operand_count;
}

/* For an OpDecorate or OpMemberDecorate. */
static inline bool is_usual_decoration(const Inst *inst)
{
    static const uint8_t words[] = {[DecorationRelaxedPrecision] = 1,
                                    [DecorationSpecId] = 2,
                                    [DecorationBlock] = 1,
                                    [DecorationBufferBlock] = 1,
                                    [DecorationRowMajor] = 1,
                                    [DecorationColMajor] = 1,
                                    [DecorationArrayStride] = 2,
                                    [DecorationBuiltIn] = 2,
                                    [DecorationMatrixStride] = 2,
                                    [DecorationFlat] = 1,
                                    [DecorationRestrict] = 1,
                                    [DecorationAliased] = 1,
                                    [DecorationNonWritable] = 1,
                                    [DecorationNonReadable] = 1,
                                    [DecorationLocation] = 2,
                                    [DecorationDescriptorSet] = 2,
                                    [DecorationBinding] = 2,
                                    [DecorationOffset] = 2,
                                    [DecorationNoContraction] = 1};
    uint32_t first = 1 + (inst->op == OpMemberDecorate);
    return inst->count > first && inst->args[first] < COUNT_OF(words) &&
           inst->count - first == words[inst->args[first]];
}

/* The arg after the string that starts at `first`; zero if that has no end. */
static inline uint32_t skip_string(const Inst *inst, uint32_t first)
{
    for (uint32_t i = first; i < inst->count; i++)
        if ((inst->args[i] - 0x01010101) & ~inst->args[i] & 0x80808080)
            return i + 1;
    return 0;
}

/* What every module starts with. */
static inline bool classify_preamble(Inst *inst)
{
    switch (inst->op) {
    case OpExtension:
    case OpExtInstImport:
    case OpString:
    case OpSourceExtension:
    case OpModuleProcessed:
        return inst->count && inst->count < IR_MASK_BITS && skip_string(inst, 0) == inst->count;
    case OpEntryPoint: {
        uint32_t interface = inst->count < IR_MASK_BITS ? skip_string(inst, 2) : 0;
        inst->id_mask = (first_args(inst->count) & ~first_args(interface)) | 2;
        return interface != 0;
    }
    case OpExecutionMode:
        inst->id_mask = 1;
        return (inst->count == 2 && inst->args[1] == ExecutionModeOriginUpperLeft) ||
               (inst->count == 5 && inst->args[1] == ExecutionModeLocalSize);
    default: return false;
    }
}

#endif
