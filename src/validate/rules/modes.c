/* Execution modes: which stages each is for, and which a stage must have. */
#include "validate/rules/rules.h"

static inline const Inst *find_function_mode(const Validator *v, Id function, uint32_t mode)
{
    vec_foreach(Id, id, &function_note(v, function)->modes)
        if (ir_arg(v->m, *id, 1) == mode)
            return ir_inst(v->m, *id);
    return NULL;
}

const Inst *find_mode(const Validator *v, const Entry *entry, uint32_t mode)
{
    return find_function_mode(v, entry->view.function, mode);
}

static Stages stages_for_mode(const Validator *v, uint32_t mode)
{
    switch (mode) {
    case ExecutionModeNonCoherentTileAttachmentReadQCOM:
        return v->rules->vulkan ? STAGE_FRAGMENT : ALL_STAGES;
    case ExecutionModeTileShadingRateQCOM: return v->rules->vulkan ? STAGE_COMPUTE : ALL_STAGES;
    case ExecutionModeInvocations:
    case ExecutionModeInputPoints:
    case ExecutionModeInputLines:
    case ExecutionModeInputLinesAdjacency:
    case ExecutionModeInputTrianglesAdjacency:
    case ExecutionModeOutputLineStrip:
    case ExecutionModeOutputTriangleStrip: return STAGE_GEOMETRY;
    case ExecutionModeOutputPoints: return STAGE_GEOMETRY | STAGES_MESH;
    case ExecutionModeSpacingEqual:
    case ExecutionModeSpacingFractionalEven:
    case ExecutionModeSpacingFractionalOdd:
    case ExecutionModeVertexOrderCw:
    case ExecutionModeVertexOrderCcw:
    case ExecutionModePointMode:
    case ExecutionModeQuads:
    case ExecutionModeIsolines: return STAGES_TESSELLATION;
    case ExecutionModeTriangles: return STAGES_TESSELLATION | STAGE_GEOMETRY;
    case ExecutionModeOutputVertices: return STAGES_TESSELLATION | STAGE_GEOMETRY | STAGES_MESH;
    case ExecutionModeOutputLinesEXT:
    case ExecutionModeOutputTrianglesEXT:
    case ExecutionModeOutputPrimitivesEXT: return STAGES_MESH;
    case ExecutionModePixelCenterInteger:
    case ExecutionModeOriginUpperLeft:
    case ExecutionModeOriginLowerLeft:
    case ExecutionModeEarlyFragmentTests:
    case ExecutionModeDepthReplacing:
    case ExecutionModeDepthGreater:
    case ExecutionModeDepthLess:
    case ExecutionModeDepthUnchanged:
    case ExecutionModeNonCoherentColorAttachmentReadEXT:
    case ExecutionModeNonCoherentDepthAttachmentReadEXT:
    case ExecutionModeNonCoherentStencilAttachmentReadEXT:
    case ExecutionModePixelInterlockOrderedEXT:
    case ExecutionModePixelInterlockUnorderedEXT:
    case ExecutionModeSampleInterlockOrderedEXT:
    case ExecutionModeSampleInterlockUnorderedEXT:
    case ExecutionModeShadingRateInterlockOrderedEXT:
    case ExecutionModeShadingRateInterlockUnorderedEXT:
    case ExecutionModeEarlyAndLateFragmentTestsAMD:
    case ExecutionModeStencilRefUnchangedFrontAMD:
    case ExecutionModeStencilRefGreaterFrontAMD:
    case ExecutionModeStencilRefLessFrontAMD:
    case ExecutionModeStencilRefUnchangedBackAMD:
    case ExecutionModeStencilRefGreaterBackAMD:
    case ExecutionModeStencilRefLessBackAMD:
    case ExecutionModePostDepthCoverage:
    case ExecutionModeStencilRefReplacingEXT:
    case ExecutionModeRequireFullQuadsKHR: return STAGE_FRAGMENT;
    case ExecutionModeQuadDerivativesKHR: return STAGE_FRAGMENT | STAGE_COMPUTE;
    case ExecutionModeLocalSizeHint:
    case ExecutionModeLocalSizeHintId:
    case ExecutionModeVecTypeHint:
    case ExecutionModeContractionOff: return STAGE_KERNEL;
    case ExecutionModeLocalSize:
    case ExecutionModeLocalSizeId: return STAGE_KERNEL | STAGES_WORKGROUP;
    default: return ALL_STAGES;
    }
}

