/* Vulkan's rules for built-in variables: their types, and the stages that may read or write them.
 */
#include "validate/rules/rules.h"

typedef enum Shape {
    PLAIN,
    ARRAY, /* of any length */
    ARRAY_OF_2,
    ARRAY_OF_3,
    ARRAY_OF_4,
    TRANSFORM,  /* a matrix of four columns */
    PER_VERTEX, /* plain, or in an array over vertices or primitives */
    PER_VERTEX_ARRAY
} Shape;

typedef struct BuiltInRule {
    uint32_t built_in;
    Stages inputs, outputs;
    Pattern pattern; /* of the type, or of its elements or columns */
    Shape shape;
    uint16_t stage_vuid, storage_vuid, type_vuid;
} BuiltInRule;

enum {
    UVEC2 = UINT_VECTOR | WIDTH_32 | LANES_2,
    UVEC3 = UINT_VECTOR | WIDTH_32 | LANES_3,

    TAKE_VERTICES = STAGES_TESSELLATION | STAGE_GEOMETRY,
    MAKE_VERTICES = TAKE_VERTICES | STAGE_VERTEX | STAGES_MESH,
    LAST_BEFORE_RASTER = MAKE_VERTICES & ~STAGE_CONTROL,
    TRAVERSAL = STAGES_HIT | STAGE_MISS,
    SURFACE = STAGE_ANY_HIT | STAGE_CLOSEST_HIT
};

