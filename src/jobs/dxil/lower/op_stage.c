/* Built-in values, barriers, and what only one stage does. */
#include "jobs/dxil/lower/operations.h"
#include "jobs/dxil/lower/signature.h"

typedef enum BuiltInKind {
    IS_UINT,
    IS_FLOAT,
    IS_BOOL,
    IS_MATRIX
} BuiltInKind;

typedef struct BuiltInInfo {
    BuiltIn built_in;
    BuiltInKind kind;
    uint32_t lanes;
    Capability capability;
} BuiltInInfo;

/* Any other is one unsigned integer that needs no capability. */
static const BuiltInInfo built_ins[] = {
    {BuiltInPosition, IS_FLOAT, 4, CapabilityShader},
    {BuiltInFragCoord, IS_FLOAT, 4, CapabilityShader},
    {BuiltInGlobalInvocationId, IS_UINT, 3, CapabilityShader},
    {BuiltInLocalInvocationId, IS_UINT, 3, CapabilityShader},
    {BuiltInWorkgroupId, IS_UINT, 3, CapabilityShader},
    {BuiltInFragDepth, IS_FLOAT, 1, CapabilityShader},
    {BuiltInFrontFacing, IS_BOOL, 1, CapabilityShader},
    {BuiltInClipDistance, IS_FLOAT, 1, CapabilityClipDistance},
    {BuiltInCullDistance, IS_FLOAT, 1, CapabilityCullDistance},
    {BuiltInTessCoord, IS_FLOAT, 3, CapabilityTessellation},
    {BuiltInTessLevelOuter, IS_FLOAT, 1, CapabilityTessellation},
    {BuiltInTessLevelInner, IS_FLOAT, 1, CapabilityTessellation},
    {BuiltInSampleId, IS_UINT, 1, CapabilitySampleRateShading},
    {BuiltInViewportIndex, IS_UINT, 1, CapabilityMultiViewport},
    {BuiltInViewIndex, IS_UINT, 1, CapabilityMultiView},
    {BuiltInBaseVertex, IS_UINT, 1, CapabilityDrawParameters},
    {BuiltInBaseInstance, IS_UINT, 1, CapabilityDrawParameters},
    {BuiltInSubgroupSize, IS_UINT, 1, CapabilityGroupNonUniform},
    {BuiltInSubgroupLocalInvocationId, IS_UINT, 1, CapabilityGroupNonUniform},
    {BuiltInFragStencilRefEXT, IS_UINT, 1, CapabilityStencilExportEXT},
    {BuiltInFullyCoveredEXT, IS_BOOL, 1, CapabilityFragmentFullyCoveredEXT},
    {BuiltInBaryCoordKHR, IS_FLOAT, 3, CapabilityFragmentBarycentricKHR},
    {BuiltInBaryCoordNoPerspKHR, IS_FLOAT, 3, CapabilityFragmentBarycentricKHR},
    {BuiltInShadingRateKHR, IS_UINT, 1, CapabilityFragmentShadingRateKHR},
    {BuiltInPrimitiveShadingRateKHR, IS_UINT, 1, CapabilityFragmentShadingRateKHR},
    {BuiltInCullPrimitiveEXT, IS_BOOL, 1, CapabilityMeshShadingEXT},
    {BuiltInPrimitiveLineIndicesEXT, IS_UINT, 2, CapabilityMeshShadingEXT},
    {BuiltInPrimitiveTriangleIndicesEXT, IS_UINT, 3, CapabilityMeshShadingEXT},
    {BuiltInLaunchIdKHR, IS_UINT, 3, CapabilityRayTracingKHR},
    {BuiltInLaunchSizeKHR, IS_UINT, 3, CapabilityRayTracingKHR},
    {BuiltInWorldRayOriginKHR, IS_FLOAT, 3, CapabilityRayTracingKHR},
    {BuiltInWorldRayDirectionKHR, IS_FLOAT, 3, CapabilityRayTracingKHR},
    {BuiltInObjectRayOriginKHR, IS_FLOAT, 3, CapabilityRayTracingKHR},
    {BuiltInObjectRayDirectionKHR, IS_FLOAT, 3, CapabilityRayTracingKHR},
    {BuiltInObjectToWorldKHR, IS_MATRIX, 3, CapabilityRayTracingKHR},
    {BuiltInWorldToObjectKHR, IS_MATRIX, 3, CapabilityRayTracingKHR},
    {BuiltInRayTminKHR, IS_FLOAT, 1, CapabilityRayTracingKHR},
    {BuiltInRayTmaxKHR, IS_FLOAT, 1, CapabilityRayTracingKHR},
    {BuiltInInstanceCustomIndexKHR, IS_UINT, 1, CapabilityRayTracingKHR},
    {BuiltInInstanceId, IS_UINT, 1, CapabilityRayTracingKHR},
    {BuiltInHitKindKHR, IS_UINT, 1, CapabilityRayTracingKHR},
    {BuiltInIncomingRayFlagsKHR, IS_UINT, 1, CapabilityRayTracingKHR},
    {BuiltInRayGeometryIndexKHR, IS_UINT, 1, CapabilityRayTracingKHR}};

