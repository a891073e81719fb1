/* Decoding words into records. One scan numbers the instructions, so that the second can turn
 * every id, forward references included, into a dense Id in place. */
#include "format/binary/reader.h"
#include "format/binary/simple.h"
#include "ir/preamble.h"

static uint32_t instruction_index(const Reader *r)
{
    uint32_t index = 0;
    for (uint32_t at = SPIRV_HEADER_WORDS; at < r->offset; at += r->words.data[at] >> 16)
        index++;
    return index;
}

void reader_fail(const Reader *r, const char *format, ...)
{
    Text message = {.arena = &r->context->arena};
    text_printf(&message, "%s ", op_name(r->words.data[r->offset] & 0xFFFF));
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    spk_diagnostic diagnostic = {.severity = SPK_ERROR,
                                 .word_offset = r->words.origin.binary ? r->offset : 0};
    if (!origin_point_at(&r->words.origin, instruction_index(r), message.arena, &diagnostic))
        text_printf(&message, ", at byte %u", r->offset * 4);
    diagnostic.message = text_string(&message);
    report_diagnostic(r->context, diagnostic);
    fail_reported(r->context, SPK_INVALID_INPUT);
}

static void number_instruction(Reader *r, uint32_t offset, Id id)
{
    const uint32_t *words = &r->words.data[offset];
    uint32_t op = *words & 0xFFFF, length = *words >> 16;
    const GrammarInstruction *grammar = grammar_instruction(op);
    r->offset = offset;
    if (length > r->words.count - offset)
        reader_fail(r, "needs %u words and only %u are left: the file is truncated", length,
                    r->words.count - offset);
    if (length < 1u + grammar->has_type + grammar->has_result)
        reader_fail(r, "has a word count of %u, which is too small", length);
    if (op >= IR_FIRST_PSEUDO_OP)
        reader_fail(r, "has the impossible opcode %u", op);
    r->may_define_blind |= !op_is_known(op);
    if (!grammar->has_result)
        return;
    uint32_t result = words[1 + grammar->has_type];
    if (!result || result >= r->bound)
        reader_fail(r, "defines %%%u, which is outside the id bound %u", result, r->bound);
    if (r->ids[result])
        reader_fail(r, "defines %%%u a second time", result);
    r->ids[result] = id;
}

/* Numbers the instructions from `*words` on, up to the end or an unusual one. One without a result
 * counts as defining %0, which spares a branch that cannot be predicted. */
NOINLINE static Id number_usual_instructions(const Reader *r, const uint32_t **words, Id id)
{
    const uint32_t *at = *words, bound = r->bound;
    const GrammarShape *shapes = grammar_shapes;
    Id *ids = r->ids;
    for (size_t left = r->words.count - (size_t)(at - r->words.data); left; id++) {
        size_t length = *at >> 16, op = *at & 0xFFFF;
        if (UNLIKELY(op >= SHAPE_LIMIT) || UNLIKELY(shapes[op].fewest_args == UINT8_MAX))
            break;
        size_t place = shapes[op].result_word;
        if (UNLIKELY(length > left) || UNLIKELY(length <= place))
            break;
        uint32_t if_result = 0u - (place != 0), result = at[place] & if_result;
        if (UNLIKELY(result >= bound) || UNLIKELY(ids[result]) || UNLIKELY(!at[place]))
            break;
        ids[result] = id & if_result;
        at += length;
        left -= length;
    }
    *words = at;
    return id;
}

/* Returns how many instructions there are. */
static uint32_t number_instructions(Reader *r)
{
    const uint32_t *words = r->words.data + SPIRV_HEADER_WORDS;
    for (Id id = SECTION_END;; id++, words += *words >> 16) {
        id = number_usual_instructions(r, &words, id);
        if (words == r->words.data + r->words.count)
            return id - SECTION_END;
        number_instruction(r, (uint32_t)(words - r->words.data), id);
    }
}

/* An early reference to nothing is most often to a function that a truncated file has lost. */
static bool ends_abruptly(const Reader *r)
{
    uint32_t last = r->offset;
    for (uint32_t offset = last; offset < r->words.count; offset += r->words.data[offset] >> 16)
        last = offset;
    return (r->words.data[last] & 0xFFFF) != OpFunctionEnd;
}