/* These are given once for each width or type. */
static bool may_repeat(uint32_t mode)
{
    return (mode >= ExecutionModeDenormPreserve && mode <= ExecutionModeRoundingModeRTZ) ||
           (mode >= ExecutionModeRoundingModeRTPINTEL &&
            mode <= ExecutionModeFloatingPointModeIEEEINTEL) ||
           mode == ExecutionModeFPFastMathDefault;
}

static void check_fast_math_default(Validator *v, Id constant)
{
    uint32_t bits = 0, both = FPFastMathModeAllowContractMask | FPFastMathModeAllowReassocMask;
    require(v, ir_const_index(v->m, constant, &bits) && !(bits & FPFastMathModeFastMask),
            "the default must be a plain constant without the mode Fast");
    require(v, !(bits & FPFastMathModeAllowTransformMask) || (bits & both) == both,
            "AllowTransform needs AllowContract and AllowReassoc");
    for (; bits; bits &= bits - 1)
        require(v, grammar_enumerant(OPERAND_FP_FAST_MATH_MODE, 1u << lowest_bit_index(bits)),
                "the default has a bit that is no fast-math mode");
}

static void check_mode_operands(Validator *v, uint32_t mode)
{
    const Inst *inst = v->inst;
    bool has_ids = inst->id_mask > 1;
    if (!require(v, has_ids == (inst->op == OpExecutionModeId),
                 "this mode must %sbe set with OpExecutionModeId", has_ids ? "" : "not "))
        return;
    if (mode == ExecutionModeFPFastMathDefault) {
        require(v, has_trait(v, inst->args[2], IS_TYPE) && fits(v, inst->args[2], FLOAT),
                "the target must be a float type");
        check_fast_math_default(v, inst->args[3]);
    } else if (mode == ExecutionModeLocalSizeId || mode == ExecutionModeLocalSizeHintId) {
        uint64_t size;
        for (uint32_t i = 2; i < inst->count && expect_arg(v, i, INT | CONSTANT); i++)
            require(v,
                    v->rules->workgroup_size || !ir_const_bits(v->m, inst->args[i], &size) || size,
                    "the workgroup cannot be empty");
    } else if (mode == ExecutionModeLocalSize) {
        require(v, v->rules->workgroup_size || (inst->args[2] && inst->args[3] && inst->args[4]),
                "the workgroup cannot be empty");
    } else if (mode == ExecutionModeTileShadingRateQCOM) {
        vulkan_require(v, !has_several(inst->args[2]) && !has_several(inst->args[3]),
                       "the rate's width and height must be powers of two");
    } else if (has_ids) {
        for (uint32_t i = 2; i < inst->count; i++)
            if (ir_arg_is_id(inst, i))
                require(v, has_trait(v, inst->args[i], IS_CONSTANT | IS_DEFINED),
                        "the mode's operands must be constants");
    }
}

