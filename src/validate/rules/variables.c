/* The rules for variables: what each storage class may hold. */
#include "validate/rules/rules.h"

static bool is_buffer_storage(uint32_t storage_class)
{
    return storage_class == StorageClassUniform || storage_class == StorageClassStorageBuffer ||
           storage_class == StorageClassPushConstant;
}

static void check_initializer(Validator *v, uint32_t storage_class, Id value)
{
    require(v,
            storage_class != StorageClassInput && storage_class != StorageClassPushConstant &&
                storage_class != StorageClassTaskPayloadWorkgroupEXT,
            "a variable in %s cannot have an initializer", storage_name(storage_class));
    if (storage_class == StorageClassWorkgroup)
        vulkan_require(
            v, ir_op(v->m, value) == OpConstantNull,
            "a Workgroup variable's initializer must be OpConstantNull" VUID("OpVariable-04734"));
    else
        vulkan_require(v,
                       storage_class == StorageClassOutput ||
                           storage_class == StorageClassPrivate ||
                           storage_class == StorageClassFunction,
                       "a variable in %s cannot have an initializer" VUID("OpVariable-04651"),
                       storage_name(storage_class));
    if (is_decorated(v, v->id, DECORATION(LinkageAttributes)))
        require(v, ir_linkage(v->m, v->id, NULL) != LinkageTypeImport,
                "an imported variable cannot have an initializer");
}

static void check_booleans(Validator *v, uint32_t storage_class, Id type)
{
    if (storage_class == StorageClassInput || storage_class == StorageClassOutput)
        require(v, is_decorated(v, v->id, DECORATION(BuiltIn)) || contains(v, type, HAS_BUILT_IN),
                "only a built-in input or output can be boolean%s", IF_VULKAN(v, "Input-07290"));
    else if (is_buffer_storage(storage_class) || storage_class == StorageClassShaderRecordBufferKHR)
        require(v, false, "a boolean cannot be stored in %s", storage_name(storage_class));
}

bool may_store_narrow(const Validator *v, uint32_t storage_class, Id type, bool bytes)
{
    bool buffer_block = is_decorated(v, innermost_element(v->m, type), DECORATION(BufferBlock));
    switch (storage_class) {
    case StorageClassUniform:
        if (!buffer_block || bytes)
            return has_capability(v, bytes ? CapabilityUniformAndStorageBuffer8BitAccess
                                           : CapabilityUniformAndStorageBuffer16BitAccess) ||
                   (buffer_block && has_capability(v, CapabilityStorageBuffer8BitAccess));
        /* fall through */
    case StorageClassStorageBuffer:
        return has_capability(v, bytes ? CapabilityStorageBuffer8BitAccess
                                       : CapabilityStorageBuffer16BitAccess);
    case StorageClassPushConstant:
        return has_capability(v, bytes ? CapabilityStoragePushConstant8
                                       : CapabilityStoragePushConstant16);
    case StorageClassInput:
    case StorageClassOutput: return !bytes && has_capability(v, CapabilityStorageInputOutput16);
    case StorageClassWorkgroup:
        return has_capability(v, bytes ? CapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR
                                       : CapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR);
    default: return false;
    }
}

static void check_narrow_types(Validator *v, uint32_t storage_class, Id type)
{
    uint32_t narrow = note_of(v, type)->contents & v->rules->storage_only;
    require(v, !(narrow & HAS_INT8) || may_store_narrow(v, storage_class, type, true),
            "no declared capability allows 8-bit types in %s", storage_name(storage_class));
    require(v, !(narrow & ~HAS_INT8) || may_store_narrow(v, storage_class, type, false),
            "no declared capability allows 16-bit types in %s", storage_name(storage_class));
}

static void check_held_pointer(Validator *v, uint32_t storage_class)
{
    if (v->rules->relaxed_pointers || v->rules->addressing != AddressingModelLogical)
        return;
    if (need_capability(v, CapabilityVariablePointersStorageBuffer,
                        "a variable that holds a pointer"))
        require(v, storage_class == StorageClassFunction || storage_class == StorageClassPrivate,
                "a logical pointer can be held only in Function or Private");
    Id held = innermost_element(v->m, variable_data_type(v->m, v->id));
    uint32_t target = ir_arg(v->m, held, 0);
    require(v,
            !has_trait(v, held, FORM_POINTER) || target == StorageClassStorageBuffer ||
                target == StorageClassWorkgroup,
            "a variable can hold a logical pointer only to StorageBuffer or Workgroup");
}

