/* The layout of a listing: header, sections, nesting and comments. */
#include "format/text/disassemble.h"

#include "base/bounds.h"
#include "format/text/block_order.h"
#include "format/text/header.h"
#include "format/text/names.h"
#include "spirv/printer.h"

enum {
    OPCODE_COLUMN = 15,
    COMMENT_COLUMN = 50,
    LONGEST_ALIGNED_LINE = 256,
    INDENT_WIDTH = 2,
    DEEPEST_LEVEL = 128,
    BYTES_PER_WORD = 16 /* a generous estimate */
};

typedef enum Section {
    SECTION_DEBUG = 1 << 0,
    SECTION_ANNOTATIONS = 1 << 1,
    SECTION_TYPES = 1 << 2
} Section;

/* One OpDecorate of an id, in a list that keeps the module's order. */
typedef struct DecorationLink {
    const uint32_t *words;
    uint32_t next, last; /* indices from 1; `last` is kept in a list's first link */
} DecorationLink;

typedef struct Listing {
    Printer printer;
    const Names *names;
    Facts facts;
    uint32_t opcode_column; /* results are right-aligned before it */
    uint32_t nesting;       /* more spaces before the opcode */
    Arena *scratch;
    const uint32_t *words;
    uint32_t flags;
    size_t first_illegible; /* the offset of the first instruction with raw words, or 0 */
    bool first_is_malformed;

    uint32_t sections_seen;
    size_t comment_column; /* of the line before, if it had a comment */
    IndexMap first_decoration;
    VEC(DecorationLink) decorations;

    IndexMap block_levels; /* one more than the level, for the labels that have one */
    uint32_t level;
    bool in_block, block_is_header;
} Listing;

static void check_lengths(Context *context, const uint32_t *words, size_t count)
{
    for (size_t at = SPIRV_HEADER_WORDS; at < count; at += words[at] >> 16) {
        uint32_t length = words[at] >> 16;
        if (length == 0)
            fail_at_word(context, at, "the instruction at byte %zu has a word count of 0", at * 4);
        if (length > count - at)
            fail_at_word(
                context, at,
                "the module is cut short: the instruction at byte %zu has %u words, and %zu remain",
                at * 4, length, count - at);
    }
}

static void put_spaces(Text *text, size_t count)
{
    memset(text_reserve(text, count), ' ', count);
    text->size += count;
}