static void require_for_stage(Translator *t, BuiltIn built_in)
{
    bool is_layer = built_in == BuiltInLayer;
    if ((is_layer || built_in == BuiltInViewportIndex) &&
        (t->stage == DXIL_VERTEX || t->stage == DXIL_DOMAIN))
        ir_require(t->m, t->m->version < VERSION(1, 5) ? CapabilityShaderViewportIndexLayerEXT
                         : is_layer                    ? CapabilityShaderLayer
                                                       : CapabilityShaderViewportIndex);
    else if ((is_layer || built_in == BuiltInPrimitiveId) && t->stage == DXIL_PIXEL)
        ir_require(t->m, CapabilityGeometry);
    else if (built_in == BuiltInPrimitiveId && t->stage == DXIL_LIBRARY)
        ir_require(t->m, CapabilityRayTracingKHR);
}

Id dx_built_in_type(Translator *t, BuiltIn built_in)
{
    require_for_stage(t, built_in);
    for (const BuiltInInfo *info = built_ins; info != built_ins + COUNT_OF(built_ins); info++) {
        if (info->built_in != built_in)
            continue;
        ir_require(t->m, info->capability);
        Id scalar = info->kind == IS_UINT ? t->u32 : info->kind == IS_BOOL ? t->boolean : t->f32;
        Id type = ir_type_vector(t->m, scalar, info->lanes);
        return info->kind == IS_MATRIX ? ir_intern(t->m, OpTypeMatrix, 0, WORDS(type, 4)) : type;
    }
    return t->u32;
}

Id dx_built_in_variable(Translator *t, BuiltIn built_in)
{
    Id type = dx_built_in_type(t, built_in);
    if (built_in == BuiltInSampleMask)
        type = ir_type_array(t->m, type, 1);
    /* A pixel shader's integers must be Flat and no others may be, so it has its own. */
    Id *variable =
        dx_shared_variable(t, StorageClassInput, built_in * 2u + (t->stage == DXIL_PIXEL), type);
    if (!*variable) {
        *variable = ir_add_global(t->m, StorageClassInput, type, 0);
        ir_decorate_with(t->m, *variable, DecorationBuiltIn, built_in);
    }
    return *variable;
}

Id dx_indexed_by_arguments(Translator *t, Id value, const Id *indices, uint32_t count)
{
    while (count--)
        value = dx_element(t, value, indices[count]);
    return value;
}

Id dx_op_built_in(Translator *t, DxCall *call)
{
    Id value = build_load(&t->b, dx_built_in_variable(t, (BuiltIn)call->detail));
    return build_convert(&t->b, call->type,
                         dx_indexed_by_arguments(t, value, call->args, call->count), false);
}

