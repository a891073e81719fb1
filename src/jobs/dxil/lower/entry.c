/* Entry points: their functions, execution modes and lists of variables. */
#include "analysis/calls.h"
#include "analysis/globals.h"
#include "analysis/requirements.h"
#include "jobs/dxil/lower/library.h"
#include "jobs/dxil/lower/operations.h"
#include "jobs/dxil/lower/resources.h"
#include "jobs/dxil/lower/signature.h"
#include "jobs/dxil/mangling.h"

typedef struct StageInfo {
    ExecutionModel model;
    Capability capability;
} StageInfo;

static const StageInfo stages[] = {
    [DXIL_PIXEL] = {ExecutionModelFragment, CapabilityShader},
    [DXIL_VERTEX] = {ExecutionModelVertex, CapabilityShader},
    [DXIL_GEOMETRY] = {ExecutionModelGeometry, CapabilityGeometry},
    [DXIL_HULL] = {ExecutionModelTessellationControl, CapabilityTessellation},
    [DXIL_DOMAIN] = {ExecutionModelTessellationEvaluation, CapabilityTessellation},
    [DXIL_COMPUTE] = {ExecutionModelGLCompute, CapabilityShader},
    [DXIL_RAY_GENERATION] = {ExecutionModelRayGenerationKHR, CapabilityRayTracingKHR},
    [DXIL_INTERSECTION] = {ExecutionModelIntersectionKHR, CapabilityRayTracingKHR},
    [DXIL_ANY_HIT] = {ExecutionModelAnyHitKHR, CapabilityRayTracingKHR},
    [DXIL_CLOSEST_HIT] = {ExecutionModelClosestHitKHR, CapabilityRayTracingKHR},
    [DXIL_MISS] = {ExecutionModelMissKHR, CapabilityRayTracingKHR},
    [DXIL_CALLABLE] = {ExecutionModelCallableKHR, CapabilityRayTracingKHR},
    [DXIL_MESH] = {ExecutionModelMeshEXT, CapabilityMeshShadingEXT},
    [DXIL_AMPLIFICATION] = {ExecutionModelTaskEXT, CapabilityMeshShadingEXT}};

static bool is_ray_stage(DxilStage stage)
{
    return stages[stage].capability == CapabilityRayTracingKHR;
}

/* `modes` is indexed by one of DXIL's enumerations. */
static void add_mode_from(Translator *t, Id function, uint32_t value, const uint32_t *modes,
                          uint32_t count)
{
    dx_check(t, value < count, "an entry point has a topology or domain that is not valid");
    if (modes[value])
        ir_add_mode(t->m, function, modes[value]);
}

static void add_pixel_modes(Translator *t, Id function, const DxilEntry *entry)
{
    ir_add_mode(t->m, function, ExecutionModeOriginUpperLeft);
    if (entry->has_early_tests)
        ir_add_mode(t->m, function, ExecutionModeEarlyFragmentTests);
    if (entry->function->attributes.waves_include_helpers) {
        /* Without these, Vulkan may leave helper lanes out. */
        ir_require(t->m, CapabilityQuadControlKHR);
        ir_add_extension(t->m, "SPV_KHR_maximal_reconvergence");
        ir_add_mode(t->m, function, ExecutionModeMaximallyReconvergesKHR);
        ir_add_mode(t->m, function, ExecutionModeRequireFullQuadsKHR);
    }
    const DxilSignature *outputs = &entry->signatures[DXIL_OUTPUTS];
    for (uint32_t i = 0; i < outputs->count; i++) {
        DxilSemantic semantic = outputs->elements[i].semantic;
        if (semantic >= SV_DEPTH && semantic <= SV_DEPTH_GREATER_EQUAL)
            ir_add_mode(t->m, function, ExecutionModeDepthReplacing);
        if (semantic == SV_DEPTH_LESS_EQUAL)
            ir_add_mode(t->m, function, ExecutionModeDepthLess);
        else if (semantic == SV_DEPTH_GREATER_EQUAL)
            ir_add_mode(t->m, function, ExecutionModeDepthGreater);
        else if (semantic == SV_STENCIL_REF)
            ir_add_mode(t->m, function, ExecutionModeStencilRefReplacingEXT);
    }
}

