/* The assembler's messages, which guess at what was meant. */
#include "base/spelling.h"
#include "format/text/assembler.h"
#include "spirv/target.h"

enum {
    MOST_WARNINGS = 10
};

static Arena *arena_of(const Assembler *a)
{
    return &a->lexer.context->arena;
}

static const char *quoted_token(const Assembler *a)
{
    return lexer_quote(&a->lexer, a->lexer.token.start, a->lexer.token.length);
}

static const char *suggestion(const Assembler *a, const char *nearest)
{
    return nearest ? arena_printf(arena_of(a), "; did you mean '%s'?", nearest) : "";
}

/* The first `skipped` letters of each name in the range are left out. */
static const char *nearest_name(const GrammarRange *range, size_t skipped, const char *name,
                                size_t length)
{
    Spelling spelling = spelling_start(name, length);
    for (uint32_t i = 0; i < range->spelling_count; i++)
        spelling_consider(
            &spelling, grammar_name(grammar_spellings[range->first_spelling + i].name) + skipped);
    return spelling.best;
}

static const char *nearest_opcode(const char *name, size_t length)
{
    if (length > 2 && (name[0] | 0x20) == 'o' && (name[1] | 0x20) == 'p')
        return nearest_name(&grammar_core, 0, name, length);
    const char *rest = nearest_name(&grammar_core, 2, name, length);
    return rest ? rest - 2 : NULL;
}

void mistake_in_opcode(Assembler *a)
{
    const Token *token = &a->lexer.token;
    if (token->kind != TOKEN_OPCODE && token->kind != TOKEN_WORD)
        lexer_fail(&a->lexer, a->lexer.previous_end, "expected an opcode after '='");
    if (*token->start == '#' || *token->start == '/')
        lexer_fail(&a->lexer, token->start, "unexpected %s; a comment starts with ';'",
                   quoted_token(a));
    lexer_fail(&a->lexer, token->start, "unknown opcode %s%s", quoted_token(a),
               suggestion(a, nearest_opcode(token->start, token->length)));
}

/* Where an instruction may end, a comment in another language's style or a word at the start of a
 * line is more likely meant as something new than as one more operand. */
static void check_for_new_instruction(Assembler *a)
{
    const Token *token = &a->lexer.token;
    bool like_comment = *token->start == '#' || *token->start == '/';
    if (token->kind == TOKEN_WORD && (like_comment || lexer_at_line_start(&a->lexer)))
        mistake_in_opcode(a);
}

void mistake_in_instruction_start(Assembler *a)
{
    const Token *token = &a->lexer.token;
    check_for_new_instruction(a);
    if (!lexer_at_line_start(&a->lexer))
        lexer_fail(&a->lexer, token->start, "unexpected %s: %s takes no more operands",
                   quoted_token(a), op_name(a->opcode));
    if (token->kind == TOKEN_ID)
        lexer_fail(&a->lexer, token->start + token->length, "expected '=' after %s",
                   quoted_token(a));
    lexer_fail(&a->lexer, token->start, "expected an instruction, not %s", quoted_token(a));
}

static const char *operand_phrase(const Assembler *a, OperandKind kind)
{
    switch (kind) {
    case OPERAND_ID_RESULT_TYPE: return "the id of its result type";
    case OPERAND_ID_SCOPE: return "the id of a scope constant";
    case OPERAND_ID_MEMORY_SEMANTICS: return "the id of a memory semantics constant";
    case OPERAND_LITERAL_STRING: return "a string in double quotes";
    case OPERAND_LITERAL_EXT_INST_INTEGER: return "the name of an extended instruction";
    case OPERAND_LITERAL_SPEC_CONSTANT_OP_INTEGER: return "an opcode without its 'Op'";
    default:
        if (grammar_kinds[kind].category == CATEGORY_LITERAL)
            return "a literal number";
        return operand_is_id(kind) ? "an id"
                                   : arena_printf(arena_of(a), "an operand of kind %s",
                                                  grammar_name(grammar_kinds[kind].name));
    }
}

void mistake_in_operand(Assembler *a, OperandKind kind)
{
    const Token *token = &a->lexer.token;
    const char *opcode = op_name(a->opcode), *phrase = operand_phrase(a, kind);
    bool on_new_line = lexer_at_line_start(&a->lexer);
    if (a->operand_is_optional && on_new_line)
        mistake_in_instruction_start(a);
    if (token->kind == TOKEN_END || (token->kind < TOKEN_ID && on_new_line))
        lexer_fail(&a->lexer, a->lexer.previous_end, "%s ends too soon: it needs %s", opcode,
                   phrase);
    check_for_new_instruction(a);
    lexer_fail(&a->lexer, token->start, "%s needs %s here, not %s", opcode, phrase,
               quoted_token(a));
}

void mistake_in_number(Assembler *a, LiteralType type, NumeralStatus status)
{
    if (a->operand_is_optional && status == NUMERAL_MALFORMED)
        check_for_new_instruction(a);
    const Token *token = &a->lexer.token;
    const char *hint = "";
    char first = (char)(token->start[*token->start == '-' || *token->start == '+'] | 0x20);
    if (type.kind >= LITERAL_IEEE && (first == 'i' || first == 'n'))
        hint = "; infinity and NaN are hexadecimal, as in 0x1p+128 and 0x1.8p+128 for 32 bits";
    lexer_fail(&a->lexer, token->start, "%s %s %s%s", quoted_token(a),
               status == NUMERAL_MALFORMED ? "is not" : "does not fit in",
               literal_type_name(arena_of(a), type), hint);
}

