#include "jobs/link/names.h"

#include "base/spelling.h"
#include "ir/ir.h"

static const char *debug_name(const Module *m, Id id)
{
    const char *name = ir_name(m, id, IR_NO_MEMBER);
    return name ? name : "";
}

const char *symbol_name(const Module *m, Id symbol)
{
    const char *name;
    return ir_linkage(m, symbol, &name) != IR_NO_LINKAGE ? name : debug_name(m, symbol);
}

const char *symbol_base_name(const Module *m, Id symbol)
{
    const char *name = symbol_name(m, symbol);
    return arena_string(m->arena, name, symbol_base_length(name));
}

const char *symbol_mangled_name(const Module *m, Id symbol)
{
    const char *name = symbol_name(m, symbol), *debug = debug_name(m, symbol);
    size_t length = symbol_base_length(name);
    if (name[length])
        return name;
    return starts_with(debug, name) && debug[length] == '(' ? debug : NULL;
}

/* The name, and a function's parameters. */
static const char *declarator(const Module *m, Id symbol, TypeStyle style)
{
    const char *name = symbol_name(m, symbol);
    Text text = {.arena = m->arena};
    text_put_printable(&text, name, symbol_base_length(name));
    if (ir_op(m, symbol) == OpFunction) {
        const Inst *type = ir_inst(m, as_function(ir_inst(m, symbol))->signature);
        text_printf(
            &text, "(%s)",
            types_text(m, as_function_type(type)->params, REST_COUNT(type, FunctionType), style));
    }
    return text_string(&text);
}

const char *symbol_signature(const Module *m, Id symbol, TypeStyle style)
{
    Text text = {.arena = m->arena};
    bool is_variable = op_is_variable(ir_op(m, symbol));
    if (is_variable)
        text_printf(&text, "%s ",
                    grammar_enumerant_name(OPERAND_STORAGE_CLASS, ir_storage_of(m, symbol)));
    Id type = is_variable ? ir_pointee_of(m, symbol) : ir_type_of(m, symbol);
    text_printf(&text, "%s%s%s", type_text(m, type, style), *symbol_name(m, symbol) ? " " : "",
                declarator(m, symbol, style));
    return text_string(&text);
}

static bool is_insignificant(char c)
{
    return c == ' ' || c == '&';
}

static bool glob_matches(const char *pattern, const char *text, size_t length)
{
    const char *end = text + length, *after_star = NULL, *retry = NULL;
    while (text < end || *pattern) {
        if (is_insignificant(*pattern)) {
            pattern++;
        } else if (text < end && is_insignificant(*text)) {
            text++;
        } else if (*pattern == '*') {
            after_star = ++pattern;
            retry = text;
        } else if (text < end && (*pattern == '?' || *pattern == *text)) {
            pattern++;
            text++;
        } else if (after_star && retry < end) {
            pattern = after_star;
            text = ++retry;
        } else {
            return false;
        }
    }
    return true;
}

static bool name_matches(const char *pattern, const char *name)
{
    size_t length = strchr(pattern, '(') ? strlen(name) : symbol_base_length(name);
    return length && glob_matches(pattern, name, length);
}

bool symbol_matches(const Module *m, Id symbol, const char *pattern)
{
    if (name_matches(pattern, symbol_name(m, symbol)) ||
        name_matches(pattern, debug_name(m, symbol)))
        return true;
    return strchr(pattern, '(') && (name_matches(pattern, declarator(m, symbol, STYLE_GLSL)) ||
                                    name_matches(pattern, declarator(m, symbol, STYLE_HLSL)));
}

const char *symbol_suggest(const Module *m, const IdVec *symbols, const char *name)
{
    enum {
        LONGEST_NAME = 127
    };
    Spelling spelling = spelling_start(name, symbol_base_length(name));
    const char *best = NULL;
    vec_foreach(const Id, symbol, symbols) {
        const char *full = symbol_name(m, *symbol);
        char base[LONGEST_NAME + 1] = {0};
        size_t distance = spelling.distance;
        memcpy(base, full, MIN(symbol_base_length(full), (size_t)LONGEST_NAME));
        spelling_consider(&spelling, base);
        if (spelling.distance < distance)
            best = full;
    }
    return best ? arena_printf(m->arena, "; did you mean '%.*s'?", (int)symbol_base_length(best),
                               best)
                : "";
}
