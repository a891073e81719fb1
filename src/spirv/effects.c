#include "spirv/effects.h"

const uint8_t opcode_effects[OPCODE_LIMIT] = {
    /* Block terminators */
    [OpBranch] = EFFECT_TERMINATOR,
    [OpBranchConditional] = EFFECT_TERMINATOR,
    [OpSwitch] = EFFECT_TERMINATOR,
    [OpKill] = EFFECT_TERMINATOR,
    [OpReturn] = EFFECT_TERMINATOR,
    [OpReturnValue] = EFFECT_TERMINATOR,
    [OpUnreachable] = EFFECT_TERMINATOR,
    [OpTerminateInvocation] = EFFECT_TERMINATOR,
    [OpIgnoreIntersectionKHR] = EFFECT_TERMINATOR,
    [OpTerminateRayKHR] = EFFECT_TERMINATOR,
    [OpEmitMeshTasksEXT] = EFFECT_TERMINATOR,
    [OpAbortKHR] = EFFECT_TERMINATOR,

    /* Values and composites */
    [OpNop] = EFFECT_PURE,
    [OpUndef] = EFFECT_PURE,
    [OpCopyObject] = EFFECT_PURE,
    [OpCopyLogical] = EFFECT_PURE,
    [OpVectorShuffle] = EFFECT_PURE,
    [OpCompositeConstruct] = EFFECT_PURE,
    [OpCompositeConstructReplicateEXT] = EFFECT_PURE,
    [OpCompositeExtract] = EFFECT_PURE,
    [OpCompositeInsert] = EFFECT_PURE,
    [OpTranspose] = EFFECT_PURE,
    [OpSelect] = EFFECT_PURE,

    /* Arithmetic */
    [OpSNegate] = EFFECT_PURE,
    [OpFNegate] = EFFECT_PURE,
    [OpIAdd] = EFFECT_PURE,
    [OpFAdd] = EFFECT_PURE,
    [OpISub] = EFFECT_PURE,
    [OpFSub] = EFFECT_PURE,
    [OpIMul] = EFFECT_PURE,
    [OpFMul] = EFFECT_PURE,
    [OpFDiv] = EFFECT_PURE,
    [OpFRem] = EFFECT_PURE,
    [OpFMod] = EFFECT_PURE,
    [OpVectorTimesScalar] = EFFECT_PURE,
    [OpMatrixTimesScalar] = EFFECT_PURE,
    [OpVectorTimesMatrix] = EFFECT_PURE,
    [OpMatrixTimesVector] = EFFECT_PURE,
    [OpMatrixTimesMatrix] = EFFECT_PURE,
    [OpOuterProduct] = EFFECT_PURE,
    [OpDot] = EFFECT_PURE,
    [OpIAddCarry] = EFFECT_PURE,
    [OpISubBorrow] = EFFECT_PURE,
    [OpUMulExtended] = EFFECT_PURE,
    [OpSMulExtended] = EFFECT_PURE,
    [OpFmaKHR] = EFFECT_PURE,
    [OpBFloat16MulAddQCOM] = EFFECT_PURE,
    [OpSDot] = EFFECT_PURE,
    [OpUDot] = EFFECT_PURE,
    [OpSUDot] = EFFECT_PURE,

    /* Conversions */
    [OpConvertSToF] = EFFECT_PURE,
    [OpConvertUToF] = EFFECT_PURE,
    [OpUConvert] = EFFECT_PURE,
    [OpSConvert] = EFFECT_PURE,
    [OpFConvert] = EFFECT_PURE,
    [OpQuantizeToF16] = EFFECT_PURE,
    [OpSatConvertSToU] = EFFECT_PURE,
    [OpSatConvertUToS] = EFFECT_PURE,
    [OpBitcast] = EFFECT_PURE,
    [OpBitcastExtractEXT] = EFFECT_PURE,

    /* Comparisons and logic */
    [OpAny] = EFFECT_PURE,
    [OpAll] = EFFECT_PURE,
    [OpIsNan] = EFFECT_PURE,
    [OpIsInf] = EFFECT_PURE,
    [OpIsFinite] = EFFECT_PURE,
    [OpIsNormal] = EFFECT_PURE,
    [OpSignBitSet] = EFFECT_PURE,
    [OpLessOrGreater] = EFFECT_PURE,
    [OpOrdered] = EFFECT_PURE,
    [OpUnordered] = EFFECT_PURE,
    [OpLogicalEqual] = EFFECT_PURE,
    [OpLogicalNotEqual] = EFFECT_PURE,
    [OpLogicalOr] = EFFECT_PURE,
    [OpLogicalAnd] = EFFECT_PURE,
    [OpLogicalNot] = EFFECT_PURE,
    [OpIEqual] = EFFECT_PURE,
    [OpINotEqual] = EFFECT_PURE,
    [OpUGreaterThan] = EFFECT_PURE,
    [OpSGreaterThan] = EFFECT_PURE,
    [OpUGreaterThanEqual] = EFFECT_PURE,
    [OpSGreaterThanEqual] = EFFECT_PURE,
    [OpULessThan] = EFFECT_PURE,
    [OpSLessThan] = EFFECT_PURE,
    [OpULessThanEqual] = EFFECT_PURE,
    [OpSLessThanEqual] = EFFECT_PURE,
    [OpFOrdEqual] = EFFECT_PURE,
    [OpFUnordEqual] = EFFECT_PURE,
    [OpFOrdNotEqual] = EFFECT_PURE,
    [OpFUnordNotEqual] = EFFECT_PURE,
    [OpFOrdLessThan] = EFFECT_PURE,
    [OpFUnordLessThan] = EFFECT_PURE,
    [OpFOrdGreaterThan] = EFFECT_PURE,
    [OpFUnordGreaterThan] = EFFECT_PURE,
    [OpFOrdLessThanEqual] = EFFECT_PURE,
    [OpFUnordLessThanEqual] = EFFECT_PURE,
    [OpFOrdGreaterThanEqual] = EFFECT_PURE,
    [OpFUnordGreaterThanEqual] = EFFECT_PURE,

    /* Bits: a bad shift or field gives an undefined value, and nothing worse */
    [OpShiftRightLogical] = EFFECT_PURE,
    [OpShiftRightArithmetic] = EFFECT_PURE,
    [OpShiftLeftLogical] = EFFECT_PURE,
    [OpBitwiseOr] = EFFECT_PURE,
    [OpBitwiseXor] = EFFECT_PURE,
    [OpBitwiseAnd] = EFFECT_PURE,
    [OpNot] = EFFECT_PURE,
    [OpBitFieldInsert] = EFFECT_PURE,
    [OpBitFieldSExtract] = EFFECT_PURE,
    [OpBitFieldUExtract] = EFFECT_PURE,
    [OpBitReverse] = EFFECT_PURE,
    [OpBitCount] = EFFECT_PURE,
    [OpBitwiseFunctionINTEL] = EFFECT_PURE,

    /* Undefined behaviour for some operands */
    [OpUDiv] = EFFECT_GUARDED,
    [OpSDiv] = EFFECT_GUARDED,
    [OpUMod] = EFFECT_GUARDED,
    [OpSRem] = EFFECT_GUARDED,
    [OpSMod] = EFFECT_GUARDED,
    [OpConvertFToU] = EFFECT_GUARDED,
    [OpConvertFToS] = EFFECT_GUARDED,
    [OpVectorExtractDynamic] = EFFECT_GUARDED,
    [OpVectorInsertDynamic] = EFFECT_GUARDED,
    [OpSDotAccSat] = EFFECT_GUARDED,
    [OpUDotAccSat] = EFFECT_GUARDED,
    [OpSUDotAccSat] = EFFECT_GUARDED,

    /* Addresses and sizes */
    [OpAccessChain] = EFFECT_GUARDED,
    [OpInBoundsAccessChain] = EFFECT_GUARDED,
    [OpPtrAccessChain] = EFFECT_GUARDED,
    [OpInBoundsPtrAccessChain] = EFFECT_GUARDED,
    [OpUntypedAccessChainKHR] = EFFECT_GUARDED,
    [OpUntypedInBoundsAccessChainKHR] = EFFECT_GUARDED,
    [OpUntypedPtrAccessChainKHR] = EFFECT_GUARDED,
    [OpUntypedInBoundsPtrAccessChainKHR] = EFFECT_GUARDED,
    [OpImageTexelPointer] = EFFECT_GUARDED,
    [OpArrayLength] = EFFECT_GUARDED,
    [OpUntypedArrayLengthKHR] = EFFECT_GUARDED,
    [OpPtrEqual] = EFFECT_GUARDED,
    [OpPtrNotEqual] = EFFECT_GUARDED,
    [OpPtrDiff] = EFFECT_GUARDED,
    [OpConvertPtrToU] = EFFECT_GUARDED,
    [OpConvertUToPtr] = EFFECT_GUARDED,
    [OpPtrCastToGeneric] = EFFECT_GUARDED,
    [OpGenericCastToPtr] = EFFECT_GUARDED,
    [OpGenericCastToPtrExplicit] = EFFECT_GUARDED,
    [OpGenericPtrMemSemantics] = EFFECT_GUARDED,
    [OpSizeOf] = EFFECT_GUARDED,
    [OpConvertUToAccelerationStructureKHR] = EFFECT_GUARDED,
    [OpCooperativeMatrixLengthKHR] = EFFECT_GUARDED,
    [OpCooperativeMatrixLengthNV] = EFFECT_GUARDED,
    [OpCooperativeMatrixGetCoordinateEXT] = EFFECT_GUARDED,

    /* Sampled images do not change while a shader runs */
    [OpSampledImage] = EFFECT_GUARDED,
    [OpImage] = EFFECT_GUARDED,
    [OpImageSampleExplicitLod] = EFFECT_GUARDED,
    [OpImageSampleDrefExplicitLod] = EFFECT_GUARDED,
    [OpImageSampleProjExplicitLod] = EFFECT_GUARDED,
    [OpImageSampleProjDrefExplicitLod] = EFFECT_GUARDED,
    [OpImageFetch] = EFFECT_GUARDED,
    [OpImageSparseSampleExplicitLod] = EFFECT_GUARDED,
    [OpImageSparseSampleDrefExplicitLod] = EFFECT_GUARDED,
    [OpImageSparseFetch] = EFFECT_GUARDED,
    [OpImageSparseTexelsResident] = EFFECT_GUARDED,
    [OpImageQueryFormat] = EFFECT_GUARDED,
    [OpImageQueryOrder] = EFFECT_GUARDED,
    [OpImageQuerySizeLod] = EFFECT_GUARDED,
    [OpImageQuerySize] = EFFECT_GUARDED,
    [OpImageQueryLevels] = EFFECT_GUARDED,
    [OpImageQuerySamples] = EFFECT_GUARDED,
    [OpFragmentMaskFetchAMD] = EFFECT_GUARDED,
    [OpFragmentFetchAMD] = EFFECT_GUARDED,

    /* Derivatives, explicit or implicit; a gather may take a bias */
    [OpDPdx] = EFFECT_DERIVATIVE,
    [OpDPdy] = EFFECT_DERIVATIVE,
    [OpFwidth] = EFFECT_DERIVATIVE,
    [OpDPdxFine] = EFFECT_DERIVATIVE,
    [OpDPdyFine] = EFFECT_DERIVATIVE,
    [OpFwidthFine] = EFFECT_DERIVATIVE,
    [OpDPdxCoarse] = EFFECT_DERIVATIVE,
    [OpDPdyCoarse] = EFFECT_DERIVATIVE,
    [OpFwidthCoarse] = EFFECT_DERIVATIVE,
    [OpImageSampleImplicitLod] = EFFECT_DERIVATIVE,
    [OpImageSampleDrefImplicitLod] = EFFECT_DERIVATIVE,
    [OpImageSampleProjImplicitLod] = EFFECT_DERIVATIVE,
    [OpImageSampleProjDrefImplicitLod] = EFFECT_DERIVATIVE,
    [OpImageSparseSampleImplicitLod] = EFFECT_DERIVATIVE,
    [OpImageSparseSampleDrefImplicitLod] = EFFECT_DERIVATIVE,
    [OpImageQueryLod] = EFFECT_DERIVATIVE,
    [OpImageGather] = EFFECT_DERIVATIVE,
    [OpImageDrefGather] = EFFECT_DERIVATIVE,
    [OpImageSparseGather] = EFFECT_DERIVATIVE,
    [OpImageSparseDrefGather] = EFFECT_DERIVATIVE,
    [OpImageGatherQCOM] = EFFECT_DERIVATIVE,

    /* Memory and changing state */
    [OpVariable] = EFFECT_READS,
    [OpUntypedVariableKHR] = EFFECT_READS,
    [OpPhi] = EFFECT_READS,
    [OpLoad] = EFFECT_READS,
    [OpImageRead] = EFFECT_READS,
    [OpImageSparseRead] = EFFECT_READS,
    [OpColorAttachmentReadEXT] = EFFECT_READS,
    [OpDepthAttachmentReadEXT] = EFFECT_READS,
    [OpStencilAttachmentReadEXT] = EFFECT_READS,
    [OpIsHelperInvocationEXT] = EFFECT_READS,
    [OpReadClockKHR] = EFFECT_READS,
    [OpRayQueryGetIntersectionTypeKHR] = EFFECT_READS,
    [OpRayQueryGetIntersectionTriangleVertexPositionsKHR] = EFFECT_READS,
    [OpRayQueryGetIntersectionClusterIdNV] = EFFECT_READS,
    [OpRayQueryGetIntersectionSpherePositionNV] = EFFECT_READS,
    [OpRayQueryGetIntersectionSphereRadiusNV] = EFFECT_READS,
    [OpRayQueryGetIntersectionLSSPositionsNV] = EFFECT_READS,
    [OpRayQueryGetIntersectionLSSRadiiNV] = EFFECT_READS,
    [OpRayQueryGetIntersectionLSSHitValueNV] = EFFECT_READS,
    [OpRayQueryIsSphereHitNV] = EFFECT_READS,
    [OpRayQueryIsLSSHitNV] = EFFECT_READS,
    [OpRayQueryGetRayTMinKHR] = EFFECT_READS,
    [OpRayQueryGetRayFlagsKHR] = EFFECT_READS,
    [OpRayQueryGetIntersectionTKHR] = EFFECT_READS,
    [OpRayQueryGetIntersectionInstanceCustomIndexKHR] = EFFECT_READS,
    [OpRayQueryGetIntersectionInstanceIdKHR] = EFFECT_READS,
    [OpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR] = EFFECT_READS,
    [OpRayQueryGetIntersectionGeometryIndexKHR] = EFFECT_READS,
    [OpRayQueryGetIntersectionPrimitiveIndexKHR] = EFFECT_READS,
    [OpRayQueryGetIntersectionBarycentricsKHR] = EFFECT_READS,
    [OpRayQueryGetIntersectionFrontFaceKHR] = EFFECT_READS,
    [OpRayQueryGetIntersectionCandidateAABBOpaqueKHR] = EFFECT_READS,
    [OpRayQueryGetIntersectionObjectRayDirectionKHR] = EFFECT_READS,
    [OpRayQueryGetIntersectionObjectRayOriginKHR] = EFFECT_READS,
    [OpRayQueryGetWorldRayDirectionKHR] = EFFECT_READS,
    [OpRayQueryGetWorldRayOriginKHR] = EFFECT_READS,
    [OpRayQueryGetIntersectionObjectToWorldKHR] = EFFECT_READS,
    [OpRayQueryGetIntersectionWorldToObjectKHR] = EFFECT_READS,

    /* Other invocations */
    [OpGroupNonUniformElect] = EFFECT_READS,
    [OpGroupNonUniformAll] = EFFECT_READS,
    [OpGroupNonUniformAny] = EFFECT_READS,
    [OpGroupNonUniformAllEqual] = EFFECT_READS,
    [OpGroupNonUniformBroadcast] = EFFECT_READS,
    [OpGroupNonUniformBroadcastFirst] = EFFECT_READS,
    [OpGroupNonUniformBallot] = EFFECT_READS,
    [OpGroupNonUniformInverseBallot] = EFFECT_READS,
    [OpGroupNonUniformBallotBitExtract] = EFFECT_READS,
    [OpGroupNonUniformBallotBitCount] = EFFECT_READS,
    [OpGroupNonUniformBallotFindLSB] = EFFECT_READS,
    [OpGroupNonUniformBallotFindMSB] = EFFECT_READS,
    [OpGroupNonUniformShuffle] = EFFECT_READS,
    [OpGroupNonUniformShuffleXor] = EFFECT_READS,
    [OpGroupNonUniformShuffleUp] = EFFECT_READS,
    [OpGroupNonUniformShuffleDown] = EFFECT_READS,
    [OpGroupNonUniformIAdd] = EFFECT_READS,
    [OpGroupNonUniformFAdd] = EFFECT_READS,
    [OpGroupNonUniformIMul] = EFFECT_READS,
    [OpGroupNonUniformFMul] = EFFECT_READS,
    [OpGroupNonUniformSMin] = EFFECT_READS,
    [OpGroupNonUniformUMin] = EFFECT_READS,
    [OpGroupNonUniformFMin] = EFFECT_READS,
    [OpGroupNonUniformSMax] = EFFECT_READS,
    [OpGroupNonUniformUMax] = EFFECT_READS,
    [OpGroupNonUniformFMax] = EFFECT_READS,
    [OpGroupNonUniformBitwiseAnd] = EFFECT_READS,
    [OpGroupNonUniformBitwiseOr] = EFFECT_READS,
    [OpGroupNonUniformBitwiseXor] = EFFECT_READS,
    [OpGroupNonUniformLogicalAnd] = EFFECT_READS,
    [OpGroupNonUniformLogicalOr] = EFFECT_READS,
    [OpGroupNonUniformLogicalXor] = EFFECT_READS,
    [OpGroupNonUniformQuadBroadcast] = EFFECT_READS,
    [OpGroupNonUniformQuadSwap] = EFFECT_READS,
    [OpGroupNonUniformQuadAllKHR] = EFFECT_READS,
    [OpGroupNonUniformQuadAnyKHR] = EFFECT_READS,
    [OpGroupNonUniformPartitionEXT] = EFFECT_READS,
    [OpGroupNonUniformRotateKHR] = EFFECT_READS,
    [OpSubgroupBallotKHR] = EFFECT_READS,
    [OpSubgroupFirstInvocationKHR] = EFFECT_READS,
    [OpSubgroupAllKHR] = EFFECT_READS,
    [OpSubgroupAnyKHR] = EFFECT_READS,
    [OpSubgroupAllEqualKHR] = EFFECT_READS,
    [OpSubgroupReadInvocationKHR] = EFFECT_READS,
    [OpCooperativeMatrixConvertUseEXT] = EFFECT_READS,
    [OpCooperativeMatrixTransposeNV] = EFFECT_READS,
};

