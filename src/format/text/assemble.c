/* One pass over the tokens, led by the grammar's operand patterns. */
#include "format/text/assemble.h"

#include "base/bounds.h"
#include "format/text/assembler.h"
#include "format/text/header.h"
#include "spirv/target.h"

#define UNKNOWN_OPCODE "OpUnknown"

enum {
    /* Low estimates for typical text, which save most of the growing. */
    BYTES_PER_WORD = 8,
    BYTES_PER_ID = 64
};

static inline void emit(Assembler *a, uint32_t word)
{
    vec_push(&a->lexer.context->arena, &a->words, word);
}

static inline uint32_t emit_id(Assembler *a, const Token *token)
{
    uint32_t id = symbols_id(&a->symbols, &a->lexer, token);
    vec_push(&a->lexer.context->scratch, &a->id_places, a->words.count);
    emit(a, id);
    return id;
}

static void emit_string(Assembler *a, const Token *token)
{
    const char *end = token->start + token->length - 1;
    uint32_t room = (uint32_t)(token->length / 4 + 1);
    vec_reserve(&a->lexer.context->arena, &a->words, room);
    char *bytes = memset(a->words.data + a->words.count, 0, room * sizeof(uint32_t));
    size_t length = 0;
    for (const char *at = token->start + 1; at < end; at++) {
        at += *at == '\\';
        bytes[length++] = *at;
    }
    a->words.count += (uint32_t)(length / 4 + 1);
}

static void emit_number(Assembler *a, LiteralType type)
{
    const Token *token = &a->lexer.token;
    size_t mark = token->kind == TOKEN_RAW;
    uint64_t bits;
    NumeralStatus status = literal_parse(token->start + mark, token->length - mark, type, &bits);
    if (a->strict && status == NUMERAL_OK && type.kind == LITERAL_UNSIGNED && *token->start == '-')
        status = NUMERAL_MALFORMED;
    if (status != NUMERAL_OK)
        mistake_in_number(a, type, status);
    emit(a, (uint32_t)bits);
    if (literal_words(type) == 2)
        emit(a, (uint32_t)(bits >> 32));
}

static inline bool at_operand(const Assembler *a)
{
    return a->lexer.token.kind >= TOKEN_ID;
}

/* With no grammar to go by, a token's own form says what it is. */
static void emit_unguided_operand(Assembler *a)
{
    const Token *token = &a->lexer.token;
    a->has_raw_words = true;
    if (token->kind == TOKEN_ID)
        emit_id(a, token);
    else if (token->kind == TOKEN_STRING)
        emit_string(a, token);
    else if (token->kind == TOKEN_WORD && memchr(token->start, '.', token->length))
        emit_number(a, LITERAL_FLOAT32);
    else
        emit_number(a, *token->start == '-' ? (LiteralType){LITERAL_SIGNED, 32} : LITERAL_WORD);
    lexer_advance(&a->lexer);
}

static void emit_unguided_operands(Assembler *a)
{
    a->operand_is_optional = true;
    while (at_operand(a))
        emit_unguided_operand(a);
}

RawInstruction assembler_instruction(Assembler *a)
{
    uint32_t *words = a->words.data + a->first_word;
    words[0] = MIN(a->words.count - a->first_word, LIMIT_INSTRUCTION_WORDS) << 16 | a->opcode;
    RawInstruction instruction = {0};
    raw_instruction(words, &instruction);
    return instruction;
}

/* `name` is the current token or a part of it. Texts use the same few names over and over. */
static const GrammarSpelling *look_up(Assembler *a, const GrammarRange *range, const char *name,
                                      size_t length)
{
    RecentName *recent = &a->recent_names[a->lexer.token.hash % COUNT_OF(a->recent_names)];
    if (recent->range != range || recent->length != length ||
        memcmp(recent->name, name, length) != 0)
        *recent = (RecentName){range, name, length, grammar_find(range, name, length)};
    return recent->spelling;
}

static uint32_t find_name(Assembler *a, OperandKind kind, const GrammarRange *range,
                          const char *name, size_t length)
{
    const GrammarSpelling *spelling = look_up(a, range, name, length);
    if (!spelling)
        mistake_in_name(a, kind, range, name, length);
    return spelling->value;
}

