/* The rules for pointers and memory access. */
#include "validate/rules/rules.h"

static bool may_vary(const Validator *v, uint32_t storage_class)
{
    return (storage_class == StorageClassStorageBuffer &&
            has_capability(v, CapabilityVariablePointersStorageBuffer)) ||
           (storage_class == StorageClassWorkgroup &&
            has_capability(v, CapabilityVariablePointers));
}

void check_variable_pointer(Validator *v, Id pointer)
{
    uint32_t storage_class = ir_storage_of(v->m, pointer);
    if (!is_logical(v, storage_class) || v->rules->relaxed_pointers)
        return;
    v->rules->has_variable_pointers = true;
    require(v, may_vary(v, storage_class),
            "this makes a variable pointer to %s, which no declared capability allows",
            storage_name(storage_class));
}

void check_pointer_result(Validator *v)
{
    const Inst *inst = v->inst;
    if (contains(v, inst->type, HAS_PHYSICAL_POINTER))
        check_block_layout(v, ir_pointee_type(v->m, inst->type), StorageClassPhysicalStorageBuffer);
    switch (inst->op) {
    case OpAccessChain:
    case OpInBoundsAccessChain:
    case OpCopyObject: note_of(v, v->id)->root = note_of(v, inst->args[0])->root; return;
    case OpPhi:
    case OpSelect:
    case OpFunctionCall:
    case OpPtrAccessChain:
    case OpLoad: check_variable_pointer(v, v->id); return;
    case OpUntypedPtrAccessChainKHR:
        v->rules->has_variable_pointers |= !v->rules->relaxed_pointers;
        return;
    case OpInBoundsPtrAccessChain:
        require(v, !is_logical(v, ir_storage_of(v->m, v->id)) || v->rules->relaxed_pointers,
                "OpInBoundsPtrAccessChain cannot take a logical pointer");
        return;
    case OpBitcast:
    case OpConvertUToPtr:
    case OpCompositeExtract:
        require(v,
                !is_logical(v, ir_storage_of(v->m, v->id)) || v->rules->relaxed_pointers ||
                    has_capability(v, CapabilityUntypedPointersKHR) ||
                    (inst->op == OpCompositeExtract &&
                     has_capability(v, CapabilityVariablePointersStorageBuffer)),
                "%s cannot make a logical pointer", op_name(inst->op));
        return;
    default: return;
    }
}

void check_no_logical_pointers(Validator *v)
{
    ir_foreach_id(v->inst, ref)
        if (has_trait(v, *ref, FORM_POINTER) && is_logical(v, ir_storage_of(v->m, *ref)))
            require(v,
                    v->rules->relaxed_pointers || has_capability(v, CapabilityUntypedPointersKHR) ||
                        (v->inst->op != OpBitcast &&
                         has_capability(v, CapabilityVariablePointersStorageBuffer)),
                    "%s cannot take a logical pointer", op_name(v->inst->op));
}

static bool is_shared_storage(uint32_t storage_class)
{
    switch (storage_class) {
    case StorageClassUniformConstant:
    case StorageClassInput:
    case StorageClassOutput:
    case StorageClassPrivate:
    case StorageClassFunction:
    case StorageClassPushConstant: return false;
    default: return true;
    }
}

static uint32_t largest_scalar(const Validator *v, Id type)
{
    return contains(v, type, HAS_64_BITS | HAS_PHYSICAL_POINTER) ? 8
           : contains(v, type, HAS_32_BITS)                      ? 4
           : contains(v, type, HAS_INT16 | HAS_FLOAT16)          ? 2
                                                                 : 1;
}

