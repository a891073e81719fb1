/* Hit objects and reordering. */
#include "jobs/dxil/lower/hit_objects.h"
#include "jobs/dxil/lower/operations.h"
#include "jobs/dxil/lower/resources.h"

enum {
    MISS_INDEX_MASK = 0xFFFF,
    HIT_INDEX_MASK = 0xFFFFFFF
};

/* That of the call's first operand. */
static Id object_of(Translator *t, const DxCall *call)
{
    return dx_hit_object_in(t, build_extract(&t->b, call->args[0], HIT_SLOT));
}

static Id test(Translator *t, const DxCall *call, Op op)
{
    return dx_emit(t, op, t->boolean, object_of(t, call));
}

static Id record_of_index(Translator *t, Id index)
{
    return build_binary_with(&t->b, OpIAdd, index, 1);
}

static Id own_table_index(Translator *t, Id object)
{
    return dx_emit(t, OpHitObjectGetShaderBindingTableRecordIndexEXT, t->u32, object);
}

/* The value of a hit object that was just made. */
static Id value_of(Translator *t, Id slot, bool has_record)
{
    Id record = dx_uint(t, 0);
    if (has_record && t->rebinds_hit_objects)
        record = record_of_index(t, own_table_index(t, dx_hit_object_in(t, slot)));
    return build_vector(&t->b, WORDS(slot, record));
}

Id dx_op_hit_trace(Translator *t, DxCall *call)
{
    Id slot = dx_free_hit_slot(t, call->value);
    dx_trace(t, call, slot);
    return value_of(t, slot, true);
}

Id dx_op_hit_make_miss(Translator *t, DxCall *call)
{
    const Id *args = call->args;
    Id slot = dx_free_hit_slot(t, call->value), object = dx_hit_object_in(t, slot);
    Id index = build_binary_with(&t->b, OpBitwiseAnd, args[1], MISS_INDEX_MASK);
    Id origin = build_vector(&t->b, args + 2, 3), direction = build_vector(&t->b, args + 6, 3);
    dx_require_for_ray_flags(t, args[0]);
    dx_emit(t, OpHitObjectRecordMissEXT, 0, object, args[0], index, origin, args[5], direction,
            args[9]);
    return value_of(t, slot, true);
}

Id dx_op_hit_make_empty(Translator *t, DxCall *call)
{
    Id slot = dx_free_hit_slot(t, call->value);
    dx_emit(t, OpHitObjectRecordEmptyEXT, 0, dx_hit_object_in(t, slot));
    return value_of(t, slot, false);
}

Id dx_op_hit_from_query(Translator *t, DxCall *call)
{
    Id value = dx_op_hit_make_empty(t, call), zero = dx_uint(t, 0);
    Id committed = dx_uint(t, RayQueryIntersectionRayQueryCommittedIntersectionKHR);
    Id kind =
        dx_emit(t, OpRayQueryGetIntersectionTypeKHR, t->u32, dx_query_object(t, call), committed);
    Id end = dx_begin_if(t, build_convert(&t->b, t->boolean, kind, false));
    bool has_attributes = call->opcode == DxHitObject_FromRayQueryWithAttrs;
    Id attributes =
        has_attributes ? dx_copy_to_payload(t, StorageClassHitObjectAttributeEXT, call->operands[2])
                       : dx_payload_variable(t, StorageClassHitObjectAttributeEXT,
                                             ir_type_vector(t->m, t->f32, 2));
    Id object = dx_hit_object_in(t, build_extract(&t->b, value, HIT_SLOT));
    dx_emit(t, OpHitObjectRecordFromQueryEXT, 0, object, dx_query_object(t, call), zero, attributes,
            has_attributes ? call->args[1] : zero);
    dx_enter(t, end);
    return value;
}

/* Only the value changes, since copies of it share the variable. */
Id dx_op_hit_rebind(Translator *t, DxCall *call)
{
    Id miss_mask = dx_uint(t, MISS_INDEX_MASK), is_miss = test(t, call, OpHitObjectIsMissEXT);
    Id mask = build_select(&t->b, is_miss, miss_mask, dx_uint(t, HIT_INDEX_MASK));
    Id record = record_of_index(t, build_binary(&t->b, OpBitwiseAnd, call->args[1], mask));
    Id is_empty = test(t, call, OpHitObjectIsEmptyEXT);
    record = build_select(&t->b, is_empty, dx_uint(t, 0), record);
    return build_vector(&t->b, WORDS(build_extract(&t->b, call->args[0], HIT_SLOT), record));
}

static Id has_record(Translator *t, const DxCall *call)
{
    if (!t->rebinds_hit_objects)
        return build_unary(&t->b, OpLogicalNot, test(t, call, OpHitObjectIsEmptyEXT));
    return build_convert(&t->b, t->boolean, build_extract(&t->b, call->args[0], HIT_RECORD), false);
}

/* For a hit object that has a record. */
static Id table_index(Translator *t, const DxCall *call)
{
    if (!t->rebinds_hit_objects)
        return own_table_index(t, object_of(t, call));
    return build_binary_with(&t->b, OpISub, build_extract(&t->b, call->args[0], HIT_RECORD), 1);
}

/* What follows runs if the hit object has a record, and finds that in its variable. */
static Id begin_with_record(Translator *t, const DxCall *call)
{
    Id end = dx_begin_if(t, has_record(t, call));
    if (t->rebinds_hit_objects) {
        Id index = table_index(t, call);
        dx_emit(t, OpHitObjectSetShaderBindingTableRecordIndexEXT, 0, object_of(t, call), index);
    }
    return end;
}