void check_execution_modes(Validator *v)
{
    HashTable repeatable = {0};
    ir_foreach(v->m, SECTION_EXECUTION_MODES, id) {
        const Inst *inst = validator_enter(v, id);
        uint32_t mode = inst->args[1];
        FunctionNote *note = function_note(v, inst->args[0]);
        const char *name = grammar_enumerant_name(OPERAND_EXECUTION_MODE, mode);
        require(v, note->stages, "%s is not an entry point", ir_describe(v->m, inst->args[0]));
        require(v, !(note->stages & ALL_STAGES & ~stages_for_mode(v, mode)),
                "%s is not a mode of this entry point's stage", name);
        check_mode_operands(v, mode);
        vulkan_require(v, mode != ExecutionModeOriginLowerLeft,
                       "OriginLowerLeft is not allowed" VUID("OriginLowerLeft-04653"));
        vulkan_require(v, mode != ExecutionModePixelCenterInteger,
                       "PixelCenterInteger is not allowed" VUID("PixelCenterInteger-04654"));
        require(v,
                mode != ExecutionModeLocalSizeId ||
                    v->m->context->target->api_version >= VERSION(1, 3) ||
                    !lacks_feature(v, SPK_ALLOW_LOCAL_SIZE_ID),
                "before Vulkan 1.3, LocalSizeId needs maintenance4 (--allow-localsizeid)");
        if (!find_function_mode(v, inst->args[0], mode))
            vec_push(v->arena, &note->modes, id);
        else
            require(v, may_repeat(mode), "%s is set twice for this entry point", name);
        if (!may_repeat(mode))
            continue;
        if (!repeatable.slots)
            repeatable = hash_make(v->arena, 8);
        require(v, add_key(v, &repeatable, inst->args, 3), "%s is set twice for this width or type",
                name);
    }
}

static void expect_modes(Validator *v, const Entry *entry, uint32_t fewest, const char *what,
                         const uint32_t *modes, uint32_t count)
{
    uint32_t found = 0;
    for (uint32_t i = 0; i < count; i++)
        found += find_mode(v, entry, modes[i]) != NULL;
    require(v, found >= fewest && found <= 1, "the entry point must have %s one mode that gives %s",
            fewest ? "exactly" : "at most", what);
}

static void check_fragment_modes(Validator *v, const Entry *entry)
{
    expect_modes(v, entry, 1, "the origin",
                 WORDS(ExecutionModeOriginUpperLeft, ExecutionModeOriginLowerLeft));
    expect_modes(
        v, entry, 0, "a bound on depth",
        WORDS(ExecutionModeDepthGreater, ExecutionModeDepthLess, ExecutionModeDepthUnchanged));
    expect_modes(
        v, entry, 0, "the kind of interlock",
        WORDS(ExecutionModePixelInterlockOrderedEXT, ExecutionModePixelInterlockUnorderedEXT,
              ExecutionModeSampleInterlockOrderedEXT, ExecutionModeSampleInterlockUnorderedEXT,
              ExecutionModeShadingRateInterlockOrderedEXT,
              ExecutionModeShadingRateInterlockUnorderedEXT));
    expect_modes(v, entry, 0, "a bound on the front stencil reference",
                 WORDS(ExecutionModeStencilRefUnchangedFrontAMD,
                       ExecutionModeStencilRefGreaterFrontAMD,
                       ExecutionModeStencilRefLessFrontAMD));
    expect_modes(v, entry, 0, "a bound on the back stencil reference",
                 WORDS(ExecutionModeStencilRefUnchangedBackAMD,
                       ExecutionModeStencilRefGreaterBackAMD, ExecutionModeStencilRefLessBackAMD));
}

static void check_tessellation_modes(Validator *v, const Entry *entry)
{
    expect_modes(v, entry, 0, "the spacing",
                 WORDS(ExecutionModeSpacingEqual, ExecutionModeSpacingFractionalEven,
                       ExecutionModeSpacingFractionalOdd));
    expect_modes(v, entry, 0, "the domain",
                 WORDS(ExecutionModeTriangles, ExecutionModeQuads, ExecutionModeIsolines));
    expect_modes(v, entry, 0, "the vertex order",
                 WORDS(ExecutionModeVertexOrderCw, ExecutionModeVertexOrderCcw));
}

static void check_geometry_modes(Validator *v, const Entry *entry)
{
    expect_modes(v, entry, 1, "the input primitive",
                 WORDS(ExecutionModeInputPoints, ExecutionModeInputLines,
                       ExecutionModeInputLinesAdjacency, ExecutionModeTriangles,
                       ExecutionModeInputTrianglesAdjacency));
    expect_modes(v, entry, 1, "the output primitive",
                 WORDS(ExecutionModeOutputPoints, ExecutionModeOutputLineStrip,
                       ExecutionModeOutputTriangleStrip));
}

