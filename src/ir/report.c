#include "ir/report.h"

#include "ir/annotations.h"
#include "ir/constants.h"
#include "ir/function.h"
#include "ir/storage.h"

enum {
    LONGEST_TEXT = 200
};

static void put_id(Text *text, const Module *m, Id id)
{
    uint32_t source = map_get(&m->source_ids, id);
    text_put(text, source ? "%" : "%new");
    text_put_unsigned(text, source ? source : id);
}

const char *ir_describe(const Module *m, Id id)
{
    Text text = {.arena = m->arena};
    const char *name = ir_name(m, id, IR_NO_MEMBER);
    put_id(&text, m, id);
    if (name && *name)
        text_printf(&text, " ('%.*s')", LONGEST_TEXT, name);
    return text_string(&text);
}

static bool is_signed(const Module *m, Id type)
{
    return ir_op(m, type) == OpTypeInt && ir_arg(m, type, 1);
}

static void put_operand(Text *text, const Module *m, const Inst *inst, ExtSet set, Operand operand)
{
    uint32_t word = inst->args[operand.offset];
    const GrammarEnumerant *enumerant = grammar_enumerant(operand.kind, word);
    const GrammarInstruction *extended = operand.kind == OPERAND_LITERAL_EXT_INST_INTEGER
                                             ? grammar_ext_instruction(set, word)
                                             : NULL;
    if (operand_is_id(operand.kind))
        put_id(text, m, word);
    else if (operand.kind == OPERAND_LITERAL_STRING)
        text_printf(text, "\"%.*s\"", LONGEST_TEXT, ir_string_arg(inst, operand.offset));
    else if (enumerant || extended)
        text_put(text, grammar_name(enumerant ? enumerant->name : extended->name));
    else if (operand.kind == OPERAND_LITERAL_SPEC_CONSTANT_OP_INTEGER)
        text_put(text, op_name(word) + 2);
    else if (operand.size == 2)
        text_printf(text, "0x%x%08x", inst->args[operand.offset + 1], word);
    else if (ir_op(m, inst->type) == OpTypeFloat && op_is_constant(inst->op))
        text_printf(text, "0x%x", word);
    else if (operand.kind == OPERAND_LITERAL_CONTEXT_DEPENDENT_NUMBER && is_signed(m, inst->type))
        text_printf(text, "%lld", (long long)sign_extend(word, 32));
    else
        text_put_unsigned(text, word);
}

const char *ir_instruction_text(const Module *m, Id id)
{
    const Inst *inst = ir_inst(m, id);
    Text text = {.arena = m->arena};
    if (ir_has_result(inst)) {
        put_id(&text, m, id);
        text_put(&text, " = ");
    }
    text_put(&text, op_name(inst->op));
    if (!op_is_known(inst->op))
        text_printf(&text, "(%u)", inst->op);
    else if (inst->type) {
        text_put_char(&text, ' ');
        put_id(&text, m, inst->type);
    }

    OperandWalker walker;
    Operand operand;
    ir_walk_operands(m, inst, &walker);
    while (text.size < LONGEST_TEXT && walker_next(&walker, &operand) == WALK_OPERAND) {
        text_put_char(&text, ' ');
        put_operand(&text, m, inst, walker.pattern.ext_set, operand);
    }
    if (walker.offset < inst->count)
        text_put(&text, " ...");
    return text_string(&text);
}

static const char *string_text(const Module *m, Id id)
{
    return ir_op(m, id) == OpString ? ir_string_arg(ir_inst(m, id), 0) : NULL;
}

static uint32_t constant_or_zero(const Module *m, Id id)
{
    uint32_t value;
    return ir_const_index(m, id, &value) ? value : 0;
}

SourcePosition ir_source_position(const Module *m, Id id)
{
    const Inst *inst = ir_inst(m, id);
    const Location *location = &m->locations.data[inst->op == OpExtInstImport ? 0 : inst->location];
    Id line = location->debug_line;
    if (line) {
        Id source = ir_arg(m, line, 2);
        bool named = ir_is_debug_op(m, ir_inst(m, source), ExtDebugSource);
        return (SourcePosition){
            named && ir_arg_is_id(ir_inst(m, source), 2) ? string_text(m, ir_arg(m, source, 2))
                                                         : NULL,
            constant_or_zero(m, ir_arg(m, line, 3)), constant_or_zero(m, ir_arg(m, line, 5))};
    }
    line = location->line;
    return (SourcePosition){string_text(m, ir_arg(m, line, 0)), ir_arg(m, line, 1),
                            ir_arg(m, line, 2)};
}

uint32_t ir_add_line_location(Module *m, Id file, uint32_t line, uint32_t column)
{
    Id mark = ir_create(m, OpLine, 0, WORDS(file, line, column));
    vec_push(m->arena, &m->locations, (Location){.line = mark});
    return m->locations.count - 1;
}

void ir_vreport(const Module *m, spk_severity severity, Id id, const char *format,
                va_list arguments)
{
    Text message = {.arena = m->arena};
    text_vprintf(&message, format, arguments);
    spk_diagnostic diagnostic = {
        .severity = severity, .input = m->name, .message = text_string(&message)};
    if (id) {
        SourcePosition position = ir_source_position(m, id);
        Id function = ir_function_of(m, id);
        const char *name = function ? ir_name(m, function, IR_NO_MEMBER) : NULL;
        diagnostic.instruction = ir_instruction_text(m, id);
        diagnostic.function = name && *name ? name : function ? ir_describe(m, function) : NULL;
        diagnostic.source_file = position.file;
        diagnostic.source_line = position.line;
        diagnostic.source_column = position.column;
        diagnostic.word_offset = origin_word_offset(&m->origin, id - m->first_read);
        if (!position.file && !position.line)
            origin_point_at(&m->origin, id - m->first_read, m->arena, &diagnostic);
    }
    report_diagnostic(m->context, diagnostic);
}

void ir_report(const Module *m, spk_severity severity, Id id, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ir_vreport(m, severity, id, format, arguments);
    va_end(arguments);
}

void ir_fail(const Module *m, spk_status status, Id id, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ir_vreport(m, SPK_ERROR, id, format, arguments);
    va_end(arguments);
    fail_reported(m->context, status);
}