static uint32_t parse_enumerants(Assembler *a, OperandKind kind)
{
    const GrammarKind *grammar = &grammar_kinds[kind];
    const char *name = a->lexer.token.start, *end = name + a->lexer.token.length;
    uint32_t value = 0;
    for (const char *bar;
         grammar->category == CATEGORY_BIT_ENUM && (bar = memchr(name, '|', (size_t)(end - name)));
         name = bar + 1)
        value |= find_name(a, kind, &grammar->enumerants, name, (size_t)(bar - name));
    return value | find_name(a, kind, &grammar->enumerants, name, (size_t)(end - name));
}

static uint32_t parse_ext_instruction(Assembler *a, OperandPattern *pattern)
{
    const Token *token = &a->lexer.token;
    RawInstruction instruction = assembler_instruction(a);
    pattern->ext_set = facts_ext_set(&a->facts, &instruction);
    uint64_t number;
    if (numeral_parse_integer(token->start, token->length, 32, false, &number) == NUMERAL_OK)
        return (uint32_t)number;
    return find_name(a, OPERAND_LITERAL_EXT_INST_INTEGER,
                     &grammar_ext_sets[pattern->ext_set].instructions, token->start, token->length);
}

/* OpSpecConstantOp names an opcode without its "Op". */
static uint32_t parse_nested_opcode(Assembler *a)
{
    const Token *token = &a->lexer.token;
    const char *name =
        arena_printf(&a->lexer.context->scratch, "Op%.*s", (int)token->length, token->start);
    const GrammarSpelling *spelling = grammar_find(&grammar_core, name, strlen(name));
    if (!spelling)
        mistake_in_name(a, OPERAND_LITERAL_SPEC_CONSTANT_OP_INTEGER, &grammar_core, token->start,
                        token->length);
    return spelling->value;
}

static void emit_typed_number(Assembler *a)
{
    RawInstruction instruction = assembler_instruction(a);
    LiteralType type = facts_literal_type(&a->facts, &instruction);
    if (type.kind == LITERAL_NONE ||
        (a->strict && a->opcode == OpSwitch && type.kind >= LITERAL_IEEE))
        mistake_in_number_type(a);
    emit_number(a, type);
}

/* Returns whether the grammar knows what follows. */
static bool emit_operand(Assembler *a, OperandPattern *pattern, OperandKind kind)
{
    const Token *token = &a->lexer.token;
    TokenKind wanted = operand_is_id(kind)              ? TOKEN_ID
                       : kind == OPERAND_LITERAL_STRING ? TOKEN_STRING
                                                        : TOKEN_WORD;
    if (token->kind != wanted)
        mistake_in_operand(a, kind);
    if (wanted == TOKEN_ID) {
        emit_id(a, token);
        return true;
    }
    switch (kind) {
    case OPERAND_LITERAL_STRING: emit_string(a, token); return true;
    case OPERAND_LITERAL_INTEGER: emit_number(a, LITERAL_WORD); return true;
    case OPERAND_LITERAL_FLOAT: emit_number(a, LITERAL_FLOAT32); return true;
    case OPERAND_LITERAL_CONTEXT_DEPENDENT_NUMBER: emit_typed_number(a); return true;
    default: break;
    }
    uint32_t value = kind == OPERAND_LITERAL_EXT_INST_INTEGER ? parse_ext_instruction(a, pattern)
                     : kind == OPERAND_LITERAL_SPEC_CONSTANT_OP_INTEGER ? parse_nested_opcode(a)
                                                                        : parse_enumerants(a, kind);
    emit(a, value);
    return pattern_accept(pattern, kind, value);
}

/* Most instructions take ids alone. Writes those that come first, and returns their number. */
static uint32_t emit_leading_ids(Assembler *a, const GrammarInstruction *grammar)
{
    uint32_t count = 0;
    for (; count < grammar->fixed_args && grammar->id_mask >> count & 1 &&
           a->lexer.token.kind == TOKEN_ID;
         count++) {
        emit_id(a, &a->lexer.token);
        lexer_advance(&a->lexer);
    }
    return count;
}

static void emit_args(Assembler *a, const GrammarInstruction *grammar)
{
    uint32_t done = emit_leading_ids(a, grammar);
    if (done >= grammar->fewest_args && !at_operand(a))
        return;
    OperandPattern pattern;
    pattern_start(&pattern, a->opcode);
    while (done--)
        pattern_next(&pattern);
    while (pattern.depth) {
        a->operand_is_optional = pattern_may_end(&pattern);
        if (a->operand_is_optional && !at_operand(a))
            return;
        if (a->lexer.token.kind == TOKEN_RAW)
            break;
        bool guided = emit_operand(a, &pattern, pattern_next(&pattern));
        lexer_advance(&a->lexer);
        if (!guided) {
            emit_unguided_operands(a);
            return;
        }
    }
    if (pattern.depth)
        emit_unguided_operands(a);
}

