/* What the assembler's files share. */
#ifndef SPVKIT_FORMAT_TEXT_ASSEMBLER_H
#define SPVKIT_FORMAT_TEXT_ASSEMBLER_H

#include "format/text/facts.h"
#include "format/text/symbols.h"
#include "spirv/operands.h"

typedef struct RecentName {
    const GrammarRange *range;
    const char *name;
    size_t length;
    const GrammarSpelling *spelling;
} RecentName;

typedef struct Assembler {
    Lexer lexer;
    Symbols symbols;
    Facts facts;
    WordVec words;
    WordVec id_places; /* which words are ids */
    bool has_raw_words;
    bool strict;
    uint32_t warning_count;
    RecentName recent_names[128]; /* by hash */

    /* The instruction in hand. */
    uint32_t first_word;
    uint32_t opcode;
    bool operand_is_optional;
} Assembler;

/* The words so far of the instruction in hand, which must include its type and result. */
RawInstruction assembler_instruction(Assembler *assembler);

/* mistakes.c: telling the user what is wrong with the current token. */

NORETURN void mistake_in_instruction_start(Assembler *assembler);
NORETURN void mistake_in_opcode(Assembler *assembler);
NORETURN void mistake_in_operand(Assembler *assembler, OperandKind kind);
NORETURN void mistake_in_number(Assembler *assembler, LiteralType type, NumeralStatus status);
NORETURN void mistake_in_number_type(Assembler *assembler);

/* `name` is the token, or one bit of a mask, and `range` is where it was looked for. */
NORETURN void mistake_in_name(Assembler *assembler, OperandKind kind, const GrammarRange *range,
                              const char *name, size_t length);

/* For a strict assembler. `start` is where the opcode is in the text. */
void check_strictly(Assembler *assembler, const RawInstruction *instruction, const char *start);

void tell_of_second_definition(Assembler *assembler, const Token *result);
void warn_of_undefined_ids(Assembler *assembler);

#endif