static void put_name(const void *names, Text *text, uint32_t id)
{
    names_put(names, text, id);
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

static Printable printable(const Facts *facts, const RawInstruction *raw)
{
    return (Printable){raw->opcode,
                       raw->type,
                       raw->args,
                       raw->arg_count,
                       facts_literal_type(facts, raw),
                       facts_ext_set(facts, raw)};
}

static Legibility put_known(Listing *listing, const RawInstruction *raw)
{
    Printer *printer = &listing->printer;
    bool has_result = grammar_instruction(raw->opcode)->has_result;
    if (has_result) {
        size_t width = strlen("% = ") + id_width(listing->names, raw->result);
        put_spaces(printer->text, MAX(listing->opcode_column, width) - width);
        printer_id(printer, raw->result, COLOUR_RESULT);
        text_put(printer->text, " = ");
    }
    put_spaces(printer->text, listing->nesting + (has_result ? 0 : listing->opcode_column));
    Printable instruction = printable(&listing->facts, raw);
    return printer_operation(printer, &instruction);
}

static Legibility put_instruction(Listing *listing, const uint32_t *words)
{
    Printer *printer = &listing->printer;
    uint32_t opcode = words[0] & 0xFFFF, count = words[0] >> 16;
    size_t size = printer->text->size, hidden_bytes = printer->hidden_bytes;
    RawInstruction raw;
    if (op_is_known(opcode) && raw_instruction(words, &raw)) {
        Legibility legibility = put_known(listing, &raw);
        if (legibility != PRINTED_MALFORMED) {
            facts_learn(&listing->facts, &raw);
            return legibility;
        }
    }
    printer->text->size = size;
    printer->hidden_bytes = hidden_bytes;
    put_spaces(printer->text, listing->opcode_column + listing->nesting);
    text_printf(printer->text, "OpUnknown(%u, %u)", opcode, count);
    printer_words(printer, " ", words + 1, count - 1);
    return op_is_known(opcode) ? PRINTED_MALFORMED : PRINTED_WITH_RAW_WORDS;
}

static void put_heading(Listing *listing, const char *title, uint32_t function)
{
    Printer *printer = &listing->printer;
    text_put(printer->text, function && listing->flags & SPK_TEXT_NESTED_INDENT ? "\n\n" : "\n");
    put_spaces(printer->text, listing->opcode_column);
    printer_colour(printer, COLOUR_COMMENT);
    text_put(printer->text, title);
    if (function)
        names_put(listing->names, printer->text, function);
    printer_colour(printer, COLOUR_NONE);
    text_put_char(printer->text, '\n');
}

static void start_section(Listing *listing, Section section, const char *title)
{
    if (!(listing->sections_seen & section))
        put_heading(listing, title, 0);
    listing->sections_seen |= section;
}

static void put_headings(Listing *listing, const RawInstruction *instruction)
{
    uint32_t group = grammar_instruction(instruction->opcode)->instruction_class;
    if (instruction->opcode == OpFunction)
        put_heading(listing, "; Function ", instruction->result);
    else if (group == CLASS_DEBUG)
        start_section(listing, SECTION_DEBUG, "; Debug Information");
    else if (group == CLASS_ANNOTATION)
        start_section(listing, SECTION_ANNOTATIONS, "; Annotations");
    else if (group == CLASS_TYPE_DECLARATION)
        start_section(listing, SECTION_TYPES, "; Types, variables and constants");
}

static void place_block(Listing *listing, uint32_t label, uint32_t level)
{
    if (label <= LIMIT_ID_BOUND && !map_get(&listing->block_levels, label))
        map_set(&listing->block_levels, label, MIN(level, DEEPEST_LEVEL) + 1);
}

/* A block takes its level from the first merge instruction or branch that names it. That needs no
 * graph, because a construct's header comes before its other blocks. */
static void place_targets(Listing *listing, const RawInstruction *instruction)
{
    const uint32_t *args = instruction->args;
    uint32_t count = instruction->arg_count;
    uint32_t inner =
        listing->level + (listing->block_is_header || instruction->opcode != OpBranch ? 2 : 0);
    if (instruction->opcode == OpLoopMerge || instruction->opcode == OpSelectionMerge) {
        listing->block_is_header = true;
        for (uint32_t i = 0; i < MIN(count, instruction->opcode == OpLoopMerge ? 2u : 1u); i++)
            place_block(listing, args[i], listing->level + i);
    } else if (instruction->opcode == OpBranch || instruction->opcode == OpBranchConditional) {
        for (uint32_t i = instruction->opcode != OpBranch; i < MIN(count, 3); i++)
            place_block(listing, args[i], inner);
    } else if (instruction->opcode == OpSwitch) {
        LiteralType type = facts_literal_type(&listing->facts, instruction);
        for (uint32_t i = 1; i < count; i += literal_words(type) + 1)
            place_block(listing, args[i], inner);
    }
}

static void nest(Listing *listing, const RawInstruction *instruction)
{
    bool is_label = instruction->opcode == OpLabel;
    if (is_label) {
        /* An unreachable block stays at the level of the one before it. */
        place_block(listing, instruction->result, listing->level);
        listing->level = MAX(map_get(&listing->block_levels, instruction->result), 1) - 1;
        listing->in_block = true;
        listing->block_is_header = false;
        text_put_char(listing->printer.text, '\n');
    } else if (instruction->opcode == OpFunctionEnd) {
        listing->level = 0;
        listing->in_block = false;
    }
    listing->nesting = INDENT_WIDTH * (listing->level + (listing->in_block && !is_label));
    place_targets(listing, instruction);
}

static void remember_decoration(Listing *listing, const uint32_t *words, uint32_t target)
{
    if (target > LIMIT_ID_BOUND)
        return;
    uint32_t index = listing->decorations.count + 1;
    vec_push(listing->scratch, &listing->decorations, (DecorationLink){words, 0, index});
    uint32_t first = map_get(&listing->first_decoration, target);
    if (!first) {
        map_set(&listing->first_decoration, target, index);
        return;
    }
    DecorationLink *links = listing->decorations.data;
    links[links[first - 1].last - 1].next = index;
    links[first - 1].last = index;
}

/* Each remark is written after ", ", and a line end in one would let the rest out of the comment.
 */
static void collect_remarks(Listing *listing, Text *remarks, const uint32_t *words,
                            const RawInstruction *instruction, Legibility legibility)
{
    if (listing->flags & SPK_TEXT_OFFSETS)
        text_printf(remarks, ", 0x%08zx", (size_t)(words - listing->words) * sizeof *words);
    if (legibility == PRINTED_MALFORMED)
        text_printf(remarks, ", malformed %s", op_name(words[0] & 0xFFFF));
    if (!(listing->flags & SPK_TEXT_COMMENTS) || legibility == PRINTED_MALFORMED)
        return;

    if (instruction->opcode == OpName)
        text_printf(remarks, ", id %%%u", instruction->args[0]);
    else if (instruction->opcode == OpDecorate)
        remember_decoration(listing, words, instruction->args[0]);

    Printer printer = {.text = remarks, .put_name = put_name, .names = listing->names};
    uint32_t index =
        instruction->result ? map_get(&listing->first_decoration, instruction->result) : 0;
    if (index)
        map_set(&listing->first_decoration, instruction->result, 0);
    for (; index; index = listing->decorations.data[index - 1].next) {
        RawInstruction raw;
        raw_instruction(listing->decorations.data[index - 1].words, &raw);
        Printable decoration = printable(&listing->facts, &raw);
        text_put_char(remarks, ',');
        printer_args(&printer, &decoration, 1);
    }
    for (size_t i = 0; i < remarks->size; i++)
        if ((unsigned char)remarks->data[i] < ' ')
            remarks->data[i] = ' ';
}

/* The comments of neighbouring lines line up. */
static void put_comment(Listing *listing, const Text *remarks, size_t line_width)
{
    Printer *printer = &listing->printer;
    size_t column = MAX(MAX(line_width + 2, listing->comment_column), COMMENT_COLUMN);
    column = (column + 3) / 4 * 4;
    /* One very long line, such as a source text, must not push out all that follow. */
    listing->comment_column = column <= LONGEST_ALIGNED_LINE ? column : 0;
    put_spaces(printer->text, column - line_width);
    printer_colour(printer, COLOUR_COMMENT);
    text_put_char(printer->text, ';');
    text_append(printer->text, remarks->data + 1, remarks->size - 1);
    printer_colour(printer, COLOUR_NONE);
}

static void put_line(Listing *listing, const uint32_t *words, Text *remarks)
{
    Printer *printer = &listing->printer;
    RawInstruction instruction = {0};
    if (listing->flags & (SPK_TEXT_COMMENTS | SPK_TEXT_NESTED_INDENT)) {
        raw_instruction(words, &instruction);
        if (listing->flags & SPK_TEXT_COMMENTS)
            put_headings(listing, &instruction);
        if (listing->flags & SPK_TEXT_NESTED_INDENT)
            nest(listing, &instruction);
    }

    size_t start = printer->text->size - printer->hidden_bytes;
    Legibility legibility = put_instruction(listing, words);
    if (legibility != PRINTED_PLAINLY && !listing->first_illegible) {
        listing->first_illegible = (size_t)(words - listing->words);
        listing->first_is_malformed = legibility == PRINTED_MALFORMED;
    }

    remarks->size = 0;
    collect_remarks(listing, remarks, words, &instruction, legibility);
    if (remarks->size)
        put_comment(listing, remarks, printer->text->size - printer->hidden_bytes - start);
    else
        listing->comment_column = 0;
    text_put_char(printer->text, '\n');
}

static Listing list(Context *context, Text *text, const uint32_t *words, size_t count,
                    uint32_t flags)
{
    Arena *scratch = &context->scratch;
    Names *names = arena_zeroed(scratch, Names, 1);
    Listing listing = {
        .printer = {text, put_name, names, .coloured = (flags & SPK_TEXT_COLOR) != 0},
        .names = names,
        .facts = facts_make(scratch, expected_id_bound(words, count)),
        .opcode_column = flags & SPK_TEXT_NO_INDENT ? 0 : OPCODE_COLUMN,
        .scratch = scratch,
        .words = words,
        .flags = flags,
        .first_decoration = {.arena = scratch},
        .block_levels = {.arena = scratch},
    };
    if (!(flags & SPK_TEXT_RAW_IDS))
        *names = names_make(scratch, words, count);
    if (!(flags & SPK_TEXT_NO_HEADER)) {
        printer_colour(&listing.printer, COLOUR_COMMENT);
        header_put(text, &(TextHeader){words[1], words[2], words[3], words[4]});
        printer_colour(&listing.printer, COLOUR_NONE);
    }
    Text remarks = {.arena = scratch};
    if (flags & SPK_TEXT_REORDER_BLOCKS) {
        WordVec offsets = block_order(scratch, words, count);
        vec_foreach(const uint32_t, at, &offsets)
            put_line(&listing, words + *at, &remarks);
    } else {
        for (size_t at = SPIRV_HEADER_WORDS; at < count; at += words[at] >> 16)
            put_line(&listing, words + at, &remarks);
    }
    return listing;
}

static void warn_of_raw_words(Context *context, const Listing *listing)
{
    uint32_t opcode = listing->words[listing->first_illegible] & 0xFFFF;
    const char *what = op_is_known(opcode) ? op_name(opcode)
                                           : arena_printf(&context->scratch, "opcode %u", opcode);
    const char *fault = listing->first_is_malformed ? "has operands that do not fit it"
                        : op_is_known(opcode)       ? "has an operand that text cannot spell"
                                                    : "is unknown";
    report(context, SPK_WARNING,
           "%s at byte %zu %s; such words are shown raw, and ids by their numbers", what,
           listing->first_illegible * sizeof(uint32_t), fault);
}

void disassemble(Context *context, Text *text, const uint32_t *words, size_t count, uint32_t flags)
{
    check_lengths(context, words, count);
    ArenaMark mark = arena_mark(&context->scratch);
    size_t start = text->size;
    text_reserve(text, count * BYTES_PER_WORD);
    Listing listing = list(context, text, words, count, flags);
    if (listing.first_illegible) {
        warn_of_raw_words(context, &listing);
        /* A raw word may be an id, and a friendly name would part the id from its number. */
        text->size = start;
        list(context, text, words, count, flags | SPK_TEXT_RAW_IDS);
    }
    arena_release(&context->scratch, mark);
}
