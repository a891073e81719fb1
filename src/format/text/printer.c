#include "format/text/printer.h"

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

void printer_spaces(Printer *printer, size_t count)
{
    memset(text_reserve(printer->text, count), ' ', count);
    printer->text->size += count;
}

static inline void put_id(Printer *printer, uint32_t id, Colour colour)
{
    printer_colour(printer, colour);
    text_put_char(printer->text, '%');
    names_put(&printer->names, printer->text, id);
    printer_colour(printer, COLOUR_NONE);
}

static void put_raw_words(Printer *printer, const char *before, const uint32_t *words,
                          uint32_t count)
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

static bool put_literal(Printer *printer, const RawInstruction *instruction, const Operand *operand)
{
    const uint32_t *words = instruction->args + operand->offset;
    switch (operand->kind) {
    case OPERAND_LITERAL_STRING: return put_string(printer, words, operand->size);
    case OPERAND_LITERAL_INTEGER: return put_number(printer, LITERAL_WORD, words);
    case OPERAND_LITERAL_FLOAT: return put_number(printer, LITERAL_FLOAT32, words);
    case OPERAND_LITERAL_CONTEXT_DEPENDENT_NUMBER:
        return put_number(printer, facts_literal_type(&printer->facts, instruction), words);
    case OPERAND_LITERAL_EXT_INST_INTEGER:
        return put_ext_instruction(printer, facts_ext_set(&printer->facts, instruction), words);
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

typedef struct PrinterMark {
    size_t size, hidden_bytes;
} PrinterMark;

static PrinterMark mark_of(const Printer *printer)
{
    return (PrinterMark){printer->text->size, printer->hidden_bytes};
}

static void go_back(Printer *printer, PrinterMark mark)
{
    printer->text->size = mark.size;
    printer->hidden_bytes = mark.hidden_bytes;
}

/* After a raw word an assembler goes by a token's form, so only ids and strings can keep theirs.
 * Returns whether the operands so far were all plain. */
static bool put_operand(Printer *printer, const RawInstruction *instruction, const Operand *operand,
                        bool plain)
{
    PrinterMark mark = mark_of(printer);
    text_put_char(printer->text, ' ');
    if (operand_is_id(operand->kind)) {
        put_id(printer, instruction->args[operand->offset], COLOUR_ID);
        return plain;
    }
    if ((plain || operand->kind == OPERAND_LITERAL_STRING) &&
        put_literal(printer, instruction, operand))
        return plain;
    go_back(printer, mark);
    put_raw_words(printer, " !", instruction->args + operand->offset, operand->size);
    return false;
}

Legibility printer_args(Printer *printer, const RawInstruction *instruction, uint32_t first)
{
    uint32_t opcode = instruction->opcode, count = instruction->arg_count;
    LiteralType type = facts_literal_type(&printer->facts, instruction);
    bool is_opaque_constant = type.kind == LITERAL_NONE && opcode != OpSwitch;
    OperandWalker walker;
    walker_start(&walker, opcode, instruction->args, count,
                 is_opaque_constant ? count : literal_words(type),
                 facts_ext_set(&printer->facts, instruction));

    bool plain = true;
    Operand operand;
    WalkResult result;
    while ((result = walker_next(&walker, &operand)) == WALK_OPERAND)
        if (operand.offset >= first)
            plain = put_operand(printer, instruction, &operand, plain);
    if (result == WALK_UNKNOWN)
        put_raw_words(printer, " !", instruction->args + walker.offset, count - walker.offset);
    else if (result != WALK_END)
        return PRINTED_MALFORMED;
    return plain ? PRINTED_PLAINLY : PRINTED_WITH_RAW_WORDS;
}

static uint32_t id_width(const Names *names, uint32_t id)
{
    uint32_t index = map_get(&names->by_id, id), digits = 1;
    if (index)
        return names->all.data[index - 1].length;
    for (; id >= 10; id /= 10)
        digits++;
    return digits;
}

static Legibility put_known(Printer *printer, const RawInstruction *instruction)
{
    const GrammarInstruction *grammar = grammar_instruction(instruction->opcode);
    if (grammar->has_result) {
        size_t width = strlen("% = ") + id_width(&printer->names, instruction->result);
        printer_spaces(printer, MAX(printer->opcode_column, width) - width);
        put_id(printer, instruction->result, COLOUR_RESULT);
        text_put(printer->text, " = ");
    }
    printer_spaces(printer, printer->nesting + (grammar->has_result ? 0 : printer->opcode_column));
    text_put(printer->text, grammar_name(grammar->name));
    if (grammar->has_type) {
        text_put_char(printer->text, ' ');
        put_id(printer, instruction->type, COLOUR_ID);
    }

    /* Most instructions take ids alone, and need no walk. */
    uint32_t count = instruction->arg_count;
    if (count < grammar->fewest_args || count > grammar->fixed_args ||
        ~grammar->id_mask & low_bits(count))
        return printer_args(printer, instruction, 0);
    for (uint32_t i = 0; i < count; i++) {
        text_put_char(printer->text, ' ');
        put_id(printer, instruction->args[i], COLOUR_ID);
    }
    return PRINTED_PLAINLY;
}

Legibility printer_instruction(Printer *printer, const uint32_t *words)
{
    uint32_t opcode = words[0] & 0xFFFF, count = words[0] >> 16;
    PrinterMark mark = mark_of(printer);
    RawInstruction instruction;
    if (op_is_known(opcode) && raw_instruction(words, &instruction)) {
        Legibility legibility = put_known(printer, &instruction);
        if (legibility != PRINTED_MALFORMED) {
            facts_learn(&printer->facts, &instruction);
            return legibility;
        }
    }
    go_back(printer, mark);
    printer_spaces(printer, printer->opcode_column + printer->nesting);
    text_printf(printer->text, "OpUnknown(%u, %u)", opcode, count);
    put_raw_words(printer, " ", words + 1, count - 1);
    return op_is_known(opcode) ? PRINTED_MALFORMED : PRINTED_WITH_RAW_WORDS;
}
