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

Id dx_glsl_list(Translator *t, GlslOp op, const Id *operands, uint32_t count)
{
    return build_glsl(&t->b, op, dx_type_of(t, operands[0]), operands, count);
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

Id dx_binary_with(Translator *t, Op op, Id left, uint64_t right)
{
    bool is_sum = op == OpIAdd || op == OpISub;
    bool is_shift = op == OpShiftLeftLogical || op == OpShiftRightLogical;
    if (right == 0 ? is_sum || is_shift : right == 1 && (op == OpIMul || op == OpUDiv))
        return left;
    uint64_t bits;
    if (ir_const_bits(t->m, left, &bits)) {
        switch (op) {
        case OpIAdd: return dx_bits_like(t, left, bits + right);
        case OpISub: return dx_bits_like(t, left, bits - right);
        case OpIMul: return dx_bits_like(t, left, bits * right);
        case OpBitwiseAnd: return dx_bits_like(t, left, bits & right);
        case OpShiftRightLogical: return dx_bits_like(t, left, bits >> right);
        default: break;
        }
    }
    return build_binary(&t->b, op, left, dx_bits_like(t, left, right));
}

Id dx_add(Translator *t, Id left, Id right)
{
    uint64_t bits;
    if (ir_const_bits(t->m, right, &bits))
        return dx_binary_with(t, OpIAdd, left, bits);
    if (ir_const_bits(t->m, left, &bits))
        return dx_binary_with(t, OpIAdd, right, bits);
    return build_binary(&t->b, OpIAdd, left, right);
}

Id dx_bitcast(Translator *t, Id type, Id value)
{
    const Inst *inst = ir_inst(t->m, value);
    uint64_t bits;
    if (inst->type == type)
        return value;
    if (ir_is_scalar_type(t->m, type) && ir_const_bits(t->m, value, &bits))
        return ir_const_scalar(t->m, type, bits);
    return dx_emit(t, OpBitcast, type, value);
}

Id dx_convert(Translator *t, Id type, Id value, bool is_signed)
{
    Module *m = t->m;
    Id from = dx_type_of(t, value);
    if (from == type)
        return value;
    uint32_t width = ir_scalar_width(m, type), from_width = ir_scalar_width(m, from);
    if (!from_width) {
        Id one = ir_const_splat(m, type, is_signed ? UINT64_MAX : 1);
        return build_select(&t->b, value, one, ir_const_splat(m, type, 0));
    }
    if (!width)
        return dx_emit(t, OpINotEqual, type, value, dx_bits_like(t, value, 0));
    if (width == from_width)
        return dx_bitcast(t, type, value);
    if (ir_op(m, ir_scalar_type(m, type)) == OpTypeFloat)
        return dx_emit(t, OpFConvert, type, value);
    if (is_signed)
        return dx_emit(t, OpSConvert, type, value);
    Id unsigned_type = ir_type_vector(m, dx_number_type(t, false, width), ir_lane_count(m, type));
    return dx_bitcast(t, type, dx_emit(t, OpUConvert, unsigned_type, value));
}

Id dx_vector(Translator *t, const Id *components, uint32_t count)
{
    if (count == 1)
        return components[0];
    Id type = ir_type_vector(t->m, dx_type_of(t, components[0]), count);
    for (uint32_t i = 0; i < count; i++)
        if (!ir_is_constant(t->m, components[i]))
            return build(&t->b, OpCompositeConstruct, type, components, count);
    return ir_const_composite(t->m, type, components, count);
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
    Id copy = ir_add_local(t->m, t->function, type);
    build_store(&t->b, copy, composite);
    return dx_load(t, copy, &index, 1);
}

Id dx_load(Translator *t, Id base, const Id *indices, uint32_t count)
{
    return build_load(&t->b, count ? build_access_chain(&t->b, base, indices, count) : base);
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