Effect ext_instruction_effect(ExtSet set, uint32_t number)
{
    if (!grammar_ext_instruction(set, number))
        return EFFECT_ANY;
    switch (set) {
    case EXT_SET_GLSL:
        if (number >= GlslInterpolateAtCentroid && number <= GlslInterpolateAtOffset)
            return EFFECT_DERIVATIVE;
        return glsl_op_is_pure(number) ? EFFECT_PURE : EFFECT_ANY; /* two store through a pointer */
    case EXT_SET_OPENCL: return EFFECT_GUARDED; /* the IR excepts those that take a pointer */
    case EXT_SET_AMD_TRINARY_MINMAX: return EFFECT_PURE;
    case EXT_SET_AMD_GCN_SHADER:
    case EXT_SET_AMD_SHADER_BALLOT:
    case EXT_SET_AMD_EXPLICIT_VERTEX_PARAMETER: return EFFECT_READS;
    default: return EFFECT_ANY;
    }
}

Effect load_effect(uint32_t mask)
{
    const uint32_t plain = MemoryAccessAlignedMask | MemoryAccessNontemporalMask |
                           MemoryAccessNonPrivatePointerMask | MemoryAccessAliasScopeINTELMaskMask |
                           MemoryAccessNoAliasINTELMaskMask;
    return mask & ~plain ? EFFECT_ANY : EFFECT_READS;
}

