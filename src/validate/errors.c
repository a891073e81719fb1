/* Reporting errors, up to a cap. */
#include "base/bounds.h"
#include "validate/validator.h"

static void report_error(Validator *v, Id id, const char *format, va_list arguments)
    PRINTF_LIKE(3, 0);

static void report_error(Validator *v, Id id, const char *format, va_list arguments)
{
    if (id && id == v->last_rejected)
        return;
    v->last_rejected = id;
    if (++v->error_count > LIMIT_REPORTED_ERRORS) {
        ir_report(v->m, SPK_NOTE, 0, "stopping after %d errors", LIMIT_REPORTED_ERRORS);
        fail_reported(v->m->context, SPK_INVALID_INPUT);
    }
    ir_vreport(v->m, SPK_ERROR, id, format, arguments);
}

bool reject(Validator *v, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_error(v, v->id, format, arguments);
    va_end(arguments);
    return false;
}

bool reject_at(Validator *v, Id id, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_error(v, id, format, arguments);
    va_end(arguments);
    return false;
}

/* Returns the type that the words put so far are about, or zero if they are complete. */
static Id put_type_layer(Text *text, const Module *m, const Inst *type)
{
    switch (type->op) {
    case OpTypeInt: text_printf(text, "%sint%u", type->args[1] ? "" : "u", type->args[0]); return 0;
    case OpTypeFloat: text_printf(text, "float%u", type->args[0]); return 0;
    case OpTypeBool: text_put(text, "bool"); return 0;
    case OpTypeVoid: text_put(text, "void"); return 0;
    case OpTypeStruct: text_put(text, "struct"); return 0;
    case OpTypeVector: text_printf(text, "vector of %u ", type->args[1]); return type->args[0];
    case OpTypeMatrix: text_printf(text, "matrix of %u ", type->args[1]); return type->args[0];
    case OpTypeRuntimeArray: text_put(text, "runtime array of "); return type->args[0];
    case OpTypeArray: {
        uint32_t length;
        text_put(text, "array of ");
        if (ir_const_index(m, type->args[1], &length))
            text_printf(text, "%u ", length);
        return type->args[0];
    }
    case OpTypePointer:
        text_printf(text, "%s pointer to ",
                    grammar_enumerant_name(OPERAND_STORAGE_CLASS, type->args[0]));
        return type->args[1];
    default: text_put(text, op_name(type->op)); return 0;
    }
}

const char *describe_type(const Validator *v, Id type)
{
    enum {
        MOST_LAYERS = 5
    };
    if (!type)
        return "none";
    Text text = {.arena = v->arena};
    text_printf(&text, "%s (", ir_describe(v->m, type));
    for (uint32_t layer = 0; type && layer < MOST_LAYERS; layer++)
        type = put_type_layer(&text, v->m, ir_inst(v->m, type));
    text_put(&text, type ? "...)" : ")");
    return text_string(&text);
}
