/* Reporting errors, up to a cap. */
#include "analysis/type_names.h"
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

const char *describe_type(const Validator *v, Id type)
{
    if (!type)
        return "none";
    return arena_printf(v->arena, "%s (%s)", ir_describe(v->m, type),
                        type_text(v->m, type, STYLE_EXPANDED));
}

bool reject_over_limit(Validator *v, spk_limit limit)
{
    static const char *const what[] = {
        [SPK_MAX_STRUCT_MEMBERS] = "members in a struct",
        [SPK_MAX_STRUCT_DEPTH] = "levels of structs",
        [SPK_MAX_LOCAL_VARIABLES] = "variables in a function",
        [SPK_MAX_GLOBAL_VARIABLES] = "global variables",
        [SPK_MAX_SWITCH_BRANCHES] = "cases in a switch",
        [SPK_MAX_FUNCTION_ARGS] = "parameters of a function",
        [SPK_MAX_CONTROL_FLOW_NESTING_DEPTH] = "levels of control flow",
        [SPK_MAX_ACCESS_CHAIN_INDEXES] = "indices in an access chain",
        [SPK_MAX_ID_BOUND] = "ids"};
    return reject(v, "there can be at most %u %s", v->m->context->limits[limit], what[limit]);
}
