#include "jobs/link/names.h"

#include "base/spelling.h"
#include "ir/ir.h"

enum {
    DEEPEST_TYPE = 6,
    LONGEST_TEXT = 1000
};

typedef struct Printer {
    const Module *m;
    TypeStyle style;
    Text text;
} Printer;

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

static void put_name(Printer *p, const char *name, size_t length)
{
    for (size_t i = 0; i < length; i++)
        text_put_char(&p->text, (char)((uint8_t)name[i] < ' ' || name[i] == 0x7F ? '?' : name[i]));
}

static void put_scalar(Printer *p, Id type)
{
    const Inst *inst = ir_inst(p->m, type);
    uint32_t width = ir_scalar_width(p->m, type);
    bool is_float = inst->op == OpTypeFloat;
    if (inst->op == OpTypeBool) {
        text_put(&p->text, "bool");
    } else if (is_float && (width == 64 || (width == 16 && p->style == STYLE_HLSL))) {
        text_put(&p->text, width == 64 ? "double" : "half");
    } else {
        text_put(&p->text, is_float ? "float" : ir_arg(p->m, type, 1) ? "int" : "uint");
        if (width != 32)
            text_printf(&p->text, "%u_t", width);
    }
}

/* The "u" of uvec3, the "f16" of f16mat2 and so on. */
static void put_glsl_prefix(Printer *p, Id scalar)
{
    uint32_t op = ir_op(p->m, scalar), width = ir_scalar_width(p->m, scalar);
    if (op == OpTypeBool)
        text_put_char(&p->text, 'b');
    else if (op == OpTypeInt)
        text_put_char(&p->text, ir_arg(p->m, scalar, 1) ? 'i' : 'u');
    else if (op == OpTypeFloat && width != 32)
        text_put_char(&p->text, width == 64 ? 'd' : 'f');
    if (width && width != 32 && !(op == OpTypeFloat && width == 64))
        text_put_unsigned(&p->text, width);
}

static void put_vector_or_matrix(Printer *p, Id type)
{
    const Inst *inst = ir_inst(p->m, type);
    bool is_matrix = inst->op == OpTypeMatrix;
    uint32_t rows = ir_lane_count(p->m, inst->args[0]);
    if (p->style == STYLE_HLSL) {
        put_scalar(p, ir_scalar_type(p->m, type));
    } else {
        put_glsl_prefix(p, ir_scalar_type(p->m, type));
        text_put(&p->text, is_matrix ? "mat" : "vec");
    }
    text_put_unsigned(&p->text, inst->args[1]);
    if (is_matrix && (rows != inst->args[1] || p->style == STYLE_HLSL))
        text_printf(&p->text, "x%u", rows);
}

static void put_image(Printer *p, Id type, bool with_sampler)
{
    enum {
        COMPONENT,
        DIM,
        DEPTH,
        ARRAYED,
        MULTISAMPLED,
        SAMPLED,
        FORMAT
    };
    const Module *m = p->m;
    put_glsl_prefix(p, ir_arg(m, type, COMPONENT));
    text_printf(&p->text, "%s%s%s%s%s",
                with_sampler                    ? "sampler"
                : ir_arg(m, type, SAMPLED) == 1 ? "texture"
                                                : "image",
                grammar_enumerant_name(OPERAND_DIM, ir_arg(m, type, DIM)),
                ir_arg(m, type, MULTISAMPLED) ? "MS" : "", ir_arg(m, type, ARRAYED) ? "Array" : "",
                ir_arg(m, type, DEPTH) == 1 ? "Shadow" : "");
    if (p->style == STYLE_EXPANDED && ir_arg(m, type, FORMAT))
        text_printf(&p->text, "<%s>",
                    grammar_enumerant_name(OPERAND_IMAGE_FORMAT, ir_arg(m, type, FORMAT)));
}

static void put_type(Printer *p, Id type, uint32_t depth);

static void put_list(Printer *p, const Id *types, uint32_t count, uint32_t depth)
{
    for (uint32_t i = 0; i < count && p->text.size < LONGEST_TEXT; i++) {
        text_put(&p->text, i ? ", " : "");
        put_type(p, types[i], depth);
    }
}

static void put_struct(Printer *p, Id type, uint32_t depth)
{
    const char *name = debug_name(p->m, type);
    put_name(p, name, strlen(name));
    if (*name && p->style != STYLE_EXPANDED)
        return;
    text_put_char(&p->text, '{');
    put_list(p, ir_inst(p->m, type)->args, ir_inst(p->m, type)->count, depth + 1);
    text_put_char(&p->text, '}');
}