Id dx_op_is_helper(Translator *t, DxCall *call)
{
    (void)call;
    if (t->stage != DXIL_PIXEL && t->stage != DXIL_LIBRARY)
        return ir_const_bool(t->m, false);
    ir_require(t->m, CapabilityDemoteToHelperInvocation);
    ir_add_extension(t->m, "SPV_EXT_demote_to_helper_invocation");
    return build(&t->b, OpIsHelperInvocationEXT, t->boolean, NULL, 0);
}

/* Direct3D gives a helper lane no coverage, which is how DXC finds one before shader model 6.6.
 * A lane that discards keeps its own, so this asks before any code has run. */
Id dx_op_coverage(Translator *t, DxCall *call)
{
    if (t->interface && t->interface->shades_each_sample &&
        dx_info(t, call->value)->has_bits_read && !dx_follows_dxc(t))
        dx_unsupported(t, "SV_Coverage is not supported in a shader that runs for each sample: "
                          "Vulkan gives the sample's bit alone, which --dxc-defaults accepts");
    Id mask = dx_load(t, dx_built_in_variable(t, BuiltInSampleMask), dx_uint(t, 0));
    if (!dx_guards(t))
        return mask;
    Builder here = t->b;
    t->b = builder_before(t->m, ir_terminator(t->m, ir_entry_block(t->m, t->function)));
    Id began_as_helper = dx_op_is_helper(t, call);
    t->b = here;
    return build_select(&t->b, began_as_helper, dx_uint(t, 0), mask);
}

/* The lane goes on as a helper, so that its neighbours' derivatives stay right. */
Id dx_op_discard(Translator *t, DxCall *call)
{
    ir_require(t->m, CapabilityDemoteToHelperInvocation);
    Id end = ir_op(t->m, call->args[0]) == OpConstantTrue ? 0 : dx_begin_if(t, call->args[0]);
    build(&t->b, OpDemoteToHelperInvocation, 0, NULL, 0);
    if (end)
        dx_enter(t, end);
    return 0;
}

Id dx_op_read_clock(Translator *t, DxCall *call)
{
    ir_require(t->m, CapabilityShaderClockKHR);
    Id scope = dx_uint(t, ScopeSubgroup);
    dx_set_members(t, call, dx_emit(t, OpReadClockKHR, ir_type_vector(t->m, t->u32, 2), scope),
                   false);
    return 0;
}

typedef struct Barrier {
    bool waits, orders_resources, orders_groupshared, reaches_device;
} Barrier;

static Barrier describe_barrier(const DxCall *call)
{
    enum {
        MODE_SYNC = 1,
        MODE_DEVICE_UAV = 2,
        MODE_GROUP_UAV = 4,
        MODE_GROUPSHARED = 8
    };
    enum {
        MEMORY_UAV = 1,
        MEMORY_GROUPSHARED = 2
    };
    enum {
        SEMANTIC_SYNC = 1,
        SEMANTIC_GROUP = 2,
        SEMANTIC_DEVICE = 4,
        SEMANTIC_REORDER = 8 /* across a point where rays are regrouped, perhaps on other cores */
    };
    uint32_t mode = call->args[0], semantics = call->args[1];
    if (call->opcode == DxBarrier)
        return (Barrier){mode & MODE_SYNC, mode & (MODE_DEVICE_UAV | MODE_GROUP_UAV),
                         mode & MODE_GROUPSHARED, mode & MODE_DEVICE_UAV};
    uint32_t memory = call->opcode == DxBarrierByMemoryHandle ? MEMORY_UAV : call->args[0];
    if (!(semantics & (SEMANTIC_GROUP | SEMANTIC_DEVICE | SEMANTIC_REORDER)))
        memory = 0;
    return (Barrier){semantics & SEMANTIC_SYNC, memory & MEMORY_UAV, memory & MEMORY_GROUPSHARED,
                     semantics & (SEMANTIC_DEVICE | SEMANTIC_REORDER)};
}

