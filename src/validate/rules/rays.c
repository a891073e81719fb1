/* Ray tracing, ray queries and hit objects. */
#include "validate/rules/forms.h"

enum {
    TRANSFORM = FLOAT_MATRIX | WIDTH_32 | LANES_4,
    INTERSECTION = INT32 | CONSTANT /* whether the candidate or the committed one is meant */
};

/* The origin, the least distance, the direction and the greatest distance. */
#define RAY VEC3, FLOAT32, VEC3, FLOAT32

/* The flags, the cull mask, and three numbers that choose shaders. */
#define TRACE SCENE, INT32, INT32, INT32, INT32, INT32, RAY

/* The instance, the primitive, the geometry and the kind. */
#define HIT SCENE, INT32, INT32, INT32, INT32

static void check_ray_flags(Validator *v, uint32_t index)
{
    uint32_t flags;
    if (is_strict(v) && ir_const_index(v->m, v->inst->args[index], &flags) &&
        flags & RayFlagsForceOpacityMicromap2StateEXTMask)
        need_capability(v, CapabilityRayTracingOpacityMicromapEXT, "ForceOpacityMicromap2State");
}

static void may_repack(Validator *v, Stages allowed, const char *message)
{
    forbid_entries(v, RECONVERGES_MAXIMALLY,
                   "this may repack invocations, which MaximallyReconvergesKHR forbids");
    restrict_stages(v, allowed, message);
}

static void check_trace(Validator *v)
{
    may_repack(v, STAGES_TRACING, "only ray generation, closest hit and miss shaders trace rays");
    check_ray_flags(v, 1);
}

static void check_callable(Validator *v)
{
    may_repack(v, STAGES_TRACING | STAGE_CALLABLE,
               "only ray generation, closest hit, miss and callable shaders call callables");
}

static void check_report(Validator *v)
{
    may_repack(v, STAGE_INTERSECTION, "only intersection shaders report intersections");
}

static void check_any_hit(Validator *v)
{
    restrict_stages(v, STAGE_ANY_HIT, "this is for any-hit shaders");
}

static void check_scene_address(Validator *v)
{
    require(v, is_64_bits(v, v->inst->args[0]),
            "the address must be 64 unsigned bits, as a scalar or two halves");
}

static void check_query_flags(Validator *v)
{
    check_ray_flags(v, 2);
}

static void check_transform(Validator *v)
{
    require(v, fits(v, ir_element_type(v->m, v->inst->type, 0), VEC3),
            "the result's columns must have 3 components");
}

static void check_reordering(Validator *v)
{
    restrict_stages(v, STAGE_RAY_GENERATION, "only ray generation shaders reorder invocations");
    /* The hint and its number of bits are the two optional operands. */
    require(v, v->inst->count != grammar_instruction(v->inst->op)->fewest_args + 1u,
            "a hint needs its number of bits");
}

/* clang-format off */
static const Form tracing_forms[] = {
    {{OpTraceRayKHR}, 0, {TRACE, PAYLOAD}, check_trace},
    {{OpExecuteCallableKHR}, 0, {UINT32, CALLABLE_DATA}, check_callable},
    {{OpReportIntersectionKHR}, BOOL, {FLOAT32, UINT32}, check_report},
    {{OpIgnoreIntersectionKHR, OpTerminateRayKHR}, 0, {0}, check_any_hit},
    {{OpConvertUToAccelerationStructureKHR}, SCENE, {UINTS}, check_scene_address},

    {{OpRayQueryInitializeKHR}, 0, {RAY_QUERY, SCENE, INT32, INT32, RAY}, check_query_flags},
    {{OpRayQueryTerminateKHR, OpRayQueryConfirmIntersectionKHR,
      OpRayQueryGenerateIntersectionKHR}, 0, {RAY_QUERY, FLOAT32}, NULL},
    {{OpRayQueryProceedKHR, OpRayQueryGetIntersectionFrontFaceKHR,
      OpRayQueryGetIntersectionCandidateAABBOpaqueKHR, OpRayQueryIsSphereHitNV,
      OpRayQueryIsLSSHitNV}, BOOL, {RAY_QUERY, INTERSECTION}, NULL},
    {{OpRayQueryGetIntersectionTKHR, OpRayQueryGetRayTMinKHR,
      OpRayQueryGetIntersectionSphereRadiusNV, OpRayQueryGetIntersectionLSSHitValueNV},
     FLOAT32, {RAY_QUERY, INTERSECTION}, NULL},
    {{OpRayQueryGetIntersectionTypeKHR, OpRayQueryGetRayFlagsKHR,
      OpRayQueryGetIntersectionInstanceCustomIndexKHR, OpRayQueryGetIntersectionInstanceIdKHR},
     INT32, {RAY_QUERY, INTERSECTION}, NULL},
    {{OpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR,
      OpRayQueryGetIntersectionGeometryIndexKHR, OpRayQueryGetIntersectionPrimitiveIndexKHR,
      OpRayQueryGetIntersectionClusterIdNV}, INT32, {RAY_QUERY, INTERSECTION}, NULL},
    {{OpRayQueryGetIntersectionBarycentricsKHR}, VEC2, {RAY_QUERY, INTERSECTION}, NULL},
    {{OpRayQueryGetIntersectionObjectRayDirectionKHR, OpRayQueryGetIntersectionObjectRayOriginKHR,
      OpRayQueryGetWorldRayDirectionKHR, OpRayQueryGetWorldRayOriginKHR,
      OpRayQueryGetIntersectionSpherePositionNV}, VEC3, {RAY_QUERY, INTERSECTION}, NULL},
    {{OpRayQueryGetIntersectionObjectToWorldKHR, OpRayQueryGetIntersectionWorldToObjectKHR},
     TRANSFORM, {RAY_QUERY, INTERSECTION}, check_transform},
    {{OpRayQueryGetIntersectionTriangleVertexPositionsKHR},
     THREE_POINTS, {RAY_QUERY, INTERSECTION}, NULL},
    {{OpRayQueryGetIntersectionLSSPositionsNV}, TWO_POINTS, {RAY_QUERY, INTERSECTION}, NULL},
    {{OpRayQueryGetIntersectionLSSRadiiNV}, TWO_FLOATS, {RAY_QUERY, INTERSECTION}, NULL}};

