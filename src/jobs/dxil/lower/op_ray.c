/* Ray tracing pipelines and ray queries. */
#include "jobs/dxil/lower/hit_objects.h"
#include "jobs/dxil/lower/operations.h"
#include "jobs/dxil/lower/resources.h"

enum {
    RAY_FLAGS_SKIP_GEOMETRY = RayFlagsSkipTrianglesKHRMask | RayFlagsSkipAABBsKHRMask,
    TRACE_PAYLOAD = 14, /* among the arguments */
    TRACE_HIT_SLOT,
    QUERY_ALLOWS_MICROMAPS = 1,
    QUERY_FLAGS_KEY = 0x100 /* tells the table of flags from other private variables */
};

Id dx_payload_variable(Translator *t, StorageClass storage, Id type)
{
    Id *variable = dx_shared_variable(t, storage, 0, type);
    if (!*variable)
        *variable = ir_add_global(t->m, storage, type, 0);
    return *variable;
}

Id dx_copy_to_payload(Translator *t, StorageClass storage, const LlvmValue *pointer)
{
    Id value = dx_load_memory(t, pointer);
    Id variable = dx_payload_variable(t, storage, dx_type_of(t, value));
    build_store(&t->b, variable, value);
    return variable;
}

/* SPV_KHR_opacity_micromap would also ask for an execution mode. */
static void require_micromaps(Translator *t)
{
    ir_add_capability(t->m, CapabilityRayTracingOpacityMicromapEXT);
    ir_add_extension(t->m, "SPV_EXT_opacity_micromap");
}

void dx_require_for_ray_flags(Translator *t, Id flags)
{
    uint64_t bits = 0;
    if (!ir_const_bits(t->m, flags, &bits) || bits & RAY_FLAGS_SKIP_GEOMETRY)
        /* Without ir_require: the extension that is in use has it. */
        ir_add_capability(t->m, CapabilityRayTraversalPrimitiveCullingKHR);
    if (bits & RayFlagsForceOpacityMicromap2StateEXTMask)
        require_micromaps(t);
}

static Id trace_in_scene(Translator *t, DxCall *call)
{
    const Id *args = call->args;
    Id hit_object = args[TRACE_HIT_SLOT] ? dx_hit_object_in(t, args[TRACE_HIT_SLOT]) : 0;
    Id scene = dx_load_descriptor(t, call->operands[0]);
    Id origin = build_vector(&t->b, args + 6, 3), direction = build_vector(&t->b, args + 10, 3);
    const Id operands[] = {hit_object, scene,  args[1], args[2],   args[3],  args[4],
                           args[5],    origin, args[9], direction, args[13], args[TRACE_PAYLOAD]};
    build(&t->b, hit_object ? OpHitObjectTraceRayEXT : OpTraceRayKHR, 0, operands + !hit_object,
          COUNT_OF(operands) - !hit_object);
    return 0;
}

/* The payload is copied once, around the choice of a scene, which may be in another function. */
void dx_trace(Translator *t, const DxCall *call, Id hit_slot)
{
    const LlvmValue *pointer = call->operands[TRACE_PAYLOAD];
    ir_require(t->m, CapabilityRayTracingKHR);
    dx_require_for_ray_flags(t, call->args[1]);
    Id payload = dx_copy_to_payload(t, StorageClassRayPayloadKHR, pointer);
    DxCall trace = *call;
    trace.type = 0;
    trace.args[TRACE_PAYLOAD] = payload;
    trace.literals |= 1 << TRACE_PAYLOAD;
    trace.args[TRACE_HIT_SLOT] = hit_slot;
    trace.count = TRACE_HIT_SLOT + 1;
    dx_for_chosen_resources(t, &trace, trace_in_scene);
    dx_store_memory(t, pointer, build_load(&t->b, payload));
}

Id dx_op_trace_ray(Translator *t, DxCall *call)
{
    dx_trace(t, call, 0);
    return 0;
}

Id dx_op_call_shader(Translator *t, DxCall *call)
{
    ir_require(t->m, CapabilityRayTracingKHR);
    Id data = dx_copy_to_payload(t, StorageClassCallableDataKHR, call->operands[1]);
    dx_emit(t, OpExecuteCallableKHR, 0, call->args[0], data);
    dx_store_memory(t, call->operands[1], build_load(&t->b, data));
    return 0;
}

Id dx_op_report_hit(Translator *t, DxCall *call)
{
    ir_require(t->m, CapabilityRayTracingKHR);
    dx_copy_to_payload(t, StorageClassHitAttributeKHR, call->operands[2]);
    return dx_emit(t, OpReportIntersectionKHR, t->boolean, call->args[0], call->args[1]);
}

