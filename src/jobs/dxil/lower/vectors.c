/* LLVM's instructions that take vectors apart and put them together. */
#include "jobs/dxil/lower/translator.h"

static Id extract_element(Translator *t, const LlvmValue *value)
{
    const LlvmValue *vector = value->operands[0], *index = value->operands[1];
    if (index->kind == LLVM_NUMBER && index->bits < vector->type->count)
        return dx_lane(t, vector, (uint32_t)index->bits);
    Id whole = dx_value(t, vector);
    return dx_element(t, whole, dx_index(t, index));
}

static Id insert_element(Translator *t, const LlvmValue *value)
{
    Id type = dx_type(t, value->type), vector = dx_typed_value(t, value->operands[0], type);
    Id element = dx_typed_value(t, value->operands[1], dx_type(t, value->type->element));
    Id index = dx_index(t, value->operands[2]);
    uint32_t position;
    if (ir_const_index(t->m, index, &position))
        return position < value->type->count
                   ? dx_emit(t, OpCompositeInsert, type, element, vector, position)
                   : vector;
    if (ir_op(t->m, type) == OpTypeVector)
        return dx_emit(t, OpVectorInsertDynamic, type, vector, element, index);
    Id copy = dx_local_holding(t, vector);
    build_store(&t->b, build_access_chain(&t->b, copy, &index, 1), element);
    return build_load(&t->b, copy);
}

static Id shuffled_lane(Translator *t, const LlvmValue *value, uint32_t lane)
{
    const LlvmValue *mask = value->operands[2];
    dx_check(t, mask->type->count == value->type->count, "a shuffle's mask is not valid");
    uint32_t length = value->operands[0]->type->count;
    uint32_t source =
        mask->kind == LLVM_DATA ? (uint32_t)mask->literals[lane] : dxil_constant_member(mask, lane);
    return dx_lane(t, value->operands[source >= length], source % length);
}

static Id selected_lane(Translator *t, const LlvmValue *value, uint32_t lane)
{
    Id if_true = dx_lane(t, value->operands[0], lane);
    Id if_false = dx_lane(t, value->operands[1], lane);
    return build_select(&t->b, dx_lane(t, value->operands[2], lane), if_true, if_false);
}

Id dx_vector_instruction(Translator *t, const LlvmValue *value)
{
    dx_check(t, value->operands[0]->type->kind == LLVM_VECTOR, "a vector operation has no vector");
    if (value->kind == LLVM_EXTRACT_ELEMENT)
        return extract_element(t, value);
    if (value->kind == LLVM_INSERT_ELEMENT)
        return insert_element(t, value);
    Id *lanes = dx_new_lanes(t, value->type);
    for (uint32_t i = 0; i < value->type->count; i++)
        lanes[i] =
            value->kind == LLVM_SHUFFLE ? shuffled_lane(t, value, i) : selected_lane(t, value, i);
    return dx_from_lanes(t, value, lanes);
}
