#include "spirv/decorations.h"

enum {
    NOTHING = 1 << 15, /* tells a listed entry from a gap in a table */
    QUALIFIES_MEMORY = DECORATION_KEEPS_ACCESSES | DECORATION_FOLLOWS_VALUE
};

static const uint16_t decorations[] = {
    /* These turn on sample shading, or pass an input on to the next stage. */
    [DecorationSample] = DECORATION_KEEPS_ALIVE | DECORATION_SHAPES_INTERFACE,
    [DecorationPassthroughNV] = DECORATION_KEEPS_ALIVE | DECORATION_SHAPES_INTERFACE,

    /* Memory and resources */
    [DecorationVolatile] = QUALIFIES_MEMORY,
    [DecorationCoherent] = QUALIFIES_MEMORY,
    [DecorationAliased] = DECORATION_FOLLOWS_VALUE,
    [DecorationNonUniform] = DECORATION_FOLLOWS_VALUE,
    [DecorationRestrict] = DECORATION_PROMISES,
    [DecorationRestrictPointer] = DECORATION_PROMISES,
    [DecorationNonWritable] = DECORATION_PROMISES,
    [DecorationNonReadable] = DECORATION_PROMISES,
    [DecorationConstant] = DECORATION_PROMISES,
    [DecorationAlignment] = DECORATION_PROMISES,
    [DecorationAlignmentId] = DECORATION_PROMISES,
    [DecorationMaxByteOffset] = DECORATION_PROMISES,
    [DecorationMaxByteOffsetId] = DECORATION_PROMISES,
    [DecorationAliasedPointer] = NOTHING,

    /* Values */
    [DecorationUniform] = DECORATION_PROMISES,
    [DecorationUniformId] = DECORATION_PROMISES,
    [DecorationNoSignedWrap] = DECORATION_PROMISES,
    [DecorationNoUnsignedWrap] = DECORATION_PROMISES,
    [DecorationFPFastMathMode] = DECORATION_PROMISES | DECORATION_SETS_ROUNDING,
    [DecorationFPRoundingMode] = DECORATION_SETS_ROUNDING,
    [DecorationNoContraction] = DECORATION_SETS_ROUNDING,
    [DecorationInvariant] = DECORATION_SETS_ROUNDING,
    [DecorationSaturatedConversion] = DECORATION_FORBIDS_EDITS,
    [DecorationSaturatedToLargestFloat8NormalConversionEXT] = DECORATION_FORBIDS_EDITS,
    [DecorationCooperativeMatrixTransposeEXT] = DECORATION_FORBIDS_EDITS,
    [DecorationRelaxedPrecision] = NOTHING,
    [DecorationSpecId] = NOTHING,

    /* Layout */
    [DecorationBlock] = NOTHING,
    [DecorationBufferBlock] = NOTHING,
    [DecorationRowMajor] = NOTHING,
    [DecorationColMajor] = NOTHING,
    [DecorationArrayStride] = NOTHING,
    [DecorationArrayStrideIdEXT] = NOTHING,
    [DecorationMatrixStride] = NOTHING,
    [DecorationOffset] = NOTHING,
    [DecorationOffsetIdEXT] = NOTHING,
    [DecorationMemberOffsetNV] = NOTHING,
    [DecorationGLSLShared] = NOTHING,
    [DecorationGLSLPacked] = NOTHING,
    [DecorationCPacked] = NOTHING,
    [DecorationUTFEncodedKHR] = NOTHING,

    /* Where a stage's variables go, and how they are interpolated */
    [DecorationLocation] = DECORATION_SHAPES_INTERFACE,
    [DecorationComponent] = DECORATION_SHAPES_INTERFACE,
    [DecorationIndex] = DECORATION_SHAPES_INTERFACE,
    [DecorationStream] = DECORATION_SHAPES_INTERFACE,
    [DecorationXfbBuffer] = DECORATION_SHAPES_INTERFACE,
    [DecorationXfbStride] = DECORATION_SHAPES_INTERFACE,
    [DecorationPatch] = DECORATION_SHAPES_INTERFACE,
    [DecorationPerPrimitiveEXT] = DECORATION_SHAPES_INTERFACE,
    [DecorationPerViewNV] = DECORATION_SHAPES_INTERFACE,
    [DecorationPerTaskNV] = DECORATION_SHAPES_INTERFACE,
    [DecorationPerVertexKHR] = DECORATION_SHAPES_INTERFACE,
    [DecorationFlat] = DECORATION_SHAPES_INTERFACE,
    [DecorationNoPerspective] = DECORATION_SHAPES_INTERFACE,
    [DecorationCentroid] = DECORATION_SHAPES_INTERFACE,
    [DecorationExplicitInterpAMD] = DECORATION_SHAPES_INTERFACE,
    [DecorationOverrideCoverageNV] = DECORATION_SHAPES_INTERFACE,
    [DecorationViewportRelativeNV] = DECORATION_SHAPES_INTERFACE,
    [DecorationSecondaryViewportRelativeNV] = DECORATION_SHAPES_INTERFACE,

    /* How resources are bound */
    [DecorationBinding] = NOTHING,
    [DecorationDescriptorSet] = NOTHING,
    [DecorationInputAttachmentIndex] = NOTHING,
    [DecorationBankNV] = NOTHING,
    [DecorationBindlessSamplerNV] = NOTHING,
    [DecorationBindlessImageNV] = NOTHING,
    [DecorationBoundSamplerNV] = NOTHING,
    [DecorationBoundImageNV] = NOTHING,
    [DecorationWeightTextureQCOM] = NOTHING,
    [DecorationBlockMatchTextureQCOM] = NOTHING,
    [DecorationBlockMatchSamplerQCOM] = NOTHING,
    [DecorationHitObjectShaderRecordBufferNV] = NOTHING,
    [DecorationHitObjectShaderRecordBufferEXT] = NOTHING,

    /* Reflection */
    [DecorationCounterBuffer] = NOTHING,
    [DecorationUserSemantic] = NOTHING,
    [DecorationUserTypeGOOGLE] = NOTHING,
};