static void check_vulkan_resource(Validator *v, uint32_t storage_class, Id type)
{
    const Module *m = v->m;
    Id element = type_is_array(m, type) ? ir_arg(m, type, 0) : type;
    bool block = is_decorated(v, element, DECORATION(Block));
    bool bound = is_decorated(v, v->id, DECORATION(DescriptorSet)) &&
                 is_decorated(v, v->id, DECORATION(Binding));
    require(v,
            bound || v->rules->before_legalization || storage_class == StorageClassPushConstant ||
                is_decorated(v, v->id, DECORATION(BuiltIn)),
            "a resource needs a DescriptorSet and a Binding" VUID("UniformConstant-06677"));
    if (storage_class == StorageClassUniformConstant) {
        require(v,
                ir_is_opaque_type(m, element) || ir_op(m, element) == OpTypeTensorARM ||
                    v->rules->before_legalization,
                "a UniformConstant variable must be a handle or an array of handles" VUID(
                    "UniformConstant-04655"));
    } else if (storage_class == StorageClassPushConstant) {
        require(v, ir_op(m, type) == OpTypeStruct,
                "push constants must be a struct" VUID("PushConstant-06808"));
    } else {
        require(v, ir_op(m, element) == OpTypeStruct,
                "a buffer must be a struct or an array of structs" VUID("Uniform-06807"));
    }
    if (storage_class == StorageClassUniform)
        require(v, block || is_decorated(v, element, DECORATION(BufferBlock)),
                "the struct must be decorated Block or BufferBlock" VUID("Uniform-06676"));
    else if (storage_class != StorageClassUniformConstant)
        require(v, block, "the struct must be decorated Block" VUID("PushConstant-06675"));
}

static void check_vulkan_runtime_array(Validator *v, uint32_t storage_class, Id type)
{
    bool allowed = storage_class == StorageClassStorageBuffer ||
                   storage_class == StorageClassUniform ||
                   storage_class == StorageClassUniformConstant;
    if (ir_op(v->m, type) == OpTypeRuntimeArray)
        allowed &= has_capability(v, CapabilityRuntimeDescriptorArray);
    else
        allowed |= storage_class == StorageClassShaderRecordBufferKHR ||
                   storage_class == StorageClassWorkgroup ||
                   storage_class == StorageClassNodePayloadAMDX;
    require(v, allowed,
            "a runtime array must end a buffer, or be an array of descriptors with the capability "
            "RuntimeDescriptorArray" VUID("OpTypeRuntimeArray-04680"));
}

static bool may_have_layout(const Validator *v, uint32_t storage_class, Id type)
{
    switch (storage_class) {
    case StorageClassUniformConstant: return is_decorated(v, v->id, DECORATION(BuiltIn));
    case StorageClassWorkgroup:
        return has_capability(v, CapabilityWorkgroupMemoryExplicitLayoutKHR) &&
               is_decorated(v, innermost_element(v->m, type), DECORATION(Block));
    case StorageClassFunction:
    case StorageClassPrivate: return !is_at_least(v, 5) || v->rules->before_legalization;
    default: return true;
    }
}

static void check_vulkan_vectors(Validator *v, uint32_t storage_class, Id type)
{
    bool is_private = storage_class == StorageClassFunction || storage_class == StorageClassPrivate;
    bool laid_out = is_buffer_storage(storage_class) ||
                    storage_class == StorageClassShaderRecordBufferKHR ||
                    (storage_class == StorageClassWorkgroup && contains(v, type, HAS_BLOCK));
    require(v,
            is_private || !contains(v, type, HAS_VECTOR_BY_ID) ||
                has_capability(v, CapabilityLongVectorEXT),
            "a cooperative vector can be held only in Function or Private");
    require(v, !laid_out || !contains(v, type, HAS_SPECIALIZED_VECTOR),
            "a vector of specialized length has no explicit layout" VUID("Function-12294"));
    require(v,
            is_private || laid_out || storage_class == StorageClassWorkgroup ||
                !contains(v, type, HAS_LONG_VECTOR),
            "a vector of more than 4 components cannot be in %s" VUID("Type-12297"),
            storage_name(storage_class));
}

static void check_tile_variable(Validator *v, uint32_t storage_class, Id type)
{
    const Inst *inst = ir_inst(v->m, innermost_element(v->m, type));
    const ImageTypeOperands *image = inst->op == OpTypeImage ? as_image_type(inst) : NULL;
    if (storage_class == StorageClassTileImageEXT) {
        require(v, image && image->dim == DimTileImageDataEXT, "TileImageEXT is for tile images");
        return;
    }
    require(v, !image || (image->dim == Dim2D && image->sampled),
            "a tile attachment must be 2D, with Sampled 1 or 2");
    require(v,
            is_decorated(v, v->id, DECORATION(DescriptorSet)) &&
                is_decorated(v, v->id, DECORATION(Binding)),
            "a tile attachment needs a DescriptorSet and a Binding");
}