static void check_mesh_modes(Validator *v, const Entry *entry)
{
    const Inst *vertices = find_mode(v, entry, ExecutionModeOutputVertices);
    const Inst *primitives = find_mode(v, entry, ExecutionModeOutputPrimitivesEXT);
    expect_modes(v, entry, 1, "the output primitive",
                 WORDS(ExecutionModeOutputPoints, ExecutionModeOutputLinesEXT,
                       ExecutionModeOutputTrianglesEXT));
    require(v, vertices && primitives,
            "a mesh shader needs OutputVertices and OutputPrimitivesEXT");
    vulkan_require(v, !vertices || vertices->args[2],
                   "OutputVertices must not be 0" VUID("MeshEXT-07330"));
    vulkan_require(v, !primitives || primitives->args[2],
                   "OutputPrimitivesEXT must not be 0" VUID("MeshEXT-07331"));
}

/* False if a specialization constant has a say. The built-in overrides the modes. */
static bool read_workgroup_size(const Validator *v, const Inst *mode, uint32_t size[3])
{
    Id built_in = v->rules->workgroup_size;
    if (built_in ? ir_op(v->m, built_in) != OpConstantComposite : !mode)
        return false;
    for (uint32_t i = 0; i < 3; i++) {
        size[i] = built_in ? ir_arg(v->m, built_in, i) : as_mode(mode)->values[i];
        if ((built_in || mode->op == OpExecutionModeId) && !ir_const_index(v->m, size[i], &size[i]))
            return false;
    }
    return true;
}

static void check_workgroup_size(Validator *v, const Entry *entry)
{
    const Inst *mode = find_mode(v, entry, ExecutionModeLocalSize);
    bool by_tiles = find_mode(v, entry, ExecutionModeTileShadingRateQCOM);
    uint32_t size[3];
    if (!mode)
        mode = find_mode(v, entry, ExecutionModeLocalSizeId);
    vulkan_require(
        v, mode || by_tiles || v->rules->workgroup_size,
        "the entry point needs LocalSize, LocalSizeId or the built-in WorkgroupSize" VUID(
            "None-10685"));
    vulkan_require(v, !mode || !by_tiles,
                   "TileShadingRateQCOM excludes a local size" VUID("TileShadingRateQCOM-10692"));
    if (!read_workgroup_size(v, mode, size))
        return;
    if (find_mode(v, entry, ExecutionModeDerivativeGroupQuadsKHR))
        require(v, size[0] % 2 == 0 && size[1] % 2 == 0,
                "the workgroup's width and height must be even%s",
                IF_VULKAN(v, "DerivativeGroupQuadsKHR-10151"));
    if (find_mode(v, entry, ExecutionModeDerivativeGroupLinearKHR))
        require(v, size[0] * size[1] * size[2] % 4 == 0,
                "the workgroup's size must be a multiple of 4%s",
                IF_VULKAN(v, "DerivativeGroupLinearKHR-10152"));
}

void check_entry_modes(Validator *v, const Entry *entry)
{
    if (entry->stage & STAGE_FRAGMENT)
        check_fragment_modes(v, entry);
    else if (entry->stage & STAGES_TESSELLATION)
        check_tessellation_modes(v, entry);
    else if (entry->stage & STAGE_GEOMETRY)
        check_geometry_modes(v, entry);
    else if (entry->stage & STAGE_MESH_EXT)
        check_mesh_modes(v, entry);
    if (entry->stage & STAGES_WORKGROUP)
        check_workgroup_size(v, entry);
    if (find_mode(v, entry, ExecutionModeFPFastMathDefault))
        require(v,
                !find_mode(v, entry, ExecutionModeContractionOff) &&
                    !find_mode(v, entry, ExecutionModeSignedZeroInfNanPreserve),
                "FPFastMathDefault excludes ContractionOff and SignedZeroInfNanPreserve");
}
