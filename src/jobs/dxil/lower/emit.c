#include "analysis/requirements.h"
#include "base/floats.h"
#include "jobs/dxil/lower/translator.h"

enum {
    MAX_SHARED_VARIABLES = 4096
};

void dx_unsupported(const Translator *t, const char *format, ...)
{
    Text text = {.arena = t->arena};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    spk_diagnostic diagnostic = {.severity = SPK_ERROR, .message = text_string(&text)};
    if (t->function)
        diagnostic.function = ir_name(t->m, t->function, IR_NO_MEMBER);
    if (t->instruction && t->instruction->scope) {
        uint32_t file = llvm_metadata(t->module, t->instruction->scope)->file;
        diagnostic.source_file =
            llvm_metadata(t->module, llvm_metadata(t->module, file)->file)->string;
        diagnostic.source_line = t->instruction->line;
        diagnostic.source_column = t->instruction->column;
    }
    report_diagnostic(t->context, diagnostic);
    fail_reported(t->context, SPK_UNSUPPORTED);
}

void dx_name(Translator *t, Id target, const char *name)
{
    if (name && *name)
        ir_set_name(t->m, target, IR_NO_MEMBER, name);
}

void dx_require_feature(Translator *t, const char *name)
{
    requirement_add(t->m, (spk_requirement){.name = name});
}

Id *dx_shared_variable(Translator *t, StorageClass storage, uint32_t key, Id type)
{
    vec_foreach(SharedVariable, shared, &t->shared_variables)
        if (shared->storage == (uint32_t)storage && shared->key == key && shared->type == type)
            return &shared->variable;
    if (t->shared_variables.count == MAX_SHARED_VARIABLES)
        fail(t->context, SPK_LIMIT_EXCEEDED, "more than %d types of payload", MAX_SHARED_VARIABLES);
    vec_push(t->arena, &t->shared_variables, (SharedVariable){storage, key, type, 0});
    return &vec_last(&t->shared_variables).variable;
}

Id dx_glsl_list(Builder *b, GlslOp op, const Id *operands, uint32_t count)
{
    return build_glsl(b, op, ir_type_of(b->m, operands[0]), operands, count);
}

Id dx_bits_like(Translator *t, Id model, uint64_t bits)
{
    return ir_const_splat(t->m, dx_type_of(t, model), bits);
}

Id dx_float_like(Translator *t, Id model, double value)
{
    uint32_t width = ir_scalar_width(t->m, dx_type_of(t, model));
    dx_check(t, width != 0, "an operation on floats has a bool for an operand");
    return dx_bits_like(t, model, float_from_double(value, width));
}

Id dx_element(Translator *t, Id composite, Id index)
{
    Id type = dx_type_of(t, composite), element = ir_element_type(t->m, type, 0);
    uint32_t position;
    if (ir_const_index(t->m, index, &position))
        return position < ir_element_count(t->m, type) ? build_extract(&t->b, composite, position)
                                                       : ir_const_null(t->m, element);
    if (ir_op(t->m, type) == OpTypeVector)
        return dx_emit(t, OpVectorExtractDynamic, element, composite, index);
    return dx_load(t, dx_local_holding(t, composite), index);
}

Id dx_select(Translator *t, Id condition, Id if_true, Id if_false)
{
    if (t->m->version < VERSION(1, 4))
        condition = build_vector(&t->b, (Id[]){condition, condition, condition, condition},
                                 ir_lanes_of(t->m, if_true));
    return build_select(&t->b, condition, if_true, if_false);
}

Id dx_load(Translator *t, Id base, Id index)
{
    return build_load(&t->b, build_access_chain(&t->b, base, &index, 1));
}

Id dx_local_holding(Translator *t, Id value)
{
    Id variable = ir_add_local(t->m, t->function, dx_type_of(t, value));
    build_store(&t->b, variable, value);
    return variable;
}

Id dx_new_block(Translator *t)
{
    return ir_add_block(t->m, t->function, 0);
}

Id dx_begin_if(Translator *t, Id condition)
{
    Id body = dx_new_block(t), end = dx_new_block(t);
    dx_emit(t, OpBranchConditional, 0, condition, body, end);
    t->b.block = body;
    return end;
}

void dx_enter(Translator *t, Id block)
{
    dx_emit(t, OpBranch, 0, block);
    t->b.block = block;
}

void dx_terminate(Translator *t, Op op, const Id *operands, uint32_t count)
{
    build(&t->b, op, 0, operands, count);
    t->b.block = dx_new_block(t);
}