static void check_vulkan_variable(Validator *v, uint32_t storage_class, Id type)
{
    bool interface = storage_class == StorageClassInput || storage_class == StorageClassOutput;
    if (is_buffer_storage(storage_class) || storage_class == StorageClassUniformConstant)
        check_vulkan_resource(v, storage_class, type);
    if (contains(v, type, HAS_RUNTIME_ARRAY) && v->inst->op == OpVariable)
        check_vulkan_runtime_array(v, storage_class, type);
    require(v, !contains(v, type, HAS_LAYOUT) || may_have_layout(v, storage_class, type),
            "a type with an explicit layout cannot be used in %s" VUID("None-10684"),
            storage_name(storage_class));
    if (contains(v, type, HAS_VECTOR_BY_ID | HAS_LONG_VECTOR))
        check_vulkan_vectors(v, storage_class, type);
    if (interface) {
        require(v, !contains(v, type, HAS_PHYSICAL_POINTER),
                "an input or output cannot contain a physical pointer" VUID("Input-09557"));
        require(v, !contains(v, type, HAS_ENCODED_FLOAT),
                "an input or output cannot be a bfloat16 or 8-bit float" VUID("OpTypeFloat-10370"));
    } else {
        require(v,
                !is_decorated(v, v->id, DECORATION(Invariant)) &&
                    (ir_op(v->m, type) != OpTypeStruct || !contains(v, type, HAS_INVARIANT)),
                "only inputs and outputs can be Invariant" VUID("Invariant-04677"));
    }
}

void check_variable_rules(Validator *v)
{
    const Inst *inst = v->inst;
    uint32_t storage_class = inst->args[0], initializer = inst->op == OpVariable ? 1 : 2;
    Id type = variable_data_type(v->m, v->id);
    bool is_private = storage_class == StorageClassFunction || storage_class == StorageClassPrivate;
    note_of(v, v->id)->root = v->id;
    /* Globals come first, so the count is theirs until a function starts it anew. */
    if (is_strict(v))
        check_limit(v, v->function ? SPK_MAX_LOCAL_VARIABLES : SPK_MAX_GLOBAL_VARIABLES,
                    ++v->rules->variable_count);
    require(v,
            storage_class != StorageClassGeneric &&
                storage_class != StorageClassPhysicalStorageBuffer,
            "a variable cannot be in %s", storage_name(storage_class));
    if (inst->count > initializer)
        check_initializer(v, storage_class, inst->args[initializer]);
    if (!type) {
        require(v, !is_private && storage_class != StorageClassWorkgroup,
                "an untyped variable in %s needs a data type", storage_name(storage_class));
        vulkan_require(v,
                       storage_class != StorageClassUniformConstant ||
                           is_decorated(v, v->id, DECORATION(BuiltIn)),
                       "an untyped variable without a data type must be a descriptor heap" VUID(
                           "OpUntypedVariableKHR-11347"));
        vulkan_require(v, storage_class == StorageClassUniformConstant,
                       "an untyped variable needs a data type" VUID("OpUntypedVariableKHR-11167"));
        return;
    }

    if (storage_class == StorageClassTileImageEXT ||
        storage_class == StorageClassTileAttachmentQCOM)
        check_tile_variable(v, storage_class, type);
    if (contains(v, type, HAS_BOOL))
        check_booleans(v, storage_class, type);
    if (contains(v, type, v->rules->storage_only))
        check_narrow_types(v, storage_class, type);
    if (contains(v, type, HAS_LOGICAL_POINTER))
        check_held_pointer(v, storage_class);
    require(v, is_private || !contains(v, type, HAS_COOPERATIVE_MATRIX),
            "a cooperative matrix can be held only in Function or Private");
    if (v->rules->vulkan)
        check_vulkan_variable(v, storage_class, type);

    bool laid_out = is_buffer_storage(storage_class) ||
                    (storage_class == StorageClassWorkgroup &&
                     has_capability(v, CapabilityWorkgroupMemoryExplicitLayoutKHR));
    Id block = laid_out ? innermost_element(v->m, type) : 0;
    if (is_decorated(v, block, BLOCKS))
        check_block_layout(v, block, storage_class);
}