/* One number of OpUnknown(OPCODE, WORDS), with the character before it. */
static uint32_t parse_unknown_field(Assembler *a, const char **at, char before, bool has_number)
{
    *at += strspn(*at, " \t");
    if (**at == before) {
        const char *digits = *at + 1 + (has_number ? strspn(*at + 1, " \t") : 0);
        for (*at = digits; has_number && is_name_character(**at);)
            ++*at;
        uint64_t value = 0;
        if (!has_number ||
            numeral_parse_integer(digits, (size_t)(*at - digits), 16, false, &value) == NUMERAL_OK)
            return (uint32_t)value;
    }
    lexer_fail(&a->lexer, a->lexer.token.start,
               "expected " UNKNOWN_OPCODE "(OPCODE, WORDS), with two numbers below 65536");
}

static void assemble_unknown(Assembler *a)
{
    const char *start = a->lexer.token.start, *at = start + strlen(UNKNOWN_OPCODE);
    uint32_t opcode = parse_unknown_field(a, &at, '(', true);
    uint32_t count = parse_unknown_field(a, &at, ',', true);
    parse_unknown_field(a, &at, ')', false);
    lexer_resume(&a->lexer, at);

    a->has_raw_words = true;
    emit(a, count << 16 | opcode);
    while (at_operand(a) && a->words.count - a->first_word < count)
        emit_unguided_operand(a);
    if (a->words.count - a->first_word != count ||
        (at_operand(a) && !lexer_at_line_start(&a->lexer)))
        lexer_fail(&a->lexer, start, "the operands do not make an instruction of %u words", count);
}

static void check_result(Assembler *a, const Token *result, bool has_result)
{
    const char *name = op_name(a->opcode);
    if (has_result && !result)
        lexer_fail(&a->lexer, a->lexer.token.start, "%s needs a result id, as in '%%name = %s'",
                   name, name);
    if (!has_result && result)
        lexer_fail(&a->lexer, result->start, "%s has no result, so it cannot be assigned to %s",
                   name, lexer_quote(&a->lexer, result->start, result->length));
}

static void emit_result(Assembler *a, const Token *result)
{
    Symbol *symbol = symbols_at(&a->symbols, emit_id(a, result));
    if (symbol->defined)
        tell_of_second_definition(a, result);
    symbol->defined = true;
}

static void assemble_known(Assembler *a, const Token *result)
{
    const char *start = a->lexer.token.start;
    const GrammarInstruction *grammar = grammar_instruction(a->opcode);
    check_result(a, result, grammar->has_result);
    emit(a, 0);
    lexer_advance(&a->lexer);

    a->operand_is_optional = false;
    bool has_raw_type = grammar->has_type && a->lexer.token.kind == TOKEN_RAW;
    if (has_raw_type) {
        emit_unguided_operand(a);
    } else if (grammar->has_type) {
        emit_operand(a, NULL, OPERAND_ID_RESULT_TYPE);
        lexer_advance(&a->lexer);
    }
    if (result)
        emit_result(a, result);
    if (has_raw_type)
        emit_unguided_operands(a);
    else
        emit_args(a, grammar);

    if (a->words.count - a->first_word > LIMIT_INSTRUCTION_WORDS)
        lexer_fail(&a->lexer, start, "this instruction has %u words, and SPIR-V allows %d",
                   a->words.count - a->first_word, LIMIT_INSTRUCTION_WORDS);
    RawInstruction instruction = assembler_instruction(a);
    if (a->strict)
        check_strictly(a, &instruction, start);
    facts_learn(&a->facts, &instruction);
}

static void assemble_instruction(Assembler *a)
{
    const Token *token = &a->lexer.token, first = *token;
    a->first_word = a->words.count;
    if (first.kind == TOKEN_RAW) {
        emit_unguided_operands(a);
        return;
    }
    if (first.kind == TOKEN_RESULT)
        lexer_advance(&a->lexer);
    else if (first.kind != TOKEN_OPCODE)
        mistake_in_instruction_start(a);

    const GrammarSpelling *spelling =
        token->kind == TOKEN_OPCODE ? look_up(a, &grammar_core, token->start, token->length) : NULL;
    if (spelling) {
        a->opcode = spelling->value;
        assemble_known(a, first.kind == TOKEN_RESULT ? &first : NULL);
    } else if (!starts_with(token->start, UNKNOWN_OPCODE)) {
        mistake_in_opcode(a);
    } else if (first.kind == TOKEN_RESULT) {
        lexer_fail(&a->lexer, first.start, UNKNOWN_OPCODE " takes its result id as an operand");
    } else {
        assemble_unknown(a);
    }
}

