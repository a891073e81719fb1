#include "analysis/type_names.h"

#include "analysis/layout.h"
#include "base/bounds.h"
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
        bool is_signed = inst->op == OpTypeInt && as_int_type(inst)->is_signed;
        text_put(&p->text, is_float ? "float" : is_signed ? "int" : "uint");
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
        text_put_char(&p->text, as_int_type(ir_inst(p->m, scalar))->is_signed ? 'i' : 'u');
    else if (op == OpTypeFloat && width != 32)
        text_put_char(&p->text, width == 64 ? 'd' : 'f');
    if (width && width != 32 && !(op == OpTypeFloat && width == 64))
        text_put_unsigned(&p->text, width);
}

static void put_vector_or_matrix(Printer *p, Id type)
{
    bool is_matrix = ir_op(p->m, type) == OpTypeMatrix;
    uint32_t count = ir_element_count(p->m, type);
    uint32_t rows = ir_lane_count(p->m, ir_element_type(p->m, type, 0));
    if (p->style == STYLE_HLSL) {
        put_scalar(p, ir_scalar_type(p->m, type));
    } else {
        put_glsl_prefix(p, ir_scalar_type(p->m, type));
        text_put(&p->text, is_matrix ? "mat" : "vec");
    }
    text_put_unsigned(&p->text, count);
    if (is_matrix && (rows != count || p->style == STYLE_HLSL))
        text_printf(&p->text, "x%u", rows);
}

static void put_image(Printer *p, Id type, bool with_sampler)
{
    if (ir_op(p->m, type) != OpTypeImage) {
        text_put_char(&p->text, '?');
        return;
    }
    const ImageTypeOperands *image = as_image_type(ir_inst(p->m, type));
    const char *kind = image->sampled == 1 ? "texture" : "image";
    put_glsl_prefix(p, image->texel);
    text_printf(&p->text, "%s%s%s%s%s", with_sampler ? "sampler" : kind,
                grammar_enumerant_name(OPERAND_DIM, image->dim), image->multisampled ? "MS" : "",
                image->arrayed ? "Array" : "", image->depth == 1 ? "Shadow" : "");
    if (p->style == STYLE_EXPANDED && image->format)
        text_printf(&p->text, "<%s>", grammar_enumerant_name(OPERAND_IMAGE_FORMAT, image->format));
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
    const char *name = ir_name(p->m, type, IR_NO_MEMBER);
    if (name)
        text_put_printable(&p->text, name, strlen(name));
    if (name && *name && p->style != STYLE_EXPANDED)
        return;
    text_put_char(&p->text, '{');
    put_list(p, ir_inst(p->m, type)->args, ir_inst(p->m, type)->count, depth + 1);
    text_put_char(&p->text, '}');
}

static void put_array(Printer *p, Id type, uint32_t depth)
{
    Id element = type;
    for (uint32_t i = 0; i < LIMIT_TYPE_NESTING && type_is_array(p->m, element); i++)
        element = ir_element_type(p->m, element, 0);
    put_type(p, element, depth + 1);
    for (; type != element; type = ir_element_type(p->m, type, 0)) {
        uint32_t length = ir_element_count(p->m, type);
        if (length)
            text_printf(&p->text, "[%u]", length);
        else
            text_put(&p->text, "[]");
    }
}

static void put_pointer(Printer *p, Id type, uint32_t depth)
{
    uint32_t storage = as_pointer_type(ir_inst(p->m, type))->storage;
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
    case OpTypeSampledImage: put_image(p, ir_as_sampled_type(p->m, type)->image, true); break;
    case OpTypeSampler: text_put(&p->text, "sampler"); break;
    case OpTypeStruct: put_struct(p, type, depth); break;
    case OpTypeArray:
    case OpTypeRuntimeArray: put_array(p, type, depth); break;
    case OpTypePointer:
    case OpTypeUntypedPointerKHR: put_pointer(p, type, depth); break;
    default: text_put(&p->text, op_name(op) + (starts_with(op_name(op), "OpType") ? 6 : 0));
    }
}

const char *types_text(const Module *m, const Id *types, uint32_t count, TypeStyle style)
{
    Printer p = {m, style, {.arena = m->arena}};
    put_list(&p, types, count, 0);
    return text_string(&p.text);
}

const char *type_text(const Module *m, Id type, TypeStyle style)
{
    return types_text(m, &type, 1, style);
}