Id dx_op_hit_table_index(Translator *t, DxCall *call)
{
    Id index = table_index(t, call), zero = dx_uint(t, 0);
    return build_select(&t->b, has_record(t, call), index, zero);
}

Id dx_op_hit_invoke(Translator *t, DxCall *call)
{
    Id end = t->rebinds_hit_objects ? begin_with_record(t, call) : 0;
    Id payload = dx_copy_to_payload(t, StorageClassRayPayloadKHR, call->operands[1]);
    dx_emit(t, OpHitObjectExecuteShaderEXT, 0, object_of(t, call), payload);
    dx_store_memory(t, call->operands[1], build_load(&t->b, payload));
    if (end)
        dx_enter(t, end);
    return 0;
}

Id dx_op_reorder(Translator *t, DxCall *call)
{
    bool has_hint = !fold_is_int(t->m, call->args[2], 0);
    if (has_hint && dx_opcode(call->operands[0]) == DxHitObject_MakeNop) {
        dx_emit(t, OpReorderThreadWithHintEXT, 0, call->args[1], call->args[2]);
        return 0;
    }
    if (t->rebinds_hit_objects)
        dx_enter(t, begin_with_record(t, call));
    const Id operands[] = {object_of(t, call), call->args[1], call->args[2]};
    build(&t->b, OpReorderThreadWithHitObjectEXT, 0, operands, has_hint ? 3 : 1);
    return 0;
}

Id dx_op_hit_kind_test(Translator *t, DxCall *call)
{
    return test(t, call, (Op)call->detail);
}

/* The arguments after the hit object pick a component, or a row and a column. */
static Id ask(Translator *t, const DxCall *call, Op op)
{
    Id type = call->count > 1 ? ir_type_vector(t->m, t->f32, 3) : call->type;
    if (call->count > 2)
        type = ir_intern(t->m, OpTypeMatrix, 0, WORDS(type, 4));
    Id answer = dx_emit(t, op, type, object_of(t, call));
    return dx_indexed_by_arguments(t, answer, call->args + 1, call->count - 1);
}

/* Direct3D gives zero for an empty hit object. */
static Id ask_of_ray(Translator *t, const DxCall *call, Op op)
{
    Id answer = ask(t, call, op);
    if (!dx_guards(t))
        return answer;
    Id zero = ir_const_null(t->m, call->type);
    return build_select(&t->b, test(t, call, OpHitObjectIsEmptyEXT), zero, answer);
}

Id dx_op_hit_ray(Translator *t, DxCall *call)
{
    return ask_of_ray(t, call, (Op)call->detail);
}

/* Without a hit, Direct3D's object space is world space, and all else is zero. */
static Id answer_without_hit(Translator *t, const DxCall *call)
{
    if (call->detail == OpHitObjectGetObjectRayOriginEXT)
        return ask_of_ray(t, call, OpHitObjectGetWorldRayOriginEXT);
    if (call->detail == OpHitObjectGetObjectRayDirectionEXT)
        return ask_of_ray(t, call, OpHitObjectGetWorldRayDirectionEXT);
    Id zero = ir_const_null(t->m, call->type);
    if (call->count == 1)
        return zero;
    Id is_on_diagonal = build_compare(&t->b, OpIEqual, call->args[1], call->args[2]);
    return build_select(&t->b, is_on_diagonal, dx_float_like(t, zero, 1), zero);
}

Id dx_op_hit_geometry(Translator *t, DxCall *call)
{
    Id answer = ask(t, call, (Op)call->detail);
    if (!dx_guards(t))
        return answer;
    Id otherwise = answer_without_hit(t, call);
    return build_select(&t->b, test(t, call, OpHitObjectIsHitEXT), answer, otherwise);
}

Id dx_op_hit_attributes(Translator *t, DxCall *call)
{
    const LlvmValue *target = call->operands[1];
    dx_check(t, target->type->kind == LLVM_POINTER, "attributes are not passed by pointer");
    Id type = dx_type(t, target->type->element);
    Id attributes = dx_payload_variable(t, StorageClassHitObjectAttributeEXT, type);
    dx_store_memory(t, target, ir_const_null(t->m, type));
    Id end = dx_begin_if(t, test(t, call, OpHitObjectIsHitEXT));
    dx_emit(t, OpHitObjectGetAttributesEXT, 0, object_of(t, call), attributes);
    dx_store_memory(t, target, build_load(&t->b, attributes));
    dx_enter(t, end);
    return 0;
}

/* Vulkan gives the address of the record's data. */
Id dx_op_hit_record_constant(Translator *t, DxCall *call)
{
    ir_require(t->m, CapabilityPhysicalStorageBufferAddresses);
    ir_rewrite(t->m, ir_memory_model(t->m), OpMemoryModel,
               WORDS(AddressingModelPhysicalStorageBuffer64, MemoryModelGLSL450));
    Id zero = dx_uint(t, 0), result = dx_local_holding(t, zero), end = begin_with_record(t, call);
    Id address = dx_emit(t, OpHitObjectGetShaderRecordBufferHandleEXT,
                         ir_type_vector(t->m, t->u32, 2), object_of(t, call));
    Id type = ir_type_pointer(t->m, StorageClassPhysicalStorageBuffer, dx_block_of_words(t));
    Id record = dx_emit(t, OpBitcast, type, address);
    Id index = build_binary_with(&t->b, OpShiftRightLogical, call->args[1], 2);
    Id word = build_access_chain(&t->b, record, WORDS(zero, index));
    build_store(&t->b, result, dx_emit(t, OpLoad, t->u32, word, MemoryAccessAlignedMask, 4));
    dx_enter(t, end);
    return build_load(&t->b, result);
}