static void put_array(Printer *p, Id type, uint32_t depth)
{
    Id element = type;
    while (ir_op(p->m, element) == OpTypeArray || ir_op(p->m, element) == OpTypeRuntimeArray)
        element = ir_arg(p->m, element, 0);
    put_type(p, element, depth + 1);
    for (; type != element; type = ir_arg(p->m, type, 0)) {
        uint32_t length = ir_element_count(p->m, type);
        if (length)
            text_printf(&p->text, "[%u]", length);
        else
            text_put(&p->text, "[]");
    }
}

static void put_pointer(Printer *p, Id type, uint32_t depth)
{
    uint32_t storage = ir_arg(p->m, type, 0);
    bool is_usual = storage == StorageClassFunction || storage == StorageClassUniformConstant;
    if (!is_usual || p->style == STYLE_EXPANDED)
        text_printf(&p->text, "%s ", grammar_enumerant_name(OPERAND_STORAGE_CLASS, storage));
    put_type(p, ir_pointee_type(p->m, type), depth + 1);
    text_put_char(&p->text, '&');
}

static void put_type(Printer *p, Id type, uint32_t depth)
{
    uint32_t op = ir_op(p->m, type);
    if (depth > DEEPEST_TYPE) {
        text_put(&p->text, "...");
        return;
    }
    switch (op) {
    case OpNop: /* what an untyped pointer points at */
    case OpTypeVoid: text_put(&p->text, "void"); break;
    case OpTypeBool:
    case OpTypeInt:
    case OpTypeFloat: put_scalar(p, type); break;
    case OpTypeVector:
    case OpTypeMatrix: put_vector_or_matrix(p, type); break;
    case OpTypeImage: put_image(p, type, false); break;
    case OpTypeSampledImage: put_image(p, ir_arg(p->m, type, 0), true); break;
    case OpTypeSampler: text_put(&p->text, "sampler"); break;
    case OpTypeStruct: put_struct(p, type, depth); break;
    case OpTypeArray:
    case OpTypeRuntimeArray: put_array(p, type, depth); break;
    case OpTypePointer:
    case OpTypeUntypedPointerKHR: put_pointer(p, type, depth); break;
    default: text_put(&p->text, op_name(op) + (starts_with(op_name(op), "OpType") ? 6 : 0));
    }
}

static void put_declarator(Printer *p, Id symbol)
{
    const char *name = symbol_name(p->m, symbol);
    put_name(p, name, symbol_base_length(name));
    if (ir_op(p->m, symbol) != OpFunction)
        return;
    const Inst *type = ir_inst(p->m, ir_arg(p->m, symbol, 1));
    text_put_char(&p->text, '(');
    put_list(p, type->args + 1, type->count - 1u, 0);
    text_put_char(&p->text, ')');
}

const char *symbol_signature(const Module *m, Id symbol, TypeStyle style)
{
    Printer p = {m, style, {.arena = m->arena}};
    bool is_variable = op_is_variable(ir_op(m, symbol));
    if (is_variable)
        text_printf(&p.text, "%s ",
                    grammar_enumerant_name(OPERAND_STORAGE_CLASS, ir_storage_of(m, symbol)));
    put_type(&p, is_variable ? ir_pointee_of(m, symbol) : ir_type_of(m, symbol), 0);
    if (*symbol_name(m, symbol))
        text_put_char(&p.text, ' ');
    put_declarator(&p, symbol);
    return text_string(&p.text);
}

const char *type_text(const Module *m, Id type, TypeStyle style)
{
    Printer p = {m, style, {.arena = m->arena}};
    put_type(&p, type, 0);
    return text_string(&p.text);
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

static bool declarator_matches(const Module *m, Id symbol, const char *pattern, TypeStyle style)
{
    Printer p = {m, style, {.arena = m->arena}};
    put_declarator(&p, symbol);
    return name_matches(pattern, text_string(&p.text));
}

bool symbol_matches(const Module *m, Id symbol, const char *pattern)
{
    if (name_matches(pattern, symbol_name(m, symbol)) ||
        name_matches(pattern, debug_name(m, symbol)))
        return true;
    return strchr(pattern, '(') && (declarator_matches(m, symbol, pattern, STYLE_GLSL) ||
                                    declarator_matches(m, symbol, pattern, STYLE_HLSL));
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