/* Returns the id bound. */
static uint32_t number_ids(Assembler *a, IdNumbering numbering, uint32_t stated_bound)
{
    /* Raw words from a disassembler may be ids, so their numbers must neither move nor be reused.
     */
    bool hides_ids = a->has_raw_words && stated_bound;
    if (numbering == IDS_RENUMBERED && !hides_ids)
        return a->symbols.all.count + 1;

    bool any = numbering != IDS_PRESERVED_IF_VALID;
    uint32_t first_free = hides_ids ? MIN(stated_bound, LIMIT_ID_BOUND) : 1;
    uint32_t bound = numbering == IDS_PRESERVED || hides_ids ? MAX(stated_bound, 1) : 1;
    const uint32_t *numbers = symbols_preserve_numbers(
        &a->symbols, any ? 0 : 1, any ? UINT32_MAX : LIMIT_ID_BOUND - 1, first_free, &bound);
    vec_foreach(const uint32_t, place, &a->id_places)
        a->words.data[*place] = numbers[a->words.data[*place]];
    return bound;
}

WordVec assemble(Context *context, Text *text, const AssembleOptions *options, InputOrigin *origin)
{
    Arena *scratch = &context->scratch;
    ArenaMark mark = arena_mark(scratch);
    uint32_t expected_ids = (uint32_t)(text->size / BYTES_PER_ID);
    Assembler a = {
        .symbols = symbols_make(scratch, expected_ids),
        .facts = facts_make(scratch, expected_ids),
        .strict = options->strict,
    };
    vec_reserve(scratch, &a.id_places, text->size / BYTES_PER_WORD);
    vec_reserve(&context->arena, &a.words, SPIRV_HEADER_WORDS + text->size / BYTES_PER_WORD);
    a.words.count = SPIRV_HEADER_WORDS;

    lexer_start(&a.lexer, context, text);
    *origin = (InputOrigin){.text = text->data};
    bool in_step = true;
    while (a.lexer.token.kind != TOKEN_END) {
        /* A run of raw words may be any number of instructions. */
        in_step &= a.lexer.token.kind != TOKEN_RAW;
        if (in_step)
            vec_push(&context->arena, &origin->offsets,
                     (uint32_t)(a.lexer.token.start - text->data));
        assemble_instruction(&a);
    }
    warn_of_undefined_ids(&a);

    TextHeader header = header_parse(text->data);
    if (!header.version || options->ignore_version_comment)
        header.version = context->target->spirv_version;
    const uint32_t first_words[SPIRV_HEADER_WORDS] = {
        SPIRV_MAGIC, header.version, header.generator,
        number_ids(&a, options->numbering, header.bound), header.schema};
    memcpy(a.words.data, first_words, sizeof first_words);
    if (options->numbering == IDS_PRESERVED_IF_VALID && a.words.data[3] > LIMIT_ID_BOUND)
        fail(context, SPK_LIMIT_EXCEEDED, "the id bound %u is above the limit of %d",
             a.words.data[3], LIMIT_ID_BOUND);
    arena_release(scratch, mark);
    return a.words;
}

static bool starts_like_assembly(const char *at)
{
    /* Line ends are not normalized yet, so a carriage return also ends a comment here. */
    for (at += strspn(at, " \t\r\n"); *at == ';'; at += strspn(at, " \t\r\n")) {
        if (starts_with(at, "; SPIR-V"))
            return true;
        at += strcspn(at, "\r\n");
        if (!*at)
            return true;
    }
    at = lexer_skip_blanks(at);
    if (*at == '%')
        return is_name_character(at[1]);
    return *at == '!' ? at[1] >= '0' && at[1] <= '9' : starts_like_opcode(at);
}

bool assemble_recognizes(const Text *text)
{
    /* A mistake in the first token still deserves the assembler's message. */
    return starts_like_assembly(text->data) ||
           (strstr(text->data, "OpMemoryModel ") && !strstr(text->data, "#version"));
}