NOINLINE static Id translate_undefined(Reader *r, uint32_t source)
{
    if (!source || source >= r->bound || !r->may_define_blind)
        reader_fail(r, "uses %%%u, which is not defined%s", source,
                    ends_abruptly(r) ? " (the file seems to be truncated)" : "");
    Module *m = r->m;
    Id id = r->ids[source] = ir_reserve(m, 1);
    *ir_inst(m, id) = (Inst){.op = IR_UNKNOWN_RESULT, .args = ir_inst(m, 0)->args};
    map_set(&m->source_ids, id, source);
    return id;
}

static inline Id translate(Reader *r, uint32_t source)
{
    return source < r->bound && r->ids[source] ? r->ids[source] : translate_undefined(r, source);
}

/* For the operands that decide how the rest is read, whose records must be filled already. */
static inline Id translate_earlier(Reader *r, uint32_t source, Id user)
{
    Id id = translate(r, source);
    if (id >= user && id < r->end)
        reader_fail(r, "uses %%%u before its definition", source);
    return id;
}

static void decode_args(Reader *r, Id id, Inst *inst)
{
    Module *m = r->m;
    bool first_decides = (inst->op == OpSwitch || op_is_ext_inst(inst->op)) && inst->count;
    if (first_decides) {
        uint32_t source = inst->args[0];
        inst->args[0] = translate_earlier(r, source, id);
        if (inst->op != OpSwitch && ir_op(m, inst->args[0]) != OpExtInstImport)
            reader_fail(r, "takes its instruction from %%%u, which is no OpExtInstImport", source);
    }

    bool is_usual = classify_preamble(inst);
    assert(!is_usual || agrees_with_grammar(m, inst));
    WalkResult result = is_usual ? WALK_END : ir_classify(m, inst);
    /* Later revisions of an extension may add optional operands. */
    if (result == WALK_UNKNOWN || (result == WALK_EXTRA && inst->op >= FIRST_EXTENSION_OPCODE))
        vec_push(m->arena, &r->unknown, id);
    else if (result != WALK_END)
        reader_fail(r, "%s", ir_describe_walk_failure(result));

    ir_foreach_id(inst, ref)
        if (!first_decides || ref != inst->args)
            *ref = translate(r, *ref);
}

static void decode_instruction(Reader *r, Id id)
{
    uint32_t *words = &r->words.data[r->offset];
    uint32_t op = *words & 0xFFFF, length = *words >> 16;
    const GrammarInstruction *grammar = grammar_instruction(op);
    uint32_t skipped = 1u + grammar->has_type + grammar->has_result;
    Inst *inst = ir_inst(r->m, id);
    *inst =
        (Inst){.op = (uint16_t)op, .count = (uint16_t)(length - skipped), .args = words + skipped};
    if (grammar->has_type)
        inst->type = translate_earlier(r, words[1], id);
    if (ir_args_need_room(op, inst->count))
        ir_allocate_args(r->m, id, inst->args);
    decode_args(r, id, inst);
    reader_place(r, id, inst);
    r->offset += length;
}

static void decode_instructions(Reader *r)
{
    r->offset = SPIRV_HEADER_WORDS;
    for (Id id = SECTION_END; id < r->end; id = reader_decode_run(r, id + 1))
        decode_instruction(r, id);
}

static void keep_source_ids(const Reader *r)
{
    Module *m = r->m;
    m->source_ids = ir_map(m, m->arena);
    uint32_t *sources = m->source_ids.values;
    const Id *ids = r->ids;
    for (size_t source = r->bound; source-- > 0;)
        sources[ids[source]] = (uint32_t)source;
}

Module *binary_read(Context *context, Words words)
{
    ArenaMark mark = arena_mark(&context->scratch);
    Reader r = {.context = context,
                .words = words,
                .ids = arena_zeroed(&context->scratch, Id, words.data[3] + 1),
                .bound = words.data[3],
                .section = SECTION_CAPABILITIES};
    uint32_t count = number_instructions(&r);
    Module *m = r.m = ir_module_create(context, words.data[1], count);
    m->generator = words.data[2];
    m->source_bound = r.bound;
    m->schema = words.data[4];
    m->byte_swapped = words.byte_swapped;
    m->origin = words.origin;
    m->first_read = ir_reserve(m, count);
    r.end = m->id_count;
    keep_source_ids(&r);
    decode_instructions(&r);
    reader_finish_layout(&r);
    reader_chain_annotations(&r);
    if (r.unknown.count)
        reader_guard_unknown(&r);
    arena_release(&context->scratch, mark);

    ir_refresh_capabilities(m);
    m->pristine = true;
    return m;
}
