/* Decoding words into records. One scan numbers the instructions, so that the second can turn
 * every id, forward references included, into a dense Id in place. */
#include "binary/reader.h"
#include "ir/preamble.h"
#include "ir/storage.h"

static uint32_t instruction_index(const Reader *r)
{
    uint32_t index = 0;
    for (uint32_t at = SPIRV_HEADER_WORDS; at < r->offset; at += r->words.data[at] >> 16)
        index++;
    return index;
}

void reader_fail(const Reader *r, const char *format, ...)
{
    Text message = {.arena = r->m->arena};
    text_printf(&message, "%s ", op_name(r->words.data[r->offset] & 0xFFFF));
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    spk_diagnostic diagnostic = {.severity = SPK_ERROR};
    if (!origin_point_at(&r->words.origin, instruction_index(r), r->m->arena, &diagnostic))
        text_printf(&message, ", at byte %u", r->offset * 4);
    diagnostic.message = text_string(&message);
    report_diagnostic(r->m->context, diagnostic);
    fail_reported(r->m->context, SPK_INVALID_INPUT);
}

/* Returns how many instructions there are. */
static uint32_t number_instructions(Reader *r)
{
    const uint32_t *words = r->words.data;
    Id id = r->m->id_count;
    for (uint32_t offset = SPIRV_HEADER_WORDS, length; offset < r->words.count; offset += length) {
        uint32_t op = words[offset] & 0xFFFF;
        const GrammarInstruction *grammar = grammar_instruction(op);
        length = words[offset] >> 16;
        r->offset = offset;
        if (length > r->words.count - offset)
            reader_fail(r, "needs %u words and only %u are left: the file is truncated", length,
                        r->words.count - offset);
        if (length < 1u + grammar->has_type + grammar->has_result)
            reader_fail(r, "has a word count of %u, which is too small", length);
        if (grammar->has_result) {
            uint32_t result = words[offset + 1 + grammar->has_type];
            if (!result || result >= r->bound)
                reader_fail(r, "defines %%%u, which is outside the id bound %u", result, r->bound);
            if (r->ids[result])
                reader_fail(r, "defines %%%u a second time", result);
            r->ids[result] = id;
        } else if (grammar == grammar_instructions) {
            if (op >= IR_FIRST_PSEUDO_OP)
                reader_fail(r, "has the impossible opcode %u", op);
            r->may_define_blind = true;
        }
        id++;
    }
    return id - r->m->id_count;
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

    WalkResult result = ir_classify(m, inst);
    /* Later revisions of an extension may add optional operands. */
    if (result == WALK_UNKNOWN || (result == WALK_EXTRA && inst->op >= FIRST_EXTENSION_OPCODE))
        vec_push(m->arena, &r->unknown, id);
    else if (result != WALK_END)
        reader_fail(r, "%s", ir_describe_walk_failure(result));

    ir_foreach_id(inst, ref)
        if (!first_decides || ref != inst->args)
            *ref = translate(r, *ref);
}

/* Most instructions are in a block, have a fixed layout and have no marks before them. */
static inline bool is_plain_code(const Reader *r, const GrammarInstruction *grammar,
                                 const Inst *inst)
{
    return r->block && !r->last_mark &&
           (op_effect(inst->op) >= EFFECT_READS || inst->op == OpStore) &&
           inst->count >= grammar->fewest_args && inst->count <= grammar->fixed_args;
}

static inline void decode_plain_code(Reader *r, const GrammarInstruction *grammar, Id id,
                                     Inst *inst)
{
    uint32_t mask = inst->id_mask = grammar->id_mask & (uint32_t)low_bits(inst->count);
    for (; mask; mask &= mask - 1)
        inst->args[lowest_bit_index(mask)] = translate(r, inst->args[lowest_bit_index(mask)]);
    inst->location = r->location;
    ir_link_last(r->m, r->block, ir_children(r->m, r->block), id, inst);
}

/* Names and decorations come in long runs, and need no placing once their section has begun. */
static inline bool continues_annotations(const Reader *r, uint32_t op)
{
    return r->section == SECTION_NAMES
               ? op == OpName || op == OpMemberName
               : r->section == SECTION_DECORATIONS && (op == OpDecorate || op == OpMemberDecorate);
}

static void decode_instructions(Reader *r, Id id)
{
    Module *m = r->m;
    for (uint32_t offset = SPIRV_HEADER_WORDS, length; offset < r->words.count;
         offset += length, id++) {
        uint32_t *words = &r->words.data[offset];
        uint32_t op = *words & 0xFFFF;
        const GrammarInstruction *grammar = grammar_instruction(op);
        uint32_t skipped = 1u + grammar->has_type + grammar->has_result;
        length = *words >> 16;
        r->offset = offset;

        Inst *inst = ir_inst(m, id);
        *inst = (Inst){
            .op = (uint16_t)op, .count = (uint16_t)(length - skipped), .args = words + skipped};
        if (grammar->has_type)
            inst->type = translate_earlier(r, words[1], id);
        if (grammar->has_result)
            m->source_ids.values[id] = words[skipped - 1];
        if (is_plain_code(r, grammar, inst)) {
            decode_plain_code(r, grammar, id, inst);
            continue;
        }
        if (ir_args_need_room(op, inst->count))
            ir_allocate_args(m, id, inst->args);
        decode_args(r, id, inst);
        if (continues_annotations(r, op))
            ir_link_last(m, r->section, ir_children(m, r->section), id, inst);
        else
            reader_place(r, id, inst);
    }
}

Module *binary_read(Context *context, Words words)
{
    Module *m = ir_module_create(context, words.data[1]);
    m->generator = words.data[2];
    m->source_bound = words.data[3];
    m->schema = words.data[4];
    m->byte_swapped = words.byte_swapped;

    ArenaMark mark = arena_mark(&context->scratch);
    Reader r = {.m = m,
                .words = words,
                .ids = arena_zeroed(&context->scratch, Id, m->source_bound),
                .bound = m->source_bound,
                .section = SECTION_CAPABILITIES};
    Id first = ir_reserve(m, number_instructions(&r));
    r.end = m->id_count;
    m->origin = words.origin;
    m->first_read = first;
    m->source_ids = ir_map(m, m->arena);
    decode_instructions(&r, first);
    reader_finish_layout(&r);
    reader_chain_annotations(&r);
    if (r.unknown.count)
        reader_guard_unknown(&r);
    arena_release(&context->scratch, mark);

    ir_refresh_capabilities(m);
    m->pristine = true;
    return m;
}
