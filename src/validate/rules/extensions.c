/* Ray tracing, ray queries, mesh shading and the smaller extensions. */
#include "validate/rules/rules.h"

enum {
    VEC2 = FLOAT_VECTOR | WIDTH_32 | LANES_2,
    VEC3 = FLOAT_VECTOR | WIDTH_32 | LANES_3
};

static void expect_scene(Validator *v, uint32_t index)
{
    require(v, ir_op(v->m, arg_type(v, index)) == OpTypeAccelerationStructureKHR,
            "operand %u must be an acceleration structure", index + 1);
}

static void expect_variable_in(Validator *v, uint32_t index, uint32_t outgoing, uint32_t incoming)
{
    uint32_t storage_class = arg_storage(v, index);
    require(v,
            v->rules->before_legalization ||
                (op_is_variable(ir_op(v->m, v->inst->args[index])) &&
                 (storage_class == outgoing || storage_class == incoming)),
            "operand %u must be a variable in %s%s%s", index + 1, storage_name(outgoing),
            outgoing == incoming ? "" : " or ", outgoing == incoming ? "" : storage_name(incoming));
}

static void expect_ray_query(Validator *v)
{
    require(v, ir_op(v->m, ir_pointee_type(v->m, arg_type(v, 0))) == OpTypeRayQueryKHR,
            "the first operand must point to a ray query");
}

/* Zero for what is no getter of a ray query. */
static Pattern ray_query_result(uint32_t op)
{
    switch (op) {
    case OpRayQueryProceedKHR:
    case OpRayQueryGetIntersectionFrontFaceKHR:
    case OpRayQueryGetIntersectionCandidateAABBOpaqueKHR: return BOOL;
    case OpRayQueryGetIntersectionTKHR:
    case OpRayQueryGetRayTMinKHR: return FLOAT32;
    case OpRayQueryGetIntersectionTypeKHR:
    case OpRayQueryGetRayFlagsKHR:
    case OpRayQueryGetIntersectionInstanceCustomIndexKHR:
    case OpRayQueryGetIntersectionInstanceIdKHR:
    case OpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR:
    case OpRayQueryGetIntersectionGeometryIndexKHR:
    case OpRayQueryGetIntersectionPrimitiveIndexKHR: return INT32;
    case OpRayQueryGetIntersectionBarycentricsKHR: return VEC2;
    case OpRayQueryGetIntersectionObjectRayDirectionKHR:
    case OpRayQueryGetIntersectionObjectRayOriginKHR:
    case OpRayQueryGetWorldRayDirectionKHR:
    case OpRayQueryGetWorldRayOriginKHR: return VEC3;
    case OpRayQueryGetIntersectionObjectToWorldKHR:
    case OpRayQueryGetIntersectionWorldToObjectKHR: return FLOAT_MATRIX | WIDTH_32 | LANES_4;
    case OpRayQueryGetIntersectionTriangleVertexPositionsKHR: return FORM_OTHER;
    default: return 0;
    }
}

static void check_ray_query(Validator *v)
{
    uint32_t op = v->inst->op;
    if (op == OpRayQueryInitializeKHR) {
        expect_scene(v, 1);
        expect_args(v, 2, WORDS(INT32, INT32, VEC3, FLOAT32, VEC3, FLOAT32));
    } else if (op == OpRayQueryGenerateIntersectionKHR) {
        expect_arg(v, 1, FLOAT32);
    } else if (ray_query_result(op)) {
        expect_shape(v, ray_query_result(op), POINTER, INT32 | CONSTANT);
    } else if (op != OpRayQueryTerminateKHR && op != OpRayQueryConfirmIntersectionKHR) {
        return;
    }
    expect_ray_query(v);
}