static void add_geometry_modes(Translator *t, Id function, const DxilEntry *entry)
{
    static const uint32_t by_vertices[] = {ExecutionModeInputPoints,
                                           ExecutionModeInputPoints,
                                           ExecutionModeInputLines,
                                           ExecutionModeTriangles,
                                           ExecutionModeInputLinesAdjacency,
                                           0,
                                           ExecutionModeInputTrianglesAdjacency};
    if (entry->input_vertices >= COUNT_OF(by_vertices) || !by_vertices[entry->input_vertices])
        dx_unsupported(t, "Vulkan has no geometry shaders that take patches of %u control points",
                       entry->input_vertices);
    if (entry->stream_mask > 1)
        ir_require(t->m, CapabilityGeometryStreams);
    ir_add_mode(t->m, function, by_vertices[entry->input_vertices]);
    add_mode_from(t, function, entry->output_topology,
                  WORDS(ExecutionModeOutputPoints, ExecutionModeOutputPoints, 0,
                        ExecutionModeOutputLineStrip, 0, ExecutionModeOutputTriangleStrip));
    ir_add_mode(t->m, function, ExecutionModeOutputVertices, MAX(entry->output_vertices, 1));
    ir_add_mode(t->m, function, ExecutionModeInvocations, MAX(entry->instances, 1));
}

static void add_tessellation_modes(Translator *t, Id function, const DxilEntry *entry)
{
    add_mode_from(t, function, entry->domain,
                  WORDS(0, ExecutionModeIsolines, ExecutionModeTriangles, ExecutionModeQuads));
    if (entry->stage != DXIL_HULL)
        return;
    /* Direct3D's tessellator takes pow2 for integer too: it is the shader that rounds. */
    add_mode_from(t, function, entry->partitioning,
                  WORDS(0, ExecutionModeSpacingEqual, ExecutionModeSpacingEqual,
                        ExecutionModeSpacingFractionalOdd, ExecutionModeSpacingFractionalEven));
    add_mode_from(t, function, entry->output_topology,
                  WORDS(0, ExecutionModePointMode, 0, ExecutionModeVertexOrderCw,
                        ExecutionModeVertexOrderCcw));
    ir_add_mode(t->m, function, ExecutionModeOutputVertices, MAX(entry->output_vertices, 1));
}

static void add_group_modes(Translator *t, Id function, const DxilEntry *entry)
{
    const uint32_t *size = entry->group_size;
    ir_add_mode(t->m, function, ExecutionModeLocalSize, size[0], size[1], size[2]);
    if (entry->least_wave_size)
        requirement_add(t->m, (spk_requirement){
                                  "subgroupSize", mangling_plain_name(t->arena, entry->name),
                                  (int32_t)entry->least_wave_size, (int32_t)entry->most_wave_size});
    if (entry->stage != DXIL_MESH)
        return;
    add_mode_from(t, function, entry->output_topology,
                  WORDS(ExecutionModeOutputTrianglesEXT, ExecutionModeOutputLinesEXT,
                        ExecutionModeOutputTrianglesEXT));
    ir_add_mode(t->m, function, ExecutionModeOutputVertices, MAX(entry->output_vertices, 1));
    ir_add_mode(t->m, function, ExecutionModeOutputPrimitivesEXT, MAX(entry->output_primitives, 1));
}

/* Of 16, 32 and 64, those at which NaNs and infinities must be kept. */
static uint32_t preserved_widths(const Translator *t)
{
    /* All that -Gis leaves in DXIL is that no arithmetic is fast. */
    bool keeps_precise = !t->has_fast_arithmetic || (dx_guards(t) && !dx_follows_dxc(t));
    return t->special_float_widths | (keeps_precise ? t->precise_float_widths : 0);
}

static void add_float_modes(Translator *t, Id function, const DxilEntry *entry)
{
    LlvmAttributes attributes = entry->function ? entry->function->attributes : (LlvmAttributes){0};
    if (attributes.preserves_denormals || attributes.flushes_denormals) {
        bool preserves = attributes.preserves_denormals;
        ir_require(t->m, preserves ? CapabilityDenormPreserve : CapabilityDenormFlushToZero);
        ir_add_mode(t->m, function,
                    preserves ? ExecutionModeDenormPreserve : ExecutionModeDenormFlushToZero, 32);
    }
    uint32_t widths = preserved_widths(t);
    for (uint32_t width = 16; width <= 64; width *= 2) {
        if (!(widths & width))
            continue;
        ir_require(t->m, CapabilitySignedZeroInfNanPreserve);
        ir_add_mode(t->m, function, ExecutionModeSignedZeroInfNanPreserve, width);
    }
}