uint32_t check_memory_operands(Validator *v, uint32_t at, uint32_t storage_class, bool reads,
                               bool writes)
{
    const Inst *inst = v->inst;
    uint32_t mask = at < inst->count ? inst->args[at++] : 0;
    require(v, mask & MemoryAccessAlignedMask || storage_class != StorageClassPhysicalStorageBuffer,
            "an access through a physical pointer must be Aligned%s",
            IF_VULKAN(v, "PhysicalStorageBuffer64-04708"));
    if (!mask)
        return at;
    if (mask & MemoryAccessAlignedMask) {
        uint32_t alignment = inst->args[at++];
        require(v, alignment && !(alignment & (alignment - 1)),
                "the alignment must be a power of two");
        if (storage_class == StorageClassPhysicalStorageBuffer && inst->op <= OpStore)
            require(v, alignment >= largest_scalar(v, inst->type ? inst->type : arg_type(v, 1)),
                    "the alignment is less than the size of the largest scalar%s",
                    IF_VULKAN(v, "PhysicalStorageBuffer64-06314"));
    }
    if (mask & MemoryAccessMakePointerAvailableMask) {
        require(v, writes, "MakePointerAvailable is for writes");
        check_memory_scope(v, at++);
    }
    if (mask & MemoryAccessMakePointerVisibleMask) {
        require(v, reads, "MakePointerVisible is for reads");
        check_memory_scope(v, at++);
    }
    if (mask & MemoryAccessNonPrivatePointerMask)
        require(v, is_shared_storage(storage_class), "NonPrivatePointer cannot be used on %s",
                storage_name(storage_class));
    else
        require(
            v,
            !(mask & (MemoryAccessMakePointerAvailableMask | MemoryAccessMakePointerVisibleMask)),
            "MakePointerAvailable and MakePointerVisible need NonPrivatePointer");
    return at + !!(mask & MemoryAccessAliasScopeINTELMaskMask) +
           !!(mask & MemoryAccessNoAliasINTELMaskMask);
}

static void check_accessed_type(Validator *v, Id type)
{
    require(v, !contains(v, type, HAS_RUNTIME_ARRAY) || v->rules->before_legalization,
            "a runtime array cannot be loaded or stored whole");
    require(v, !contains(v, type, v->rules->storage_only) || !has_trait(v, type, FORM_OTHER),
            "without their capability, 8- and 16-bit types cannot be accessed as aggregates");
}

static void check_writable(Validator *v, uint32_t storage_class)
{
    switch (storage_class) {
    case StorageClassUniformConstant:
    case StorageClassInput:
    case StorageClassPushConstant:
    case StorageClassShaderRecordBufferKHR:
        reject(v, "%s is read-only", storage_name(storage_class));
        break;
    case StorageClassHitAttributeKHR:
        forbid_entries(v, STAGE_ANY_HIT | STAGE_CLOSEST_HIT,
                       "only an intersection shader can write hit attributes");
        break;
    case StorageClassUniform: {
        Id root = note_of(v, v->inst->args[0])->root;
        vulkan_require(v,
                       !root ||
                           !is_decorated(v, innermost_element(v->m, variable_data_type(v->m, root)),
                                         DECORATION(Block)),
                       "a uniform block is read-only" VUID("Uniform-06925"));
        break;
    }
    default: break;
    }
}

static void check_pointer_source(Validator *v)
{
    uint32_t op = ir_op(v->m, v->inst->args[0]);
    require(v, op != OpUndef || v->rules->addressing != AddressingModelLogical,
            "an undefined pointer cannot be accessed");
}

static void check_load(Validator *v)
{
    uint32_t storage_class = arg_storage(v, 0);
    check_pointer_source(v);
    check_accessed_type(v, v->inst->type);
    if (!ir_pointee_type(v->m, arg_type(v, 0))) {
        check_untyped_use(v, as_load(v->inst)->pointer, v->inst->type);
        check_heap_load(v);
    }
    if (storage_class == StorageClassOutput && !v->rules->before_legalization)
        forbid_entries(v, STAGE_MESH_EXT, "a mesh shader cannot read its outputs");
    if (v->inst->count > 1 || storage_class == StorageClassPhysicalStorageBuffer)
        check_memory_operands(v, 1, storage_class, true, false);
}

static void check_store(Validator *v)
{
    uint32_t storage_class = arg_storage(v, 0);
    check_pointer_source(v);
    check_writable(v, storage_class);
    check_accessed_type(v, arg_type(v, 1));
    if (!ir_pointee_type(v->m, arg_type(v, 0)))
        check_untyped_use(v, as_store(v->inst)->pointer, arg_type(v, 1));
    vulkan_require(
        v,
        !contains(v, arg_type(v, 1), HAS_HANDLE) || v->rules->before_legalization ||
            (has_capability(v, CapabilityBindlessTextureNV) && !is_strict(v)),
        "images, samplers and acceleration structures cannot be stored" VUID("OpTypeImage-06924"));
    if (v->inst->count > 2 || storage_class == StorageClassPhysicalStorageBuffer)
        check_memory_operands(v, 2, storage_class, false, true);
}