/* Fails because the id is not what `role` says, or has no definition so far. */
static NORETURN void mistake_in_earlier_id(Assembler *a, uint32_t id, const char *role)
{
    const Symbol *symbol = symbols_at(&a->symbols, id);
    const char *name = lexer_quote(&a->lexer, symbol->name, symbol->length);
    if (!symbol->defined)
        lexer_fail(&a->lexer, a->lexer.token.start, "%s must be defined before %s can be read%s",
                   name, quoted_token(a), suggestion(a, symbols_nearest(&a->symbols, id)));
    lexer_fail(&a->lexer, a->lexer.token.start, "%s cannot be read, because %s is not %s",
               quoted_token(a), name, role);
}

void mistake_in_number_type(Assembler *a)
{
    RawInstruction instruction = assembler_instruction(a);
    if (a->opcode == OpSwitch)
        mistake_in_earlier_id(a, instruction.args[0], "an integer");
    mistake_in_earlier_id(a, instruction.type, "an integer or float type of a known format");
}

void mistake_in_name(Assembler *a, OperandKind kind, const GrammarRange *range, const char *name,
                     size_t length)
{
    if (a->operand_is_optional)
        check_for_new_instruction(a);
    const char *what = grammar_name(grammar_kinds[kind].name);
    size_t skipped = 0;
    if (kind == OPERAND_LITERAL_SPEC_CONSTANT_OP_INTEGER) {
        what = "operation";
        skipped = strlen("Op");
    } else if (kind == OPERAND_LITERAL_EXT_INST_INTEGER) {
        RawInstruction instruction = assembler_instruction(a);
        if (!range->count && a->opcode != OpSpecConstantOp)
            mistake_in_earlier_id(a, instruction.args[0], "the import of a known instruction set");
        what = "extended instruction";
    }
    const char *hint = suggestion(a, nearest_name(range, skipped, name, length));
    if (length && strspn(name, "0123456789") == length)
        hint = "; write its name, or '!' before a raw word";
    else if (!length)
        hint = "; a mask has no spaces around '|'";
    lexer_fail(&a->lexer, name, "unknown %s %s%s", what, lexer_quote(&a->lexer, name, length),
               hint);
}

void check_strictly(Assembler *a, const RawInstruction *instruction, const char *start)
{
    const Availability *needs = &grammar_instruction(a->opcode)->availability;
    if (needs->first_minor != GRAMMAR_NO_VERSION && !needs->capability_count &&
        !needs->extension_count &&
        needs->first_minor > (a->lexer.context->target->spirv_version >> 8 & 0xFF))
        lexer_fail(&a->lexer, start, "%s needs SPIR-V 1.%u, which the target does not take",
                   op_name(a->opcode), needs->first_minor);

    const char *set = a->opcode == OpExtInstImport ? raw_string(instruction, 0) : NULL;
    if (set && !a->has_raw_words && grammar_ext_set(set) == EXT_SET_UNKNOWN)
        lexer_fail(&a->lexer, start, "unknown extended instruction set %s",
                   lexer_quote(&a->lexer, set, strlen(set)));

    const uint32_t *args = instruction->args;
    if (a->opcode == OpTypeFloat && instruction->arg_count == 2 &&
        grammar_enumerant(OPERAND_FP_ENCODING, args[1]) &&
        literal_type(OpTypeFloat, args, 2).kind == LITERAL_NONE)
        lexer_fail(&a->lexer, start, "the encoding %s does not have %u bits",
                   grammar_enumerant_name(OPERAND_FP_ENCODING, args[1]), args[0]);
}

static bool may_warn(Assembler *a)
{
    return a->warning_count++ < MOST_WARNINGS;
}

void tell_of_second_definition(Assembler *a, const Token *result)
{
    /* Later text is read by what these say. */
    if (a->strict && (a->opcode == OpExtInstImport ||
                      grammar_instruction(a->opcode)->instruction_class == CLASS_TYPE_DECLARATION))
        lexer_fail(&a->lexer, result->start, "%s is defined a second time",
                   lexer_quote(&a->lexer, result->start, result->length));
    if (may_warn(a))
        lexer_warn(&a->lexer, result->start, "%s is defined a second time",
                   lexer_quote(&a->lexer, result->start, result->length));
}

void warn_of_undefined_ids(Assembler *a)
{
    if (a->has_raw_words) /* they may define anything */
        return;
    for (uint32_t id = 1; id <= a->symbols.all.count; id++) {
        const Symbol *symbol = symbols_at(&a->symbols, id);
        if (!symbol->defined && may_warn(a))
            lexer_warn(&a->lexer, symbol->name, "%s is never defined%s",
                       lexer_quote(&a->lexer, symbol->name, symbol->length),
                       suggestion(a, symbols_nearest(&a->symbols, id)));
    }
}
