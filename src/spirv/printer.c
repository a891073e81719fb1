#include "spirv/printer.h"

#include "spirv/operands.h"

static void put_colour(Printer *printer, Colour colour)
{
    static const char *const escapes[] = {
        [COLOUR_RESULT] = "\33[34m", [COLOUR_ID] = "\33[33m",      [COLOUR_NUMBER] = "\33[31m",
        [COLOUR_STRING] = "\33[32m", [COLOUR_COMMENT] = "\33[90m", [COLOUR_NONE] = "\33[0m",
    };
    text_put(printer->text, escapes[colour]);
    printer->hidden_bytes += strlen(escapes[colour]);
}

void printer_colour(Printer *printer, Colour colour)
{
    if (printer->coloured)
        put_colour(printer, colour);
}

void printer_id(Printer *printer, uint32_t id, Colour colour)
{
    printer_colour(printer, colour);
    text_put_char(printer->text, '%');
    printer->put_name(printer->names, printer->text, id);
    printer_colour(printer, COLOUR_NONE);
}

void printer_words(Printer *printer, const char *before, const uint32_t *words, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        text_put(printer->text, before);
        printer_colour(printer, COLOUR_NUMBER);
        text_put_unsigned(printer->text, words[i]);
        printer_colour(printer, COLOUR_NONE);
    }
}

/* These return false if only raw words can say the operand. The caller drops what they wrote. */

static bool put_string(Printer *printer, const uint32_t *words, uint32_t count)
{
    const char *at = (const char *)words, *end = (const char *)(words + count);
    printer_colour(printer, COLOUR_STRING);
    text_put_char(printer->text, '"');
    for (;; at++) {
        size_t plain = strcspn(at, "\"\\");
        text_append(printer->text, at, plain);
        at += plain;
        if (!*at)
            break;
        text_put_char(printer->text, '\\');
        text_put_char(printer->text, *at);
    }
    text_put_char(printer->text, '"');
    printer_colour(printer, COLOUR_NONE);
    while (at != end && !*at)
        at++;
    return at == end;
}

static bool put_number(Printer *printer, LiteralType type, const uint32_t *words)
{
    printer_colour(printer, COLOUR_NUMBER);
    bool spelled = literal_put(printer->text, type, words);
    printer_colour(printer, COLOUR_NONE);
    return spelled;
}

static bool put_enumerant(Printer *printer, OperandKind kind, uint32_t value)
{
    const GrammarEnumerant *enumerant = grammar_enumerant(kind, value);
    if (enumerant)
        text_put(printer->text, grammar_name(enumerant->name));
    return enumerant != NULL;
}

static bool put_mask(Printer *printer, OperandKind kind, uint32_t mask)
{
    for (; mask & (mask - 1); mask &= mask - 1) {
        if (!put_enumerant(printer, kind, mask & (0 - mask)))
            return false;
        text_put_char(printer->text, '|');
    }
    return put_enumerant(printer, kind, mask);
}

static bool put_ext_instruction(Printer *printer, ExtSet set, const uint32_t *number)
{
    const GrammarInstruction *instruction = grammar_ext_instruction(set, *number);
    /* spirv-as knows DebugBreak by its number only. */
    if (!instruction || set == EXT_SET_DEBUG_BREAK)
        return ext_set_is_non_semantic(set) && put_number(printer, LITERAL_WORD, number);
    text_put(printer->text, grammar_name(instruction->name));
    return true;
}

static bool put_literal(Printer *printer, const Printable *instruction, const Operand *operand)
{
    const uint32_t *words = instruction->args + operand->offset;
    switch (operand->kind) {
    case OPERAND_LITERAL_STRING: return put_string(printer, words, operand->size);
    case OPERAND_LITERAL_INTEGER: return put_number(printer, LITERAL_WORD, words);
    case OPERAND_LITERAL_FLOAT: return put_number(printer, LITERAL_FLOAT32, words);
    case OPERAND_LITERAL_CONTEXT_DEPENDENT_NUMBER:
        return put_number(printer, instruction->numbers, words);
    case OPERAND_LITERAL_EXT_INST_INTEGER:
        return put_ext_instruction(printer, instruction->ext_set, words);
    case OPERAND_LITERAL_SPEC_CONSTANT_OP_INTEGER:
        if (op_is_known(*words))
            text_put(printer->text, op_name(*words) + strlen("Op"));
        return op_is_known(*words);
    default:
        return grammar_kinds[operand->kind].category == CATEGORY_BIT_ENUM
                   ? put_mask(printer, operand->kind, *words)
                   : put_enumerant(printer, operand->kind, *words);
    }
}

/* After a raw word an assembler goes by a token's form, so only ids and strings can keep theirs.
 * Returns whether the operands so far were all plain. */
static bool put_operand(Printer *printer, const Printable *instruction, const Operand *operand,
                        bool plain)
{
    size_t size = printer->text->size, hidden_bytes = printer->hidden_bytes;
    text_put_char(printer->text, ' ');
    if (operand_is_id(operand->kind)) {
        printer_id(printer, instruction->args[operand->offset], COLOUR_ID);
        return plain;
    }
    if ((plain || operand->kind == OPERAND_LITERAL_STRING) &&
        put_literal(printer, instruction, operand))
        return plain;
    printer->text->size = size;
    printer->hidden_bytes = hidden_bytes;
    printer_words(printer, " !", instruction->args + operand->offset, operand->size);
    return false;
}

Legibility printer_args(Printer *printer, const Printable *instruction, uint32_t first)
{
    uint32_t opcode = instruction->opcode, count = instruction->arg_count;
    LiteralType type = instruction->numbers;
    bool is_opaque_constant = type.kind == LITERAL_NONE && opcode != OpSwitch;
    OperandWalker walker;
    walker_start(&walker, opcode, instruction->args, count,
                 is_opaque_constant ? count : literal_words(type), instruction->ext_set);

    bool plain = true;
    Operand operand;
    WalkResult result;
    while ((result = walker_next(&walker, &operand)) == WALK_OPERAND)
        if (operand.offset >= first)
            plain = put_operand(printer, instruction, &operand, plain);
    if (result == WALK_UNKNOWN)
        printer_words(printer, " !", instruction->args + walker.offset, count - walker.offset);
    else if (result != WALK_END)
        return PRINTED_MALFORMED;
    return plain ? PRINTED_PLAINLY : PRINTED_WITH_RAW_WORDS;
}

Legibility printer_operation(Printer *printer, const Printable *instruction)
{
    const GrammarInstruction *grammar = grammar_instruction(instruction->opcode);
    text_put(printer->text, grammar_name(grammar->name));
    if (grammar->has_type) {
        text_put_char(printer->text, ' ');
        printer_id(printer, instruction->type, COLOUR_ID);
    }

    /* Most instructions take ids alone, and need no walk. */
    uint32_t count = instruction->arg_count;
    if (count < grammar->fewest_args || count > grammar->fixed_args ||
        ~grammar->id_mask & low_bits(count))
        return printer_args(printer, instruction, 0);
    for (uint32_t i = 0; i < count; i++) {
        text_put_char(printer->text, ' ');
        printer_id(printer, instruction->args[i], COLOUR_ID);
    }
    return PRINTED_PLAINLY;
}