/* Most built-ins have three consecutive VUIDs: for the stage, the storage class and the type. */
/* clang-format off */
#define INPUT(name, stages, pattern, shape, vuid) \
    {BuiltIn##name, stages, 0, pattern, shape, vuid, (vuid) + 1, (vuid) + 2}
#define OUTPUT(name, stages, pattern, shape, vuid) \
    {BuiltIn##name, 0, stages, pattern, shape, vuid, (vuid) + 1, (vuid) + 2}
#define EVERYWHERE(name, pattern, vuid) \
    {BuiltIn##name, ALL_STAGES, 0, pattern, PLAIN, 0, vuid, (vuid) + 1}
/* clang-format on */

static const BuiltInRule built_in_rules[] = {
    {BuiltInPosition, TAKE_VERTICES, MAKE_VERTICES, VEC4, PER_VERTEX, 4318, 4319, 4321},
    {BuiltInPointSize, TAKE_VERTICES, MAKE_VERTICES, FLOAT32, PER_VERTEX, 4314, 4315, 4317},
    {BuiltInClipDistance, TAKE_VERTICES | STAGE_FRAGMENT, MAKE_VERTICES, FLOAT32, PER_VERTEX_ARRAY,
     4187, 4188, 4191},
    {BuiltInCullDistance, TAKE_VERTICES | STAGE_FRAGMENT, MAKE_VERTICES, FLOAT32, PER_VERTEX_ARRAY,
     4196, 4197, 4200},
    {BuiltInPrimitiveId, TAKE_VERTICES | STAGE_FRAGMENT | STAGES_HIT, STAGE_GEOMETRY | STAGES_MESH,
     INT32, PER_VERTEX, 4330, 4334, 4337},
    {BuiltInLayer, STAGE_FRAGMENT, LAST_BEFORE_RASTER, INT32, PER_VERTEX, 4272, 4274, 4276},
    {BuiltInViewportIndex, STAGE_FRAGMENT, LAST_BEFORE_RASTER, INT32, PER_VERTEX, 4404, 4406, 4408},
    {BuiltInTessLevelOuter, STAGE_EVALUATION, STAGE_CONTROL, FLOAT32, ARRAY_OF_4, 4390, 4391, 4393},
    {BuiltInTessLevelInner, STAGE_EVALUATION, STAGE_CONTROL, FLOAT32, ARRAY_OF_2, 4394, 4395, 4397},
    {BuiltInSampleMask, STAGE_FRAGMENT, STAGE_FRAGMENT, INT32, ARRAY, 4357, 4358, 4359},
    {BuiltInPrimitivePointIndicesEXT, 0, STAGE_MESH_EXT, INT32, ARRAY, 7041, 7043, 7044},
    {BuiltInPrimitiveLineIndicesEXT, 0, STAGE_MESH_EXT, IVEC2, ARRAY, 7047, 7049, 7050},
    {BuiltInPrimitiveTriangleIndicesEXT, 0, STAGE_MESH_EXT, IVEC3, ARRAY, 7053, 7055, 7056},
    OUTPUT(CullPrimitiveEXT, STAGE_MESH_EXT, BOOL, PER_VERTEX, 7034),
    OUTPUT(PrimitiveShadingRateKHR, STAGE_VERTEX | STAGE_GEOMETRY | STAGES_MESH, INT32, PER_VERTEX,
           4484),
    OUTPUT(FragDepth, STAGE_FRAGMENT, FLOAT32, PLAIN, 4213),
    OUTPUT(FragStencilRefEXT, STAGE_FRAGMENT, INT, PLAIN, 4223),
    INPUT(VertexIndex, STAGE_VERTEX, INT32, PLAIN, 4398),
    INPUT(InstanceIndex, STAGE_VERTEX, INT32, PLAIN, 4263),
    INPUT(BaseVertex, STAGE_VERTEX, INT32, PLAIN, 4184),
    INPUT(BaseInstance, STAGE_VERTEX, INT32, PLAIN, 4181),
    INPUT(DrawIndex, STAGE_VERTEX | STAGES_MESH | STAGES_TASK, INT32, PLAIN, 4207),
    INPUT(ViewIndex, ALL_STAGES & ~STAGE_COMPUTE, INT32, PLAIN, 4401),
    INPUT(InvocationId, STAGE_CONTROL | STAGE_GEOMETRY, INT32, PLAIN, 4257),
    INPUT(TessCoord, STAGE_EVALUATION, VEC3, PLAIN, 4387),
    INPUT(PatchVertices, STAGES_TESSELLATION, INT32, PLAIN, 4308),
    INPUT(FragCoord, STAGE_FRAGMENT, VEC4, PLAIN, 4210),
    INPUT(PointCoord, STAGE_FRAGMENT, VEC2, PLAIN, 4311),
    INPUT(FrontFacing, STAGE_FRAGMENT, BOOL, PLAIN, 4229),
    INPUT(SampleId, STAGE_FRAGMENT, INT32, PLAIN, 4354),
    INPUT(SamplePosition, STAGE_FRAGMENT, VEC2, PLAIN, 4360),
    INPUT(HelperInvocation, STAGE_FRAGMENT, BOOL, PLAIN, 4239),
    INPUT(FullyCoveredEXT, STAGE_FRAGMENT, BOOL, PLAIN, 4232),
    INPUT(ShadingRateKHR, STAGE_FRAGMENT, INT32, PLAIN, 4490),
    INPUT(FragSizeEXT, STAGE_FRAGMENT, IVEC2, PLAIN, 4220),
    INPUT(FragInvocationCountEXT, STAGE_FRAGMENT, INT32, PLAIN, 4217),
    INPUT(BaryCoordKHR, STAGE_FRAGMENT, VEC3, PLAIN, 4154),
    INPUT(BaryCoordNoPerspKHR, STAGE_FRAGMENT, VEC3, PLAIN, 4160),
    INPUT(NumWorkgroups, STAGES_WORKGROUP, IVEC3, PLAIN, 4296),
    INPUT(WorkgroupSize, STAGES_WORKGROUP, IVEC3, PLAIN, 4425),
    INPUT(WorkgroupId, STAGES_WORKGROUP, IVEC3, PLAIN, 4422),
    INPUT(LocalInvocationId, STAGES_WORKGROUP, IVEC3, PLAIN, 4281),
    INPUT(GlobalInvocationId, STAGES_WORKGROUP, IVEC3, PLAIN, 4236),
    INPUT(LocalInvocationIndex, STAGES_WORKGROUP, INT32, PLAIN, 4284),
    INPUT(NumSubgroups, STAGES_WORKGROUP, INT32, PLAIN, 4293),
    INPUT(SubgroupId, STAGES_WORKGROUP, INT32, PLAIN, 4367),
    INPUT(LaunchIdKHR, STAGES_RAY, IVEC3, PLAIN, 4266),
    INPUT(LaunchSizeKHR, STAGES_RAY, IVEC3, PLAIN, 4269),
    INPUT(WorldRayOriginKHR, TRAVERSAL, VEC3, PLAIN, 4431),
    INPUT(WorldRayDirectionKHR, TRAVERSAL, VEC3, PLAIN, 4428),
    INPUT(RayTminKHR, TRAVERSAL, FLOAT32, PLAIN, 4351),
    INPUT(RayTmaxKHR, TRAVERSAL, FLOAT32, PLAIN, 4348),
    INPUT(IncomingRayFlagsKHR, TRAVERSAL, INT32, PLAIN, 4248),
    INPUT(CullMaskKHR, TRAVERSAL, INT32, PLAIN, 6735),
    INPUT(ObjectRayOriginKHR, STAGES_HIT, VEC3, PLAIN, 4302),
    INPUT(ObjectRayDirectionKHR, STAGES_HIT, VEC3, PLAIN, 4299),
    INPUT(InstanceId, STAGES_HIT, INT32, PLAIN, 4254),
    INPUT(InstanceCustomIndexKHR, STAGES_HIT, INT32, PLAIN, 4251),
    INPUT(RayGeometryIndexKHR, STAGES_HIT, INT32, PLAIN, 4345),
    INPUT(ObjectToWorldKHR, STAGES_HIT, VEC3, TRANSFORM, 4305),
    INPUT(WorldToObjectKHR, STAGES_HIT, VEC3, TRANSFORM, 4434),
    INPUT(HitKindKHR, SURFACE, INT32, PLAIN, 4242),
    INPUT(HitTNV, SURFACE, FLOAT32, PLAIN, 4245),
    INPUT(HitTriangleVertexPositionsKHR, SURFACE, VEC3, ARRAY_OF_3, 8747),
    INPUT(TileOffsetQCOM, STAGE_FRAGMENT | STAGE_COMPUTE, UVEC2, PLAIN, 10626),
    INPUT(TileDimensionQCOM, STAGE_FRAGMENT | STAGE_COMPUTE, UVEC3, PLAIN, 10629),
    INPUT(TileApronSizeQCOM, STAGE_FRAGMENT | STAGE_COMPUTE, UVEC2, PLAIN, 10632),
    EVERYWHERE(DeviceIndex, INT32, 4205),
    EVERYWHERE(SubgroupSize, INT32, 4382),
    EVERYWHERE(SubgroupLocalInvocationId, INT32, 4380),
    EVERYWHERE(SubgroupEqMask, IVEC4, 4370),
    EVERYWHERE(SubgroupGeMask, IVEC4, 4372),
    EVERYWHERE(SubgroupGtMask, IVEC4, 4374),
    EVERYWHERE(SubgroupLeMask, IVEC4, 4376),
    EVERYWHERE(SubgroupLtMask, IVEC4, 4378)};

static const BuiltInRule *find_rule(uint32_t built_in)
{
    for (size_t i = 0; i < COUNT_OF(built_in_rules); i++)
        if (built_in_rules[i].built_in == built_in)
            return &built_in_rules[i];
    return NULL;
}

static Stages stages_in(const BuiltInRule *rule, uint32_t storage_class)
{
    return storage_class == StorageClassInput    ? rule->inputs
           : storage_class == StorageClassOutput ? rule->outputs
                                                 : 0;
}

static void reject_built_in(Validator *v, uint32_t built_in, uint32_t vuid, const char *problem)
{
    const char *name = grammar_enumerant_name(OPERAND_BUILT_IN, built_in);
    reject(v, "the built-in %s %s [VUID-%s-%s-%05u]", name, problem, name, name, vuid);
}

static bool has_shape(const Validator *v, Id type, const BuiltInRule *rule, bool on_member)
{
    Id element = !on_member && ir_op(v->m, type) == OpTypeArray ? ir_arg(v->m, type, 0) : 0;
    switch (rule->shape) {
    case PLAIN: return fits(v, type, rule->pattern);
    case PER_VERTEX: return fits(v, element ? element : type, rule->pattern);
    case PER_VERTEX_ARRAY:
        return is_array_of(v, type, rule->pattern, 0) || is_array_of(v, element, rule->pattern, 0);
    case TRANSFORM:
        return fits(v, type, FLOAT_MATRIX | LANES_4) &&
               fits(v, ir_arg(v->m, type, 0), rule->pattern);
    case ARRAY: return is_array_of(v, type, rule->pattern, 0);
    default: return is_array_of(v, type, rule->pattern, rule->shape - ARRAY_OF_2 + 2u);
    }
}

static void check_shape(Validator *v, Id type, const BuiltInRule *rule, bool on_member)
{
    if (!has_shape(v, type, rule, on_member))
        reject_built_in(v, rule->built_in, rule->type_vuid,
                        arena_printf(v->arena, "cannot have type %s", describe_type(v, type)));
}

/* spirv-val minds the type of these only where a shader uses them. */
static bool is_judged_by_use(uint32_t built_in)
{
    return built_in <= BuiltInCullDistance || built_in == BuiltInLayer ||
           built_in == BuiltInViewportIndex;
}

static void check_workgroup_size(Validator *v)
{
    uint64_t size;
    v->rules->workgroup_size = v->id;
    if (v->inst->op == OpConstantComposite)
        ir_foreach_id(v->inst, ref)
            require(v, !ir_const_bits(v->m, *ref, &size) || size, "the workgroup cannot be empty");
}

void check_built_in(Validator *v, uint32_t member, uint32_t built_in)
{
    bool on_member = member != IR_NO_MEMBER, variable = op_is_variable(v->inst->op);
    bool constant = has_trait(v, v->id, IS_CONSTANT);
    if (built_in == BuiltInWorkgroupSize && has_capability(v, CapabilityShader)) {
        if (require(v, constant, "the built-in WorkgroupSize must be a constant%s",
                    v->rules->vulkan ? " [VUID-WorkgroupSize-WorkgroupSize-04426]" : ""))
            check_workgroup_size(v);
    } else if (!require(v,
                        on_member || variable ||
                            (constant && built_in == BuiltInWorkgroupSize && !is_strict(v)),
                        "BuiltIn must decorate a variable or a struct member")) {
        return;
    }
    vulkan_require(v, built_in != BuiltInVertexId,
                   "Vulkan does not have the built-in VertexId" VUID("BuiltIn-04668"));
    bool heap = built_in == BuiltInSamplerHeapEXT || built_in == BuiltInResourceHeapEXT;
    bool of_subgroups = built_in == BuiltInSubgroupId || built_in == BuiltInSubgroupSize ||
                        built_in == BuiltInNumSubgroups ||
                        built_in == BuiltInSubgroupLocalInvocationId;
    vulkan_require(v, !on_member || !(heap || of_subgroups), "this built-in cannot be a member");
    if (v->rules->vulkan && heap && variable && v->inst->args[0] != StorageClassUniformConstant)
        reject_built_in(v, built_in, built_in == BuiltInSamplerHeapEXT ? 11239 : 11241,
                        "must be in UniformConstant");
    const BuiltInRule *rule = v->rules->vulkan ? find_rule(built_in) : NULL;
    Id type = on_member  ? v->inst->args[member]
              : variable ? variable_data_type(v->m, v->id)
                         : v->inst->type;
    if (rule && variable && !stages_in(rule, v->inst->args[0]))
        reject_built_in(v, built_in, rule->storage_vuid,
                        arena_printf(v->arena, "cannot be in %s", storage_name(v->inst->args[0])));
    bool tess_level = built_in == BuiltInTessLevelOuter || built_in == BuiltInTessLevelInner;
    if (rule && tess_level && variable)
        require(v, ir_has_decoration(v->m, v->id, DecorationPatch),
                "tessellation levels must be decorated Patch" VUID("TessLevelInner-10880"));
    if (rule && type && is_judged_by_use(built_in))
        advise(v, has_shape(v, type, rule, on_member),
               "no shader can use the built-in %s with this type",
               grammar_enumerant_name(OPERAND_BUILT_IN, built_in));
    else if (rule && type)
        check_shape(v, type, rule, on_member);
}

/* Zero for a built-in that a mesh shader does not write for each primitive. */
static uint32_t per_primitive_vuid(uint32_t built_in)
{
    switch (built_in) {
    case BuiltInCullPrimitiveEXT: return 7038;
    case BuiltInLayer: return 7039;
    case BuiltInPrimitiveId: return 7040;
    case BuiltInPrimitiveShadingRateKHR: return 7059;
    case BuiltInViewportIndex: return 7060;
    default: return 0;
    }
}

static void check_companions(Validator *v, const Entry *entry, const BuiltInRule *rule, Id holder,
                             uint32_t member)
{
    uint32_t built_in = rule->built_in;
    if (built_in == BuiltInFragDepth && !find_mode(v, entry, ExecutionModeDepthReplacing))
        reject_built_in(v, built_in, 4216, "needs the execution mode DepthReplacing");

    uint32_t topology = built_in == BuiltInPrimitivePointIndicesEXT  ? ExecutionModeOutputPoints
                        : built_in == BuiltInPrimitiveLineIndicesEXT ? ExecutionModeOutputLinesEXT
                        : built_in == BuiltInPrimitiveTriangleIndicesEXT
                            ? ExecutionModeOutputTrianglesEXT
                            : 0;
    if (topology && !find_mode(v, entry, topology))
        reject_built_in(v, built_in, rule->stage_vuid + 1u, "does not suit the output topology");
    const Inst *primitives =
        topology ? find_mode(v, entry, ExecutionModeOutputPrimitivesEXT) : NULL;
    uint32_t length = ir_element_count(v->m, variable_data_type(v->m, v->id));
    if (primitives && length && length != primitives->args[2])
        reject_built_in(v, built_in, rule->stage_vuid + 5u,
                        "must be as long as OutputPrimitivesEXT");

    uint32_t vuid = per_primitive_vuid(built_in);
    if (vuid && entry->stage == STAGE_MESH_EXT &&
        !ir_has_decoration(v->m, v->id, DecorationPerPrimitiveEXT) &&
        !ir_find_decoration(v->m, holder, member, DecorationPerPrimitiveEXT))
        reject_built_in(v, built_in, vuid, "must be decorated PerPrimitiveEXT");

    const Inst *most = vuid && entry->stage == STAGE_MESH_EXT
                           ? find_mode(v, entry, ExecutionModeOutputPrimitivesEXT)
                           : NULL;
    require(v, !most || !length || length == as_mode(most)->values[0],
            "an array with the built-in %s must be as long as OutputPrimitivesEXT",
            grammar_enumerant_name(OPERAND_BUILT_IN, built_in));

    if (built_in == BuiltInPrimitiveId && entry->stage == STAGE_FRAGMENT)
        require(v,
                has_capability(v, CapabilityGeometry) ||
                    has_capability(v, CapabilityTessellation) ||
                    has_capability(v, CapabilityMeshShadingEXT) ||
                    has_capability(v, CapabilityMeshShadingNV),
                "PrimitiveId in a fragment shader needs the capability Geometry, Tessellation or "
                "MeshShadingEXT [VUID-PrimitiveId-Fragment-04333]");

    bool layered = built_in == BuiltInLayer || built_in == BuiltInViewportIndex;
    if (layered && entry->stage & (STAGE_VERTEX | STAGE_EVALUATION) &&
        !has_capability(v, CapabilityShaderViewportIndexLayerEXT) &&
        !has_capability(v, built_in == BuiltInLayer ? CapabilityShaderLayer
                                                    : CapabilityShaderViewportIndex))
        reject_built_in(v, built_in, rule->stage_vuid + 1u,
                        "needs the capability ShaderViewportIndexLayerEXT in this stage");
}

static void check_use(Validator *v, const Entry *entry, Id holder, const DecorationView *view)
{
    uint32_t built_in = view->values[0];
    const BuiltInRule *rule = find_rule(built_in);
    if (!rule)
        return;
    bool on_member = view->member != IR_NO_MEMBER;
    Id type = on_member ? ir_arg(v->m, holder, view->member) : variable_data_type(v->m, holder);
    if (type && is_judged_by_use(built_in))
        check_shape(v, type, rule, on_member);
    uint32_t storage_class = v->inst->args[0];
    const char *model = grammar_enumerant_name(OPERAND_EXECUTION_MODEL, entry->view.model);
    if (!(entry->stage & (rule->inputs | rule->outputs)))
        reject_built_in(v, built_in, rule->stage_vuid,
                        arena_printf(v->arena, "cannot be used in a %s shader", model));
    else if (!(entry->stage & stages_in(rule, storage_class)))
        reject_built_in(v, built_in, rule->storage_vuid,
                        arena_printf(v->arena, "cannot be in %s in a %s shader",
                                     storage_name(storage_class), model));
    else
        check_companions(v, entry, rule, holder, view->member);
}

void check_built_in_use(Validator *v, const Entry *entry, Id variable)
{
    Id type = innermost_element(v->m, variable_data_type(v->m, variable));
    Id holder = contains(v, type, HAS_BUILT_IN) ? type : variable;
    if (holder == variable && !is_decorated(v, variable, DECORATION(BuiltIn)))
        return;
    DecorationView view;
    ir_foreach_annotation(v->m, holder, id)
        if (ir_view_decoration(v->m, id, &view) && view.kind == DecorationBuiltIn)
            check_use(v, entry, holder, &view);
}