static bool may_copy_narrow(const Validator *v, uint32_t storage_class, bool bytes)
{
    return storage_class == StorageClassFunction || storage_class == StorageClassPrivate ||
           may_store_narrow(v, storage_class, 0, true) ||
           (!bytes && may_store_narrow(v, storage_class, 0, false));
}

static void check_copied_size(Validator *v, Id value)
{
    uint64_t size;
    if (!ir_const_bits(v->m, value, &size))
        return;
    require(v,
            size &&
                !(has_trait(v, value, OF_SIGNED) && sign_extend(size, v->facts[value].width) < 0),
            "the size must not be 0 or negative");
    if (size % 4 && has_capability(v, CapabilityShader))
        require(v,
                may_copy_narrow(v, arg_storage(v, 0), size % 2) &&
                    may_copy_narrow(v, arg_storage(v, 1), size % 2),
                "without 8- or 16-bit storage, the size must be a multiple of 4");
}

static void check_copy(Validator *v)
{
    const CopyOperands *copy = as_copy(v->inst);
    uint32_t at = v->inst->op == OpCopyMemory ? 2 : 3;
    if (at == 3)
        check_copied_size(v, v->inst->args[2]);
    else
        require(v, !contains(v, ir_pointee_of(v->m, copy->target), v->rules->storage_only),
                "without their capability, 8- and 16-bit types cannot be copied");
    /* One set of operands is for both pointers. */
    uint32_t second = check_memory_operands(v, at, arg_storage(v, 0), true, true);
    if (second >= v->inst->count) {
        if (at < v->inst->count)
            check_memory_operands(v, at, arg_storage(v, 1), true, true);
    } else if (require(v, is_at_least(v, 4), "a second set of memory operands needs SPIR-V 1.4")) {
        check_memory_operands(v, at, arg_storage(v, 0), false, true);
        check_memory_operands(v, second, arg_storage(v, 1), true, false);
    }
}

/* DXC leaves storage classes for legalization to put right. */
static void check_chain(Validator *v, uint32_t base)
{
    require(v, ir_storage_of(v->m, v->id) == arg_storage(v, base) || v->rules->before_legalization,
            "the result is in %s, but the base in %s", storage_name(ir_storage_of(v->m, v->id)),
            storage_name(arg_storage(v, base)));
    if (base)
        check_untyped_chain(v);
    for (uint32_t i = base + 1; op_is_access_chain(v->inst->op) && i < v->inst->count; i++) {
        uint64_t bits;
        Id id = v->inst->args[i];
        if (has_trait(v, id, OF_SIGNED) && ir_const_bits(v->m, id, &bits) &&
            sign_extend(bits, v->facts[id].width) < 0)
            require(v, !is_logical(v, arg_storage(v, base)) || v->rules->relaxed_pointers,
                    "an index into a logical pointer cannot be a negative constant");
    }
    check_limit(v, SPK_MAX_ACCESS_CHAIN_INDEXES,
                v->inst->count - grammar_instruction(v->inst->op)->fewest_args);
}

static void check_pointer_arithmetic(Validator *v, uint32_t base)
{
    uint32_t storage_class = arg_storage(v, base);
    check_chain(v, base);
    bool laid_out = storage_class == StorageClassUniform ||
                    storage_class == StorageClassPushConstant ||
                    storage_class == StorageClassStorageBuffer ||
                    storage_class == StorageClassPhysicalStorageBuffer;
    if (laid_out && has_capability(v, CapabilityShader))
        require(v, is_decorated(v, arg_type(v, base), DECORATION(ArrayStride)),
                "the base's pointer type needs an ArrayStride");
    Id type = base ? v->inst->args[0] : ir_pointee_type(v->m, arg_type(v, base));
    require(v,
            !is_decorated(v, type, BLOCKS) || !is_logical(v, storage_class) ||
                may_have_value(v, v->inst->args[base + 1], 0),
            "the element must be 0 for a pointer to a block");
    if (!base)
        vulkan_require(v,
                       storage_class == StorageClassWorkgroup ||
                           storage_class == StorageClassStorageBuffer ||
                           storage_class == StorageClassPhysicalStorageBuffer,
                       "the base cannot be in %s" VUID("Base-07650"), storage_name(storage_class));
}