Id dx_op_end_hit(Translator *t, DxCall *call)
{
    ir_require(t->m, CapabilityRayTracingKHR);
    dx_terminate(t, (Op)call->detail, NULL, 0);
    return 0;
}

static Id query_type(Translator *t)
{
    ir_require(t->m, CapabilityRayQueryKHR);
    return ir_intern(t->m, OpTypeRayQueryKHR, 0, NULL, 0);
}

/* The handle is the query's number in the module. */
Id dx_op_allocate_query(Translator *t, DxCall *call)
{
    ValueInfo *info = dx_info(t, call->value);
    if (call->args[1] & QUERY_ALLOWS_MICROMAPS)
        require_micromaps(t);
    if (!t->has_dynamic_queries)
        info->variable = ir_add_local(t->m, t->function, query_type(t));
    return dx_uint(t, info->query_index);
}

Id dx_query_object(Translator *t, const DxCall *call)
{
    if (!t->has_dynamic_queries)
        return dx_info(t, call->operands[0])->variable;
    Id type = ir_type_array(t->m, query_type(t), MAX(t->query_flags.count, 1));
    return build_access_chain(&t->b, dx_payload_variable(t, StorageClassPrivate, type), call->args,
                              1);
}

/* The flags of the query's type, which count together with those of the ray. */
static Id flags_of_query(Translator *t, Id handle)
{
    uint32_t count = t->query_flags.count, index;
    dx_check(t, count, "a ray query is used but never allocated");
    if (ir_const_index(t->m, handle, &index))
        return dx_uint(t, t->query_flags.data[MIN(index, count - 1)]);
    Id type = ir_type_array(t->m, t->u32, count);
    Id *table = dx_shared_variable(t, StorageClassPrivate, QUERY_FLAGS_KEY, type);
    if (!*table) {
        Id *flags = arena_array(t->arena, Id, count);
        for (uint32_t i = 0; i < count; i++)
            flags[i] = dx_uint(t, t->query_flags.data[i]);
        *table = ir_add_global(t->m, StorageClassPrivate, type,
                               ir_const_composite(t->m, type, flags, count));
    }
    return dx_load(t, *table, handle);
}

Id dx_op_start_query(Translator *t, DxCall *call)
{
    const Id *args = call->args;
    Id query = dx_query_object(t, call), scene = dx_load_descriptor(t, call->operands[1]);
    Id flags = build_binary(&t->b, OpBitwiseOr, flags_of_query(t, args[0]), args[2]);
    dx_require_for_ray_flags(t, flags);
    Id origin = build_vector(&t->b, args + 4, 3), direction = build_vector(&t->b, args + 8, 3);
    dx_emit(t, OpRayQueryInitializeKHR, 0, query, scene, flags, args[3], origin, args[7], direction,
            args[11]);
    return 0;
}

/* `intersection` is zero for what is asked of the query as a whole. */
static Id ask_query(Translator *t, const DxCall *call, Id intersection)
{
    const Id args[] = {dx_query_object(t, call), intersection};
    Id type = call->type;
    if (call->count > 1)
        type = ir_type_vector(t->m, t->f32,
                              call->detail == OpRayQueryGetIntersectionBarycentricsKHR ? 2 : 3);
    if (call->count > 2)
        type = ir_intern(t->m, OpTypeMatrix, 0, WORDS(type, 4));
    Id result = build(&t->b, call->detail, type, args, intersection ? 2 : 1);
    return dx_indexed_by_arguments(t, result, call->args + 1, call->count - 1);
}

Id dx_op_query(Translator *t, DxCall *call)
{
    Id result = ask_query(t, call, 0);
    bool is_opposite = call->detail == OpRayQueryGetIntersectionCandidateAABBOpaqueKHR;
    return is_opposite ? build_unary(&t->b, OpLogicalNot, result) : result;
}

Id dx_op_query_candidate(Translator *t, DxCall *call)
{
    return ask_query(t, call, dx_uint(t, RayQueryIntersectionRayQueryCandidateIntersectionKHR));
}

Id dx_op_query_committed(Translator *t, DxCall *call)
{
    return ask_query(t, call, dx_uint(t, RayQueryIntersectionRayQueryCommittedIntersectionKHR));
}

Id dx_op_commit_procedural(Translator *t, DxCall *call)
{
    dx_emit(t, OpRayQueryGenerateIntersectionKHR, 0, dx_query_object(t, call), call->args[1]);
    return 0;
}