Id dx_op_barrier(Translator *t, DxCall *call)
{
    Barrier barrier = describe_barrier(call);
    bool has_group = t->stage == DXIL_COMPUTE || t->stage == DXIL_MESH ||
                     t->stage == DXIL_AMPLIFICATION || t->stage == DXIL_LIBRARY;
    uint32_t semantics = 0;
    if (barrier.orders_resources)
        semantics |= MemorySemanticsUniformMemoryMask | MemorySemanticsImageMemoryMask;
    if (barrier.orders_groupshared && has_group)
        semantics |= MemorySemanticsWorkgroupMemoryMask;
    if (semantics)
        semantics |= MemorySemanticsAcquireReleaseMask;
    Scope scope = barrier.reaches_device || !has_group ? ScopeDevice : ScopeWorkgroup;
    if (barrier.waits && has_group) {
        build_barrier(&t->b, scope, semantics);
    } else if (semantics) {
        Id memory = dx_uint(t, scope);
        dx_emit(t, OpMemoryBarrier, 0, memory, dx_uint(t, semantics));
    }
    return 0;
}

static void emit_stream_operation(Translator *t, Op op, Op op_with_stream, uint32_t stream)
{
    if (dx_interface(t)->entry->stream_mask > 1)
        dx_emit(t, op_with_stream, 0, dx_uint(t, stream));
    else
        build(&t->b, op, 0, NULL, 0);
}

Id dx_op_stream(Translator *t, DxCall *call)
{
    dx_flush_outputs(t);
    if (call->opcode != DxCutStream)
        emit_stream_operation(t, OpEmitVertex, OpEmitStreamVertex, call->args[0]);
    if (call->opcode != DxEmitStream)
        emit_stream_operation(t, OpEndPrimitive, OpEndStreamPrimitive, call->args[0]);
    return 0;
}

Id dx_op_emit_indices(Translator *t, DxCall *call)
{
    Id indices = dx_interface(t)->primitive_indices;
    dx_check(t, indices, "indices are emitted outside a mesh shader");
    Id pointer = build_access_chain(&t->b, indices, call->args, 1);
    uint32_t corners = ir_lane_count(t->m, ir_pointee_of(t->m, pointer));
    build_store(&t->b, pointer, build_vector(&t->b, call->args + 1, corners));
    return 0;
}

static Id task_count_variable(Translator *t)
{
    if (!t->interface->task_counts)
        t->interface->task_counts =
            ir_add_local(t->m, t->function, ir_type_vector(t->m, t->u32, 3));
    return t->interface->task_counts;
}

/* OpEmitMeshTasksEXT ends the shader and DispatchMesh does not, so each return emits it.
 * DispatchMesh waits for the group, which may have written the payload together. */
Id dx_op_dispatch_mesh(Translator *t, DxCall *call)
{
    const LlvmValue *payload = call->operands[3];
    Interface *interface = dx_interface(t);
    build_workgroup_barrier(&t->b);
    if (dx_info(t, dx_root_of(t, payload))->is_task_payload) {
        interface->task_payload = dx_whole_variable(t, payload);
    } else {
        Id value = dx_load_memory(t, payload);
        interface->task_payload =
            dx_payload_variable(t, StorageClassTaskPayloadWorkgroupEXT, dx_type_of(t, value));
        build_store(&t->b, interface->task_payload, value);
    }
    Id counts = build_vector(&t->b, call->args, 3);
    build_store(&t->b, task_count_variable(t), counts);
    return 0;
}

void dx_return(Translator *t)
{
    if (!t->interface || !t->interface->task_payload) {
        build(&t->b, OpReturn, 0, NULL, 0);
        return;
    }
    Id counts = build_load(&t->b, task_count_variable(t)),
       args[4] = {[3] = t->interface->task_payload};
    for (uint32_t axis = 0; axis < 3; axis++)
        args[axis] = build_extract(&t->b, counts, axis);
    build(&t->b, OpEmitMeshTasksEXT, 0, args, 4);
}