static void check_comparison(Validator *v)
{
    uint32_t storage_class = arg_storage(v, 0);
    bool untyped = v->inst->op != OpPtrDiff && (!ir_pointee_type(v->m, arg_type(v, 0)) ||
                                                !ir_pointee_type(v->m, arg_type(v, 1)));
    require(v, untyped ? storage_class == arg_storage(v, 1) : arg_type(v, 0) == arg_type(v, 1),
            "the pointers must have the same type");
    require(v, storage_class != StorageClassPhysicalStorageBuffer,
            "physical buffer pointers must be compared as integers");
    require(v, v->rules->addressing != AddressingModelLogical || may_vary(v, storage_class),
            "no declared capability allows comparing pointers to %s", storage_name(storage_class));
}

void check_memory_rules(Validator *v)
{
    switch (v->inst->op) {
    case OpVariable:
    case OpUntypedVariableKHR: check_variable_rules(v); break;
    case OpLoad: check_load(v); break;
    case OpStore: check_store(v); break;
    case OpCopyMemory:
    case OpCopyMemorySized: check_copy(v); break;
    case OpAccessChain:
    case OpInBoundsAccessChain: check_chain(v, 0); break;
    case OpUntypedAccessChainKHR:
    case OpUntypedInBoundsAccessChainKHR: check_chain(v, 1); break;
    case OpPtrAccessChain:
    case OpInBoundsPtrAccessChain: check_pointer_arithmetic(v, 0); break;
    case OpUntypedPtrAccessChainKHR:
    case OpUntypedInBoundsPtrAccessChainKHR: check_pointer_arithmetic(v, 1); break;
    case OpPtrEqual:
    case OpPtrNotEqual:
    case OpPtrDiff: check_comparison(v); break;
    case OpArrayLength:
        vulkan_require(
            v,
            arg_storage(v, 0) != StorageClassUniform ||
                !is_decorated(v, ir_pointee_of(v->m, v->inst->args[0]), DECORATION(Block)),
            "a uniform block's runtime array has no length" VUID("OpArrayLength-11805"));
        break;
    case OpUntypedArrayLengthKHR:
        require(v, !ir_pointee_type(v->m, arg_type(v, 1)), "the pointer must be untyped");
        check_untyped_use(v, v->inst->args[1], v->inst->args[0]);
        break;
    case OpImageTexelPointer:
    case OpUntypedImageTexelPointerEXT: check_texel_pointer(v); break;
    case OpBufferPointerEXT: check_buffer_pointer(v); break;
    default: check_extension_rules(v);
    }
}

static void check_pointer_argument(Validator *v, Id argument)
{
    uint32_t storage_class = ir_storage_of(v->m, argument), op = ir_op(v->m, argument);
    switch (storage_class) {
    case StorageClassStorageBuffer:
        need_capability(v, CapabilityVariablePointersStorageBuffer,
                        "passing a StorageBuffer pointer");
        return;
    case StorageClassUniformConstant: return;
    case StorageClassFunction:
    case StorageClassPrivate:
    case StorageClassWorkgroup:
    case StorageClassAtomicCounter:
    case StorageClassTileImageEXT:
        require(v, op_is_variable(op) || op == OpFunctionParameter || may_vary(v, storage_class),
                "the pointer argument %s must be a variable or a parameter",
                ir_describe(v->m, argument));
        return;
    default: reject(v, "a pointer to %s cannot be an argument", storage_name(storage_class));
    }
}

void check_call_rules(Validator *v)
{
    vec_push(v->arena, &v->rules->calls, v->id);
    if (v->rules->addressing != AddressingModelLogical || v->rules->relaxed_pointers)
        return;
    for (uint32_t i = 1; i < v->inst->count; i++)
        if (has_trait(v, v->inst->args[i], FORM_POINTER))
            check_pointer_argument(v, v->inst->args[i]);
}