static uint32_t parameter_attribute_effects(uint32_t attribute)
{
    switch (attribute) {
    case FunctionParameterAttributeByVal: return DECORATION_COPIES_ARGUMENT;
    case FunctionParameterAttributeZext: /* these three concern only how a call is made */
    case FunctionParameterAttributeSext:
    case FunctionParameterAttributeSret: return 0;
    case FunctionParameterAttributeNoAlias:
    case FunctionParameterAttributeNoCapture:
    case FunctionParameterAttributeNoWrite:
    case FunctionParameterAttributeNoReadWrite: return DECORATION_PROMISES;
    default: return DECORATION_WORST;
    }
}

static uint32_t builtin_effects(uint32_t builtin)
{
    bool shades_samples = builtin == BuiltInSampleId || builtin == BuiltInSamplePosition;
    return shades_samples || !grammar_enumerant(OPERAND_BUILT_IN, builtin) ? DECORATION_KEEPS_ALIVE
                                                                           : 0;
}

/* A linker may replace a weak definition, so nothing can be concluded from it. */
static uint32_t linkage_effects(uint32_t linkage)
{
    switch (linkage) {
    case LinkageTypeImport: return 0;
    case LinkageTypeExport:
    case LinkageTypeLinkOnceODR: return DECORATION_KEEPS_ALIVE;
    default: return DECORATION_WORST;
    }
}

uint32_t decoration_effects(uint32_t kind, const uint32_t *values, uint32_t count)
{
    if (kind < COUNT_OF(decorations) && decorations[kind])
        return decorations[kind] & DECORATION_WORST;
    if (!count)
        return DECORATION_WORST;
    switch (kind) {
    case DecorationBuiltIn: return builtin_effects(values[0]);
    case DecorationFuncParamAttr: return parameter_attribute_effects(values[0]);
    case DecorationLinkageAttributes: return linkage_effects(values[count - 1]);
    default: return DECORATION_WORST;
    }
}

