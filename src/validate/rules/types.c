/* The rules for types and constants. */
#include "validate/rules/newest.h"

static void check_unique(Validator *v)
{
    const Inst *inst = v->inst;
    HashTable *table = &v->rules->unique_types;
    uint32_t hash = hash_words(inst->op, inst->args, inst->count);
    HashSlot *slot = hash_first(table, hash);
    for (; slot->value; slot = hash_next(table, slot, hash)) {
        if (ir_same_words(ir_inst(v->m, slot->value), inst)) {
            require(v, v->rules->repeats_types, "this type was already declared as %s",
                    ir_describe(v->m, slot->value));
            return;
        }
    }
    hash_fill(table, slot, hash, v->id);
}

static bool stores_16_bits(const Validator *v)
{
    return has_capability(v, CapabilityStorageBuffer16BitAccess) ||
           has_capability(v, CapabilityStoragePushConstant16) ||
           has_capability(v, CapabilityStorageInputOutput16) ||
           has_capability(v, CapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR);
}

static uint32_t check_int(Validator *v, uint32_t width)
{
    require(v, !v->inst->args[1] || !has_capability(v, CapabilityKernel),
            "a kernel's integer types must have a signedness of 0");
    if (has_capability(v, CapabilityArbitraryPrecisionIntegersALTERA))
        return 0;
    switch (width) {
    case 4: need_capability(v, CapabilityInt4TypeINTEL, "a 4-bit integer"); return 0;
    case 8:
        if (!has_capability(v, CapabilityStorageBuffer8BitAccess) &&
            !has_capability(v, CapabilityStoragePushConstant8) &&
            !has_capability(v, CapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR))
            need_capability(v, CapabilityInt8, "an 8-bit integer");
        return HAS_INT8;
    case 16:
        if (!stores_16_bits(v) && !v->rules->amd_int16)
            need_capability(v, CapabilityInt16, "a 16-bit integer");
        return HAS_INT16;
    case 64: need_capability(v, CapabilityInt64, "a 64-bit integer"); return HAS_64_BITS;
    default: return HAS_32_BITS;
    }
}

static uint32_t check_float(Validator *v, uint32_t width)
{
    if (v->inst->count > 1) {
        uint32_t expected = encoding_width(v->inst->args[1]);
        require(v, !expected || width == expected, "the width does not suit the encoding");
        v->rules->has_encoded_floats = true;
        return HAS_ENCODED_FLOAT;
    }
    if (width == 64)
        need_capability(v, CapabilityFloat64, "a 64-bit float");
    if (width == 16 && !stores_16_bits(v) && !has_capability(v, CapabilityFloat16Buffer) &&
        !v->rules->amd_float16)
        need_capability(v, CapabilityFloat16, "a 16-bit float");
    return width == 16 ? HAS_FLOAT16 : width == 64 ? HAS_64_BITS : HAS_32_BITS;
}

static uint32_t check_vector(Validator *v)
{
    uint32_t lanes = v->facts[v->id].lanes, contents = lanes > 4 ? HAS_LONG_VECTOR : 0;
    if (v->inst->op == OpTypeVectorIdEXT)
        return contents | HAS_VECTOR_BY_ID | (lanes ? 0 : HAS_SPECIALIZED_VECTOR);
    if (v->inst->args[1] > 4 && !has_capability(v, CapabilityLongVectorEXT) &&
        !has_capability(v, CapabilityVectorAnyINTEL))
        need_capability(v, CapabilityVector16, "a vector of more than 4 components");
    if (has_trait(v, v->inst->args[0], FORM_POINTER))
        need_capability(v, CapabilityMaskedGatherScatterINTEL, "a vector of pointers");
    return contents;
}

static uint32_t check_array(Validator *v)
{
    const Inst *inst = v->inst;
    Id element = inst->args[0];
    bool strided = is_decorated(v, v->id, DECORATION(ArrayStride));
    vulkan_require(v, ir_op(v->m, element) != OpTypeRuntimeArray,
                   "a runtime array cannot be an element" VUID("OpTypeRuntimeArray-04680"));
    require(v,
            !strided || !is_decorated(v, element, BLOCKS) || !has_capability(v, CapabilityShader),
            "an array of blocks cannot have an ArrayStride");
    uint32_t contents = strided ? HAS_LAYOUT : 0;
    if (inst->op == OpTypeRuntimeArray)
        return contents | HAS_RUNTIME_ARRAY;
    return contents | (ir_is_constant(v->m, inst->args[1]) ? 0 : HAS_SPECIALIZED_ARRAY);
}

