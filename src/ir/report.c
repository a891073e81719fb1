#include "ir/report.h"

#include "ir/annotations.h"
#include "ir/constants.h"
#include "ir/function.h"
#include "spirv/printer.h"

enum {
    LONGEST_TEXT = 200,
    MOST_LINKS = 64 /* of scopes or of inlined calls, which in a bad input may form a cycle */
};

static void put_name(const void *module, Text *text, Id id)
{
    uint32_t source = map_get(&((const Module *)module)->source_ids, id);
    text_put(text, source ? "" : "new");
    text_put_unsigned(text, source ? source : id);
}

const char *ir_describe(const Module *m, Id id)
{
    Text text = {.arena = m->arena};
    const char *name = ir_name(m, id, IR_NO_MEMBER);
    text_put_char(&text, '%');
    put_name(m, &text, id);
    if (name && *name)
        text_printf(&text, " ('%.*s')", LONGEST_TEXT, name);
    return text_string(&text);
}

static Printable printable(const Module *m, const Inst *inst)
{
    Id first = inst->count && ir_arg_is_id(inst, 0) ? ir_resolve(m, inst->args[0]) : 0;
    const Inst *type = ir_inst(m, inst->op == OpSwitch ? ir_type_of(m, first) : inst->type);
    ExtSet set = ir_op(m, first) == OpExtInstImport ? ir_ext_set(m, inst) : EXT_SET_UNKNOWN;
    LiteralType numbers = literal_type(type->op, type->args, type->count);
    return (Printable){inst->op, inst->type, inst->args, inst->count, numbers, set};
}

const char *ir_instruction_text(const Module *m, Id id)
{
    Printable instruction = printable(m, ir_inst(m, id));
    Text text = {.arena = m->arena};
    Printer printer = {.text = &text, .put_name = put_name, .names = m};
    if (ir_has_result(ir_inst(m, id))) {
        printer_id(&printer, id, COLOUR_RESULT);
        text_put(&text, " = ");
    }
    if (!op_is_known(instruction.opcode))
        text_printf(&text, "OpUnknown(%u)%s", instruction.opcode,
                    instruction.arg_count ? " ..." : "");
    else if (printer_operation(&printer, &instruction) == PRINTED_MALFORMED)
        text_put(&text, " ...");

    /* A long one ends after an operand, or else within a string. */
    const char *line = text_string(&text);
    size_t end = MIN(text.size, LONGEST_TEXT);
    end += MIN(strcspn(line + end, " "), LONGEST_TEXT);
    return line[end] ? arena_printf(m->arena, "%.*s ...", (int)end, line) : line;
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

/* The args that lead from a DebugScope to the source's functions. */
enum {
    SCOPE_ARG_SCOPE = 2,
    SCOPE_ARG_INLINED_AT = 3,
    INLINED_ARG_LINE = 2,
    INLINED_ARG_SCOPE = 3,
    INLINED_ARG_OUTER = 4,
    FUNCTION_ARG_NAME = 2,
    FUNCTION_ARG_SOURCE = 4,
    BLOCK_ARG_SOURCE = 2,
    BLOCK_ARG_PARENT = 5,
    DISCRIMINATOR_ARG_PARENT = 4,
    SOURCE_ARG_FILE = 2
};

/* Zero unless `id` is that debug instruction and has an id there. */
static Id debug_arg(const Module *m, Id id, ExtOp op, uint32_t index)
{
    const Inst *inst = ir_inst(m, id);
    return ir_is_debug_op(m, inst, op) && index < inst->count && ir_arg_is_id(inst, index)
               ? ir_resolve(m, inst->args[index])
               : 0;
}

static const char *function_of_scope(const Module *m, Id scope)
{
    for (uint32_t links = 0; scope && links < MOST_LINKS; links++) {
        const char *name = string_text(m, debug_arg(m, scope, ExtDebugFunction, FUNCTION_ARG_NAME));
        if (name)
            return name;
        scope = debug_arg(m, scope, ExtDebugLexicalBlock, BLOCK_ARG_PARENT) |
                debug_arg(m, scope, ExtDebugLexicalBlockDiscriminator, DISCRIMINATOR_ARG_PARENT);
    }
    return "?";
}

static const char *file_of_scope(const Module *m, Id scope)
{
    Id source = debug_arg(m, scope, ExtDebugFunction, FUNCTION_ARG_SOURCE) |
                debug_arg(m, scope, ExtDebugLexicalBlock, BLOCK_ARG_SOURCE) |
                debug_arg(m, scope, ExtDebugLexicalBlockDiscriminator, BLOCK_ARG_SOURCE);
    return string_text(m, debug_arg(m, source, ExtDebugSource, SOURCE_ARG_FILE));
}

/* A note for each call that brought the instruction here, from the innermost outwards. */
static void note_inlined_calls(const Module *m, Id id)
{
    if (ir_op(m, ir_parent(m, id)) != OpLabel)
        return;
    Id mark = m->locations.data[ir_inst(m, id)->location].scope;
    Id scope = debug_arg(m, mark, ExtDebugScope, SCOPE_ARG_SCOPE);
    Id call = debug_arg(m, mark, ExtDebugScope, SCOPE_ARG_INLINED_AT);
    for (uint32_t links = 0; links < MOST_LINKS; links++) {
        Id outer = debug_arg(m, call, ExtDebugInlinedAt, INLINED_ARG_SCOPE);
        Id line = debug_arg(m, call, ExtDebugInlinedAt, INLINED_ARG_LINE);
        if (!outer)
            return;
        spk_diagnostic note = {.severity = SPK_NOTE,
                               .input = m->name,
                               .message = arena_printf(m->arena, "'%.*s' was inlined into '%.*s'",
                                                       LONGEST_TEXT, function_of_scope(m, scope),
                                                       LONGEST_TEXT, function_of_scope(m, outer)),
                               .source_file = file_of_scope(m, outer),
                               .source_line = line ? constant_or_zero(m, line)
                                                   : ir_arg(m, call, INLINED_ARG_LINE)};
        report_diagnostic(m->context, note);
        scope = outer;
        call = debug_arg(m, call, ExtDebugInlinedAt, INLINED_ARG_OUTER);
    }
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
    note_inlined_calls(m, id);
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