static const uint16_t modes[] = {
    [ExecutionModeDenormPreserve] = MODE_SETS_FLOATS,
    [ExecutionModeDenormFlushToZero] = MODE_SETS_FLOATS,
    [ExecutionModeSignedZeroInfNanPreserve] = MODE_SETS_FLOATS,
    [ExecutionModeRoundingModeRTE] = MODE_SETS_FLOATS,
    [ExecutionModeRoundingModeRTZ] = MODE_SETS_FLOATS,
    [ExecutionModeRoundingModeRTPINTEL] = MODE_SETS_FLOATS,
    [ExecutionModeRoundingModeRTNINTEL] = MODE_SETS_FLOATS,
    [ExecutionModeFloatingPointModeALTINTEL] = MODE_SETS_FLOATS,
    [ExecutionModeFloatingPointModeIEEEINTEL] = MODE_SETS_FLOATS,
    [ExecutionModeFPFastMathDefault] = MODE_SETS_FLOATS,
    [ExecutionModeContractionOff] = MODE_SETS_FLOATS,
    [ExecutionModeMaximallyReconvergesKHR] = MODE_FIXES_CONVERGENCE,
    [ExecutionModeArithmeticPoisonKHR] = MODE_POISONS,

    /* These ask no more than passes keep to in any case. */
    [ExecutionModeSubgroupUniformControlFlowKHR] = NOTHING,
    [ExecutionModeQuadDerivativesKHR] = NOTHING,
    [ExecutionModeRequireFullQuadsKHR] = NOTHING,
    [ExecutionModeDerivativeGroupQuadsKHR] = NOTHING,
    [ExecutionModeDerivativeGroupLinearKHR] = NOTHING,
    [ExecutionModeShader64BitIndexingEXT] = NOTHING,
    [ExecutionModeOpacityMicromapIdKHR] = NOTHING,

    /* Primitives */
    [ExecutionModeInvocations] = NOTHING,
    [ExecutionModeSpacingEqual] = NOTHING,
    [ExecutionModeSpacingFractionalEven] = NOTHING,
    [ExecutionModeSpacingFractionalOdd] = NOTHING,
    [ExecutionModeVertexOrderCw] = NOTHING,
    [ExecutionModeVertexOrderCcw] = NOTHING,
    [ExecutionModePointMode] = NOTHING,
    [ExecutionModeXfb] = NOTHING,
    [ExecutionModeInputPoints] = NOTHING,
    [ExecutionModeInputLines] = NOTHING,
    [ExecutionModeInputLinesAdjacency] = NOTHING,
    [ExecutionModeTriangles] = NOTHING,
    [ExecutionModeInputTrianglesAdjacency] = NOTHING,
    [ExecutionModeQuads] = NOTHING,
    [ExecutionModeIsolines] = NOTHING,
    [ExecutionModeOutputVertices] = NOTHING,
    [ExecutionModeOutputPoints] = NOTHING,
    [ExecutionModeOutputLineStrip] = NOTHING,
    [ExecutionModeOutputTriangleStrip] = NOTHING,
    [ExecutionModeOutputLinesEXT] = NOTHING,
    [ExecutionModeOutputPrimitivesEXT] = NOTHING,
    [ExecutionModeOutputTrianglesEXT] = NOTHING,

    /* Fragments */
    [ExecutionModePixelCenterInteger] = NOTHING,
    [ExecutionModeOriginUpperLeft] = NOTHING,
    [ExecutionModeOriginLowerLeft] = NOTHING,
    [ExecutionModeEarlyFragmentTests] = NOTHING,
    [ExecutionModeEarlyAndLateFragmentTestsAMD] = NOTHING,
    [ExecutionModePostDepthCoverage] = NOTHING,
    [ExecutionModeDepthReplacing] = NOTHING,
    [ExecutionModeDepthGreater] = NOTHING,
    [ExecutionModeDepthLess] = NOTHING,
    [ExecutionModeDepthUnchanged] = NOTHING,
    [ExecutionModeStencilRefReplacingEXT] = NOTHING,
    [ExecutionModeStencilRefUnchangedFrontAMD] = NOTHING,
    [ExecutionModeStencilRefGreaterFrontAMD] = NOTHING,
    [ExecutionModeStencilRefLessFrontAMD] = NOTHING,
    [ExecutionModeStencilRefUnchangedBackAMD] = NOTHING,
    [ExecutionModeStencilRefGreaterBackAMD] = NOTHING,
    [ExecutionModeStencilRefLessBackAMD] = NOTHING,
    [ExecutionModePixelInterlockOrderedEXT] = NOTHING,
    [ExecutionModePixelInterlockUnorderedEXT] = NOTHING,
    [ExecutionModeSampleInterlockOrderedEXT] = NOTHING,
    [ExecutionModeSampleInterlockUnorderedEXT] = NOTHING,
    [ExecutionModeShadingRateInterlockOrderedEXT] = NOTHING,
    [ExecutionModeShadingRateInterlockUnorderedEXT] = NOTHING,
    [ExecutionModeNonCoherentColorAttachmentReadEXT] = NOTHING,
    [ExecutionModeNonCoherentDepthAttachmentReadEXT] = NOTHING,
    [ExecutionModeNonCoherentStencilAttachmentReadEXT] = NOTHING,
    [ExecutionModeNonCoherentTileAttachmentReadQCOM] = NOTHING,
    [ExecutionModeTileShadingRateQCOM] = NOTHING,

    /* Dispatch */
    [ExecutionModeLocalSize] = NOTHING,
    [ExecutionModeLocalSizeId] = NOTHING,
    [ExecutionModeLocalSizeHint] = NOTHING,
    [ExecutionModeLocalSizeHintId] = NOTHING,
    [ExecutionModeVecTypeHint] = NOTHING,
    [ExecutionModeInitializer] = NOTHING,
    [ExecutionModeFinalizer] = NOTHING,
    [ExecutionModeSubgroupSize] = NOTHING,
    [ExecutionModeSubgroupSizeHalfQCOM] = NOTHING,
    [ExecutionModeSubgroupSizeFullQCOM] = NOTHING,
    [ExecutionModeSubgroupsPerWorkgroup] = NOTHING,
    [ExecutionModeSubgroupsPerWorkgroupId] = NOTHING,
    [ExecutionModeCoalescingAMDX] = NOTHING,
    [ExecutionModeIsApiEntryAMDX] = NOTHING,
    [ExecutionModeMaxNodeRecursionAMDX] = NOTHING,
    [ExecutionModeStaticNumWorkgroupsAMDX] = NOTHING,
    [ExecutionModeShaderIndexAMDX] = NOTHING,
    [ExecutionModeMaxNumWorkgroupsAMDX] = NOTHING,
    [ExecutionModeSharesInputWithAMDX] = NOTHING,
};

uint32_t mode_effects(uint32_t mode)
{
    return mode < COUNT_OF(modes) && modes[mode] ? modes[mode] & MODE_WORST : MODE_WORST;
}