static uint32_t check_struct(Validator *v)
{
    const Inst *inst = v->inst;
    StructNote *note = struct_note(v, v->id);
    bool block = is_decorated(v, v->id, BLOCKS);
    uint32_t contents = 0, built_ins = 0;
    for (uint32_t i = 0; i < inst->count; i++) {
        Id member = inst->args[i];
        contents |= note_of(v, member)->contents;
        if (ir_op(v->m, member) == OpTypeStruct)
            note->depth = MAX(note->depth, struct_note(v, member)->depth);
        built_ins += (note->members[i] & DECORATION(BuiltIn)) != 0;
        require(v, ir_op(v->m, member) != OpTypeStruct || !contains(v, member, HAS_BUILT_IN),
                "a struct of built-ins cannot be a member of another");
        vulkan_require(v,
                       ir_op(v->m, member) != OpTypeRuntimeArray || (block && i + 1 == inst->count),
                       "a runtime array must be the last member of a Block or BufferBlock" VUID(
                           "OpTypeRuntimeArray-04680"));
    }
    check_limit(v, SPK_MAX_STRUCT_MEMBERS, inst->count);
    check_limit(v, SPK_MAX_STRUCT_DEPTH, ++note->depth);
    require(v, !block || !(contents & HAS_BLOCK), "a block cannot contain another block");
    require(v, !built_ins || built_ins == inst->count,
            "if one member of a struct is a built-in, all must be");
    bool handles_allowed = has_capability(v, CapabilityBindlessTextureNV);
    vulkan_require(v,
                   !(contents & (has_capability(v, CapabilityDescriptorHeapEXT) ? HAS_OTHER_OPAQUE
                                                                                : HAS_OPAQUE)) ||
                       handles_allowed || v->rules->before_legalization,
                   "a struct cannot contain an opaque type" VUID("None-04667"));

    if (block || note->of_any_member & (DECORATION(Offset) | DECORATION(MatrixStride)))
        contents |= HAS_LAYOUT;
    if (note->of_any_member & DECORATION(Invariant))
        contents |= HAS_INVARIANT;
    if (note->of_any_member & DECORATION(Location))
        contents |= HAS_LOCATION;
    return contents | (block ? HAS_BLOCK : 0) | (built_ins ? HAS_BUILT_IN : 0);
}

static bool is_vulkan_storage(uint32_t storage_class)
{
    return storage_class != StorageClassCrossWorkgroup && storage_class != StorageClassGeneric &&
           storage_class != StorageClassAtomicCounter &&
           storage_class != StorageClassCodeSectionINTEL;
}

static uint32_t check_pointer(Validator *v, uint32_t storage_class)
{
    vulkan_require(v, is_vulkan_storage(storage_class),
                   "Vulkan does not have the storage class %s" VUID("None-04643"),
                   storage_name(storage_class));
    if (v->inst->op == OpTypeUntypedPointerKHR && v->rules->vulkan &&
        storage_class == StorageClassWorkgroup)
        need_capability(v, CapabilityWorkgroupMemoryExplicitLayoutKHR,
                        "an untyped Workgroup pointer");
    if (v->inst->op == OpTypeUntypedPointerKHR)
        vulkan_require(
            v,
            storage_class != StorageClassFunction && storage_class != StorageClassPrivate &&
                storage_class != StorageClassInput && storage_class != StorageClassOutput,
            "an untyped pointer cannot be to %s" VUID("OpTypeUntypedPointerKHR-11417"),
            storage_name(storage_class));
    else
        require(v,
                ir_op(v->m, v->inst->args[1]) != OpTypeFunction ||
                    has_capability(v, CapabilityFunctionPointersINTEL),
                "there are no pointers to functions");
    if (storage_class != StorageClassPhysicalStorageBuffer)
        return HAS_LOGICAL_POINTER;
    if (v->inst->op == OpTypePointer && is_decorated(v, v->inst->args[1], BLOCKS))
        check_block_layout(v, v->inst->args[1], storage_class);
    return HAS_PHYSICAL_POINTER;
}