static void add_modes(Translator *t, Id function, const DxilEntry *entry)
{
    switch (entry->stage) {
    case DXIL_PIXEL: add_pixel_modes(t, function, entry); break;
    case DXIL_GEOMETRY: add_geometry_modes(t, function, entry); break;
    case DXIL_HULL:
    case DXIL_DOMAIN: add_tessellation_modes(t, function, entry); break;
    case DXIL_COMPUTE:
    case DXIL_MESH:
    case DXIL_AMPLIFICATION: add_group_modes(t, function, entry); break;
    default: break;
    }
    add_float_modes(t, function, entry);
}

/* A ray tracing shader's parameters are its payload and the hit's attributes. */
static void declare_parameters(Translator *t, const LlvmFunction *source)
{
    const LlvmType *signature = source->signature;
    dx_check(t,
             signature->element->kind == LLVM_VOID &&
                 signature->count <= (is_ray_stage(t->stage) ? 2 : 0),
             "an entry point has the wrong parameters or a result");
    for (uint32_t i = 0; i < signature->count; i++) {
        const LlvmValue *parameter = source->parameters[i];
        dx_check(t, parameter->type->kind == LLVM_POINTER, "a payload is not passed by pointer");
        StorageClass storage = i                           ? StorageClassHitAttributeKHR
                               : t->stage == DXIL_CALLABLE ? StorageClassIncomingCallableDataKHR
                                                           : StorageClassIncomingRayPayloadKHR;
        Id variable = ir_add_global(t->m, storage, dx_type(t, parameter->type->element), 0);
        dx_name(t, variable, parameter->name);
        dx_info(t, parameter)->id = variable;
        vec_push(t->arena, &t->interface->variables, variable);
    }
}

static Id translate_part(Translator *t, const LlvmFunction *source, const char *name)
{
    Id function = dx_add_procedure(t, name);
    declare_parameters(t, source);
    dx_translate_body(t, source, function);
    return function;
}

/* Each invocation makes one control point, and then the first makes the patch constants. */
static Id translate_hull(Translator *t, const DxilEntry *entry, const char *name)
{
    Id control_point = entry->function ? translate_part(t, entry->function, "control_point") : 0;
    Id patch =
        entry->patch_function
            ? translate_part(t, entry->patch_function,
                             mangling_plain_name(t->arena, entry->patch_function->value->name))
            : 0;
    Id function = dx_add_procedure(t, name);
    dx_begin_function(t, function);
    if (control_point)
        dx_emit(t, OpFunctionCall, dx_type_of(t, function), control_point);
    else
        dx_pass_control_point_through(t);
    if (patch) {
        build_barrier(&t->b, ScopeInvocation, 0);
        Id invocation = build_load(&t->b, dx_built_in_variable(t, BuiltInInvocationId));
        Id end = dx_begin_if(t, build_compare_with(&t->b, OpIEqual, invocation, 0));
        dx_emit(t, OpFunctionCall, dx_type_of(t, function), patch);
        dx_enter(t, end);
    }
    dx_return(t);
    dx_end_function(t);
    return function;
}

void dx_translate_entry(Translator *t, const DxilEntry *entry)
{
    const char *name = mangling_plain_name(t->arena, entry->name);
    if (entry->stage >= DXIL_RAY_GENERATION && t->m->version < VERSION(1, 4))
        fail(t->context, SPK_UNSUPPORTED,
             "ray tracing and mesh stages need SPIR-V 1.4, which %s lacks",
             t->context->target->name);
    ir_require(t->m, stages[entry->stage].capability);
    t->stage = entry->stage;
    dx_make_interface(t, entry);
    Id function = entry->stage == DXIL_HULL ? translate_hull(t, entry, name)
                                            : translate_part(t, entry->function, name);
    dx_initialize_before(t, function);
    ir_add_entry_point(t->m, stages[entry->stage].model, function, name,
                       t->interface->variables.data, t->interface->variables.count);
    t->interface = NULL;
}

/* Adds the callers, at any depth, of the functions that have quad operations. */
static void spread_quad_operations(Translator *t)
{
    CallGraph graph = calls_build(t->m, t->arena);
    for (const CallNode *node = graph.nodes; node < graph.nodes + graph.count; node++)
        calls_foreach(&graph, node, call)
            if (bitset_has(&t->functions_with_quads, ir_as_call(t->m, call)->callee))
                bitset_add(&t->functions_with_quads, node->function);
}

/* A group of any other shape has no defined quads. */
static void add_quad_layout(Translator *t, Id function, const uint32_t size[3])
{
    if (size[0] % 4 == 0 && size[1] == 1 && size[2] == 1) {
        ir_require(t->m, CapabilityComputeDerivativeGroupLinearKHR);
        ir_add_mode(t->m, function, ExecutionModeDerivativeGroupLinearKHR);
    } else if (size[0] % 2 == 0 && size[1] % 2 == 0) {
        ir_require(t->m, CapabilityComputeDerivativeGroupQuadsKHR);
        ir_add_mode(t->m, function, ExecutionModeDerivativeGroupQuadsKHR);
    }
}

