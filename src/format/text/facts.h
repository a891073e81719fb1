/* What earlier instructions say about the operands of later ones: the types of numbers, and the
 * extended instruction sets. The assembler and the disassembler learn them by the same rule and in
 * the same order, so each can read what the other writes, even for an invalid module. */
#ifndef SPVKIT_FORMAT_TEXT_FACTS_H
#define SPVKIT_FORMAT_TEXT_FACTS_H

#include "base/map.h"
#include "spirv/grammar.h"
#include "spirv/literals.h"

typedef struct Facts {
    IndexMap by_id;
} Facts;

/* An instruction in place among a module's words. An absent type or result is zero. */
typedef struct RawInstruction {
    uint32_t opcode, type, result;
    const uint32_t *args;
    uint32_t arg_count;
} RawInstruction;

/* False if the words end before the type and result that the opcode has. */
static inline bool raw_instruction(const uint32_t *words, RawInstruction *instruction)
{
    uint32_t opcode = words[0] & 0xFFFF, count = words[0] >> 16;
    const GrammarInstruction *grammar = grammar_instruction(opcode);
    uint32_t before_args = 1u + grammar->has_type + grammar->has_result;
    if (count < before_args)
        return false;
    *instruction = (RawInstruction){opcode, grammar->has_type ? words[1] : 0,
                                    grammar->has_result ? words[before_args - 1] : 0,
                                    words + before_args, count - before_args};
    return true;
}

/* NULL unless a whole string starts at this arg. */
static inline const char *raw_string(const RawInstruction *instruction, uint32_t arg)
{
    if (arg >= instruction->arg_count)
        return NULL;
    const uint32_t *words = instruction->args + arg;
    return memchr(words, 0, (instruction->arg_count - arg) * sizeof *words) ? (const char *)words
                                                                            : NULL;
}

Facts facts_make(Arena *arena, uint32_t id_bound);
void facts_learn(Facts *facts, const RawInstruction *instruction);

/* The type of the value of a constant, or of the cases of a switch. */
LiteralType facts_literal_type(const Facts *facts, const RawInstruction *instruction);

/* The set that an extended instruction belongs to. */
ExtSet facts_ext_set(const Facts *facts, const RawInstruction *instruction);

#endif