/* Returns what the type adds to the contents of its element. */
static uint32_t check_type(Validator *v)
{
    const Inst *inst = v->inst;
    switch (inst->op) {
    case OpTypeVoid: return HAS_NO_NULL;
    case OpTypeMatrix: return HAS_MATRIX;
    case OpTypeBool: return HAS_BOOL;
    case OpTypeInt: return check_int(v, inst->args[0]);
    case OpTypeFloat: return check_float(v, inst->args[0]);
    case OpTypeVector:
    case OpTypeVectorIdEXT: return check_vector(v);
    case OpTypeArray:
    case OpTypeRuntimeArray: return check_array(v);
    case OpTypeStruct: return check_struct(v);
    case OpTypePointer:
    case OpTypeUntypedPointerKHR: return check_pointer(v, inst->args[0]);
    case OpTypeFunction:
        check_limit(v, SPK_MAX_FUNCTION_ARGS, REST_COUNT(inst, FunctionType));
        return 0;
    case OpTypeCooperativeMatrixKHR:
    case OpTypeCooperativeMatrixNV: check_cooperative_matrix_type(v); return HAS_COOPERATIVE_MATRIX;
    case OpTypeTensorLayoutNV:
    case OpTypeTensorViewNV: check_tensor_addressing_type(v); return 0;
    case OpTypeTensorARM: return check_tensor_type(v);
    case OpTypeGraphARM: check_graph_type(v); return 0;
    case OpTypeSampledImage:
        check_image_type(v);
        return HAS_HANDLE | HAS_OPAQUE | HAS_DESCRIPTOR | HAS_OTHER_OPAQUE | HAS_NO_NULL;
    case OpTypeImage:
        check_image_type(v);
        /* fall through */
    case OpTypeSampler: return HAS_HANDLE | HAS_OPAQUE | HAS_DESCRIPTOR | HAS_NO_NULL;
    case OpTypeAccelerationStructureKHR: /* spirv-val lets a struct hold one, and DXC makes such */
        return HAS_HANDLE | HAS_DESCRIPTOR | HAS_NO_NULL;
    case OpTypeBufferEXT:
        require(v,
                inst->args[0] == StorageClassUniform || inst->args[0] == StorageClassStorageBuffer,
                "a buffer must be in Uniform or StorageBuffer");
        return HAS_OPAQUE | HAS_DESCRIPTOR;
    case OpTypeRayQueryKHR:
    case OpTypeHitObjectNV:
    case OpTypeHitObjectEXT: return HAS_OTHER_OPAQUE;
    case OpTypeOpaque:
    case OpTypeEvent:
    case OpTypeDeviceEvent:
    case OpTypeReserveId:
    case OpTypeQueue:
    case OpTypePipe:
    case OpTypePipeStorage:
    case OpTypeNamedBarrier: return HAS_OPAQUE | HAS_OTHER_OPAQUE;
    default: return 0;
    }
}

void check_type_rules(Validator *v)
{
    const Inst *inst = v->inst;
    if (inst->op == OpTypeForwardPointer) {
        bool physical = inst->args[1] == StorageClassPhysicalStorageBuffer;
        note_of(v, inst->args[0])->contents = physical ? HAS_PHYSICAL_POINTER : HAS_LOGICAL_POINTER;
        vulkan_require(v, physical,
                       "a forward pointer must be to PhysicalStorageBuffer" VUID(
                           "OpTypeForwardPointer-04711"));
        return;
    }
    uint32_t contents = check_type(v);
    if (inst->op != OpTypeStruct && inst->op != OpTypeTensorARM)
        contents |= note_of(v, ir_element_type(v->m, v->id, 0))->contents;
    if (inst->op == OpTypeNodePayloadArrayAMDX) /* its payloads lie elsewhere */
        contents &= ~(uint32_t)HAS_LAYOUT;
    note_of(v, v->id)->contents = contents;
    if (!type_is_array(v->m, v->id) && inst->op != OpTypeStruct &&
        inst->op != OpTypeNodePayloadArrayAMDX && !has_trait(v, v->id, FORM_POINTER))
        check_unique(v);
}