Effect image_read_effect(uint32_t mask)
{
    const uint32_t plain = ImageOperandsLodMask | ImageOperandsConstOffsetMask |
                           ImageOperandsOffsetMask | ImageOperandsSampleMask |
                           ImageOperandsNonPrivateTexelMask | ImageOperandsSignExtendMask |
                           ImageOperandsZeroExtendMask | ImageOperandsNontemporalMask;
    return mask & ~plain ? EFFECT_ANY : EFFECT_READS;
}

bool extension_op_is_type(uint32_t opcode)
{
    const GrammarInstruction *instruction = grammar_instruction(opcode);
    if (!instruction->has_result || instruction->has_type)
        return false;
    /* The grammar files some vendors' types under other classes. */
    return instruction->instruction_class == CLASS_TYPE_DECLARATION ||
           starts_with(op_name(opcode), "OpType");
}

bool extension_op_is_constant(uint32_t opcode)
{
    const GrammarInstruction *instruction = grammar_instruction(opcode);
    return (instruction->instruction_class == CLASS_CONSTANT_CREATION && instruction->has_result) ||
           opcode == OpConstantFunctionPointerINTEL || opcode == OpConstantStringAMDX ||
           opcode == OpSpecConstantStringAMDX;
}

bool op_is_spec_constant(uint32_t opcode)
{
    return op_is_constant(opcode) && starts_with(op_name(opcode), "OpSpec");
}

bool op_is_commutative(uint32_t opcode)
{
    switch (opcode) {
    case OpIAdd:
    case OpFAdd:
    case OpIMul:
    case OpFMul:
    case OpDot:
    case OpBitwiseOr:
    case OpBitwiseXor:
    case OpBitwiseAnd:
    case OpLogicalEqual:
    case OpLogicalNotEqual:
    case OpLogicalOr:
    case OpLogicalAnd:
    case OpIEqual:
    case OpINotEqual:
    case OpFOrdEqual:
    case OpFUnordEqual:
    case OpFOrdNotEqual:
    case OpFUnordNotEqual: return true;
    default: return false;
    }
}
