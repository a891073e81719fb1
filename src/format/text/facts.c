#include "format/text/facts.h"

#include "base/bounds.h"
#include "spirv/effects.h"

/* An id's fact is one word: what the id is, over a LiteralType or an ExtSet. */
enum {
    IS_NUMBER_TYPE = 1 << 16,
    IS_NUMBER = 1 << 17,
    IS_EXT_SET = 1 << 18,
    DETAIL_MASK = 0xFFFF
};

Facts facts_make(Arena *arena, uint32_t id_bound)
{
    return (Facts){map_make(arena, id_bound)};
}

static uint32_t detail(const Facts *facts, uint32_t id, uint32_t what)
{
    uint32_t fact = map_get(&facts->by_id, id);
    return fact & what ? fact & DETAIL_MASK : 0;
}

void facts_learn(Facts *facts, const RawInstruction *instruction)
{
    if (!instruction->result || instruction->result > LIMIT_ID_BOUND)
        return;
    uint32_t fact = 0;
    if (instruction->type) {
        fact = IS_NUMBER | detail(facts, instruction->type, IS_NUMBER_TYPE);
    } else if (instruction->opcode == OpTypeInt || instruction->opcode == OpTypeFloat) {
        LiteralType type =
            literal_type(instruction->opcode, instruction->args, instruction->arg_count);
        fact = IS_NUMBER_TYPE | (uint32_t)type.kind << 8 | type.width;
    } else if (instruction->opcode == OpExtInstImport && raw_string(instruction, 0)) {
        fact = IS_EXT_SET | grammar_ext_set(raw_string(instruction, 0));
    }
    map_set(&facts->by_id, instruction->result, fact);
}

LiteralType facts_literal_type(const Facts *facts, const RawInstruction *instruction)
{
    uint32_t type = 0;
    if (instruction->opcode == OpConstant || instruction->opcode == OpSpecConstant)
        type = detail(facts, instruction->type, IS_NUMBER_TYPE);
    else if (instruction->opcode == OpSwitch && instruction->arg_count)
        type = detail(facts, instruction->args[0], IS_NUMBER);
    return (LiteralType){(uint8_t)(type >> 8), (uint8_t)type};
}

ExtSet facts_ext_set(const Facts *facts, const RawInstruction *instruction)
{
    if (!op_is_ext_inst(instruction->opcode) || !instruction->arg_count)
        return EXT_SET_UNKNOWN;
    return (ExtSet)detail(facts, instruction->args[0], IS_EXT_SET);
}