static void check_literal(Validator *v)
{
    uint32_t width = v->facts[v->id].width, word = v->inst->args[0];
    if (width >= 32)
        return;
    bool is_signed = has_trait(v, v->id, OF_SIGNED);
    uint32_t extended =
        is_signed ? (uint32_t)sign_extend(word, width) : word & (uint32_t)low_bits(width);
    require(v, word == extended, "the bits above the type's width must %s",
            is_signed ? "repeat the sign" : "be zero");
}

static void check_spec_operation(Validator *v, uint32_t op)
{
    switch (op) {
    case OpUConvert:
        require(v, is_at_least(v, 4) || has_capability(v, CapabilityKernel) || v->rules->amd_int16,
                "UConvert in a constant needs SPIR-V 1.4");
        /* fall through */
    case OpSConvert:
    case OpFConvert: check_width_change(v); return;
    case OpCooperativeMatrixLengthKHR:
    case OpCooperativeMatrixLengthNV: check_matrix_length(v, op, ir_arg(v->m, v->id, 1)); return;
    case OpQuantizeToF16: need_capability(v, CapabilityShader, "QuantizeToF16"); return;
    case OpSNegate:
    case OpIAdd:
    case OpISub:
    case OpIMul:
    case OpUDiv:
    case OpSDiv:
    case OpUMod:
    case OpSRem:
    case OpSMod:
    case OpVectorShuffle:
    case OpCompositeExtract:
    case OpCompositeInsert: return;
    default:
        if ((op < OpLogicalEqual || op > OpSLessThanEqual) &&
            (op < OpShiftRightLogical || op > OpNot) && op_is_known(op))
            need_capability(v, CapabilityKernel, "this operation in a constant");
    }
}

static void check_constant_data(Validator *v)
{
    if (!require(v, is_array_of(v, v->inst->type, INT, 0),
                 "the result must be an array of integers"))
        return;
    uint64_t bits = bits_in_array(v, v->inst->type);
    require(v, !bits || (bits + 31) / 32 == v->inst->count,
            "the data must have as many words as the array takes");
}

void check_constant_rules(Validator *v)
{
    const Inst *inst = v->inst;
    require(v, !contains(v, inst->type, v->rules->storage_only),
            "an 8- or 16-bit constant needs the full capability of its type");
    switch (inst->op) {
    case OpConstant:
    case OpSpecConstant: check_literal(v); break;
    case OpConstantNull:
        require(v, !contains(v, inst->type, HAS_NO_NULL | HAS_RUNTIME_ARRAY | HAS_PHYSICAL_POINTER),
                "type %s has no null value", describe_type(v, inst->type));
        if (has_trait(v, v->id, FORM_POINTER))
            check_variable_pointer(v, v->id);
        break;
    case OpConstantComposite:
    case OpConstantCompositeReplicateEXT:
        ir_foreach_id(inst, ref)
            require(v, !op_is_spec_constant(ir_op(v->m, *ref)),
                    "a plain constant cannot contain the specialization constant %s",
                    ir_describe(v->m, *ref));
        /* fall through */
    case OpSpecConstantComposite:
    case OpSpecConstantCompositeReplicateEXT:
        if (ir_op(v->m, inst->type) == OpTypeTensorARM)
            check_tensor_parts(v);
        break;
    case OpConstantSizeOfEXT:
        expect_result(v, INT | WIDTH_32 | WIDTH_64);
        require(v, has_trait(v, inst->args[0], IS_TYPE) && is_descriptor_type(v, inst->args[0]),
                "the operand must be a descriptor type");
        break;
    case OpConstantPipeStorage: check_kernel_rules(v); break;
    case OpConstantSampler:
        require(v, ir_op(v->m, inst->type) == OpTypeSampler, "the result must be a sampler");
        break;
    case OpConstantDataKHR:
    case OpSpecConstantDataKHR: check_constant_data(v); break;
    case OpSpecConstantOp: check_spec_operation(v, inst->args[0]); break;
    default: break;
    }
}