static void decorate_input_for_stage(Translator *t, Id variable, DxilStage stage)
{
    uint32_t built_in;
    if (!ir_decoration_value(t->m, variable, IR_NO_MEMBER, DecorationBuiltIn, &built_in))
        return;
    if (stage == DXIL_PIXEL && ir_pointee_of(t->m, variable) == t->u32)
        ir_add_decoration(t->m, variable, DecorationFlat);
    /* These can change whenever a shader calls another. */
    if ((is_ray_stage(stage) &&
         (built_in == BuiltInSubgroupSize || built_in == BuiltInSubgroupLocalInvocationId)) ||
        (stage == DXIL_INTERSECTION && built_in == BuiltInRayTmaxKHR))
        ir_add_decoration(t->m, variable, DecorationVolatile);
}

/* Vulkan allows one critical section, in the entry point's own function and outside any branch. */
static Id wrap_in_interlock(Translator *t, Id entry_point, EntryPointView view)
{
    ir_require(t->m, CapabilityFragmentShaderPixelInterlockEXT);
    Id function = dx_add_procedure(t, view.name);
    dx_begin_function(t, function);
    build(&t->b, OpBeginInvocationInterlockEXT, 0, NULL, 0);
    dx_emit(t, OpFunctionCall, dx_type_of(t, function), view.function);
    build(&t->b, OpEndInvocationInterlockEXT, 0, NULL, 0);
    dx_return(t);
    dx_end_function(t);
    ir_as_entry_point(t->m, entry_point)->function = function;
    return function;
}

static void complete_entry(Translator *t, GlobalUses *uses, const DxilEntry *entry, Id entry_point)
{
    EntryPointView view = ir_view_entry_point(t->m, entry_point);
    IdVec roots = {0}, used = {0}, listed = {0};
    words_append(t->arena, &roots, view.interface, view.interface_count);
    vec_push(t->arena, &roots, view.function);
    global_uses_reach(uses, roots.data, roots.count, &used);
    bool has_ordered_views = false;
    vec_foreach(const Id, variable, &used) {
        uint32_t storage = ir_storage_of(t->m, *variable);
        if (storage == StorageClassInput)
            decorate_input_for_stage(t, *variable, entry->stage);
        if (t->m->version >= VERSION(1, 4) || storage == StorageClassInput ||
            storage == StorageClassOutput)
            vec_push(t->arena, &listed, *variable);
        has_ordered_views |= bitset_has(&t->resources->ordered_variables, *variable);
    }

    Id function = view.function;
    if (has_ordered_views && entry->stage == DXIL_PIXEL) {
        function = wrap_in_interlock(t, entry_point, view);
        ir_add_mode(t->m, function, ExecutionModePixelInterlockOrderedEXT);
    }
    if (entry->group_size[0] && bitset_has(&t->functions_with_quads, view.function))
        add_quad_layout(t, function, entry->group_size);
    add_modes(t, function, entry);
    ir_set_interface(t->m, entry_point, listed.data, listed.count);
}

/* An export has no modes, so the linker goes by the capability. It cannot add an interlock, which
 * must be around the whole shader. */
static void complete_exports(Translator *t, GlobalUses *uses)
{
    IdVec exports = {0}, used = {0};
    const char *name;
    ir_foreach_function(t->m, function)
        if (ir_linkage(t->m, function, &name) == LinkageTypeExport)
            vec_push(t->arena, &exports, function);
    if (exports.count && preserved_widths(t) && !dx_follows_dxc(t))
        ir_require(t->m, CapabilitySignedZeroInfNanPreserve);
    global_uses_reach(uses, exports.data, exports.count, &used);
    vec_foreach(const Id, variable, &used)
        if (bitset_has(&t->resources->ordered_variables, *variable))
            dx_unsupported(t,
                           "an exported function uses a rasterizer-ordered view; make it static, "
                           "or link it with dxc -link first");
}

void dx_complete_entries(Translator *t)
{
    spread_quad_operations(t);
    GlobalUses uses = global_uses_build(t->m, t->arena);
    const DxilEntry *entry = t->program->entries.data;
    ir_foreach(t->m, SECTION_ENTRY_POINTS, entry_point)
        complete_entry(t, &uses, entry++, entry_point);
    complete_exports(t, &uses);
}