/* An instruction that has both an NV and an EXT opcode. */
#define BOTH(name) OpHitObject##name##NV, OpHitObject##name##EXT

static const Form hit_object_forms[] = {
    {{BOTH(TraceRay)}, 0, {HIT_OBJECT, TRACE, PAYLOAD}, NULL},
    {{BOTH(TraceRayMotion)}, 0, {HIT_OBJECT, TRACE, FLOAT32, PAYLOAD}, NULL},
    {{BOTH(ExecuteShader), BOTH(RecordEmpty)}, 0, {HIT_OBJECT, PAYLOAD}, NULL},
    {{BOTH(GetAttributes)}, 0, {HIT_OBJECT, HIT_ATTRIBUTES}, NULL},
    {{OpHitObjectRecordHitNV}, 0, {HIT_OBJECT, HIT, INT32, INT32, RAY, HIT_ATTRIBUTES}, NULL},
    {{OpHitObjectRecordHitWithIndexNV}, 0, {HIT_OBJECT, HIT, INT32, RAY, HIT_ATTRIBUTES}, NULL},
    {{OpHitObjectRecordMissNV}, 0, {HIT_OBJECT, INT32, RAY}, NULL},
    {{OpHitObjectRecordMissEXT, OpHitObjectRecordMissMotionEXT},
     0, {HIT_OBJECT, INT32, INT32, RAY, FLOAT32}, NULL},
    {{OpHitObjectRecordFromQueryEXT},
     0, {HIT_OBJECT, RAY_QUERY, INT32, HIT_ATTRIBUTES, UINT32}, NULL},
    {{OpHitObjectSetShaderBindingTableRecordIndexEXT}, 0, {HIT_OBJECT, INT32}, NULL},

    {{OpReorderThreadWithHintNV, OpReorderThreadWithHintEXT}, 0, {INT32, INT32}, check_reordering},
    {{OpReorderThreadWithHitObjectNV, OpReorderThreadWithHitObjectEXT},
     0, {HIT_OBJECT, INT32, INT32}, check_reordering},
    {{OpHitObjectReorderExecuteShaderEXT},
     0, {HIT_OBJECT, PAYLOAD, INT32, INT32}, check_reordering},
    {{OpHitObjectTraceReorderExecuteEXT},
     0, {HIT_OBJECT, TRACE, PAYLOAD, INT32, INT32}, check_reordering},
    {{OpHitObjectTraceMotionReorderExecuteEXT},
     0, {HIT_OBJECT, TRACE, FLOAT32, PAYLOAD, INT32, INT32}, check_reordering},

    {{BOTH(IsEmpty), BOTH(IsHit), BOTH(IsMiss)}, BOOL, {HIT_OBJECT}, NULL},
    {{OpHitObjectIsSphereHitNV, OpHitObjectIsLSSHitNV}, BOOL, {HIT_OBJECT}, NULL},
    {{BOTH(GetHitKind), BOTH(GetPrimitiveIndex), BOTH(GetGeometryIndex)},
     INT32, {HIT_OBJECT}, NULL},
    {{BOTH(GetInstanceId), BOTH(GetInstanceCustomIndex), BOTH(GetShaderBindingTableRecordIndex)},
     INT32, {HIT_OBJECT}, NULL},
    {{OpHitObjectGetRayFlagsEXT, OpHitObjectGetClusterIdNV}, INT32, {HIT_OBJECT}, NULL},
    {{BOTH(GetRayTMin), BOTH(GetRayTMax), BOTH(GetCurrentTime)}, FLOAT32, {HIT_OBJECT}, NULL},
    {{OpHitObjectGetSphereRadiusNV}, FLOAT32, {HIT_OBJECT}, NULL},
    {{BOTH(GetWorldRayOrigin), BOTH(GetWorldRayDirection)}, VEC3, {HIT_OBJECT}, NULL},
    {{BOTH(GetObjectRayOrigin), BOTH(GetObjectRayDirection), OpHitObjectGetSpherePositionNV},
     VEC3, {HIT_OBJECT}, NULL},
    {{BOTH(GetObjectToWorld), BOTH(GetWorldToObject)}, TRANSFORM, {HIT_OBJECT}, check_transform},
    {{BOTH(GetShaderRecordBufferHandle)}, IVEC2, {HIT_OBJECT}, NULL},
    {{OpHitObjectGetIntersectionTriangleVertexPositionsEXT}, THREE_POINTS, {HIT_OBJECT}, NULL},
    {{OpHitObjectGetLSSPositionsNV}, TWO_POINTS, {HIT_OBJECT}, NULL},
    {{OpHitObjectGetLSSRadiiNV}, TWO_FLOATS, {HIT_OBJECT}, NULL}};
/* clang-format on */

bool check_ray_rules(Validator *v)
{
    if (APPLY_FORM(v, tracing_forms))
        return true;
    if (!APPLY_FORM(v, hit_object_forms))
        return false;
    restrict_stages(v, STAGES_TRACING,
                    "only ray generation, closest hit and miss shaders have hit objects");
    return true;
}