static void check_clock(Validator *v)
{
    uint32_t scope;
    require(v, fits(v, v->id, UINT | WIDTH_64) || fits(v, v->id, UINT_VECTOR | WIDTH_32 | LANES_2),
            "the result must be 64 unsigned bits, as a scalar or two halves");
    if (expect_arg(v, 0, INT32) && ir_const_index(v->m, v->inst->args[0], &scope))
        vulkan_require(v, scope == ScopeSubgroup || scope == ScopeDevice,
                       "the scope must be Subgroup or Device" VUID("OpReadClockKHR-04652"));
}

static void note_mesh_counts(Validator *v)
{
    if (!v->function)
        return;
    FunctionNote *note = function_note(v, v->function);
    uint32_t count;
    if (ir_const_index(v->m, v->inst->args[0], &count))
        note->mesh_vertices = MAX(note->mesh_vertices, count);
    if (ir_const_index(v->m, v->inst->args[1], &count))
        note->mesh_primitives = MAX(note->mesh_primitives, count);
}

void check_extension_rules(Validator *v)
{
    uint32_t op = v->inst->op;
    if (op == OpTraceRayKHR || op == OpExecuteCallableKHR || op == OpReportIntersectionKHR)
        forbid_entries(v, RECONVERGES_MAXIMALLY,
                       "this may repack invocations, which MaximallyReconvergesKHR forbids");
    switch (v->inst->op) {
    case OpTraceRayKHR:
        restrict_stages(v, STAGES_TRACING,
                        "only ray generation, closest hit and miss shaders trace rays");
        expect_scene(v, 0);
        expect_args(v, 1, WORDS(INT32, INT32, INT32, INT32, INT32, VEC3, FLOAT32, VEC3, FLOAT32));
        expect_variable_in(v, 10, StorageClassRayPayloadKHR, StorageClassIncomingRayPayloadKHR);
        break;
    case OpExecuteCallableKHR:
        restrict_stages(
            v, STAGES_TRACING | STAGE_CALLABLE,
            "only ray generation, closest hit, miss and callable shaders call callables");
        expect_arg(v, 0, UINT32);
        expect_variable_in(v, 1, StorageClassCallableDataKHR, StorageClassIncomingCallableDataKHR);
        break;
    case OpReportIntersectionKHR:
        restrict_stages(v, STAGE_INTERSECTION, "only intersection shaders report intersections");
        expect_shape(v, BOOL, FLOAT32, UINT32);
        break;
    case OpIgnoreIntersectionKHR:
    case OpTerminateRayKHR: restrict_stages(v, STAGE_ANY_HIT, "this is for any-hit shaders"); break;
    case OpConvertUToAccelerationStructureKHR:
        require(v, ir_op(v->m, v->inst->type) == OpTypeAccelerationStructureKHR,
                "the result must be an acceleration structure");
        expect_arg(v, 0, UINTS);
        break;
    case OpEmitMeshTasksEXT:
        restrict_stages(v, STAGE_TASK_EXT, "only task shaders emit mesh tasks");
        expect_shape(v, 0, UINT32, UINT32, UINT32);
        if (v->inst->count > 3)
            expect_variable_in(v, 3, StorageClassTaskPayloadWorkgroupEXT,
                               StorageClassTaskPayloadWorkgroupEXT);
        break;
    case OpSetMeshOutputsEXT:
        restrict_stages(v, STAGE_MESH_EXT, "only mesh shaders set mesh outputs");
        expect_shape(v, 0, UINT32, UINT32);
        note_mesh_counts(v);
        break;
    case OpBeginInvocationInterlockEXT:
    case OpEndInvocationInterlockEXT:
        forbid_entries(v, LACKS_INTERLOCK, "this needs a fragment shader with an interlock mode");
        break;
    case OpIsHelperInvocationEXT:
        restrict_stages(v, STAGE_FRAGMENT, "only fragment shaders have helper invocations");
        expect_result(v, BOOL);
        break;
    case OpReadClockKHR: check_clock(v); break;
    case OpCooperativeMatrixMulAddNV: check_matrix_product_sizes(v); break;
    default: check_ray_query(v);
    }
}
