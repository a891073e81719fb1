/* What a client API allows of capabilities and memory models. */
#include "validate/rules/rules.h"

enum {
    NEVER = UINT32_MAX
};

/* What only later versions of Vulkan have needs a SPIR-V that earlier ones do not take. */
static bool vulkan_has(const Validator *v, uint32_t capability)
{
    switch (capability) {
    /* The other jobs take libraries on their way to becoming Vulkan modules. */
    case CapabilityLinkage:
    case CapabilityGroups:
    case CapabilityUniformDecoration: return !is_strict(v);
    case CapabilityAddresses:
    case CapabilityKernel:
    case CapabilityVector16:
    case CapabilityFloat16Buffer:
    case CapabilityImageBasic:
    case CapabilityImageReadWrite:
    case CapabilityImageMipmap:
    case CapabilityPipes:
    case CapabilityDeviceEnqueue:
    case CapabilityLiteralSampler:
    case CapabilityAtomicStorage:
    case CapabilityImageRect:
    case CapabilitySampledRect:
    case CapabilityGenericPointer:
    case CapabilitySubgroupDispatch:
    case CapabilityNamedBarrier:
    case CapabilityPipeStorage: return false;
    default: return true;
    }
}

/* The first version of OpenCL that has a capability without an extension. */
static uint32_t first_opencl(const Validator *v, uint32_t capability)
{
    switch (capability) {
    case CapabilityAddresses:
    case CapabilityLinkage:
    case CapabilityKernel:
    case CapabilityVector16:
    case CapabilityFloat16Buffer:
    case CapabilityFloat16:
    case CapabilityFloat64:
    case CapabilityInt16:
    case CapabilityInt8:
    case CapabilityImageBasic: return 0;
    case CapabilityInt64: return v->m->context->target->api == TARGET_OPENCL ? 0 : NEVER;
    case CapabilityLiteralSampler:
    case CapabilitySampled1D:
    case CapabilityImage1D:
    case CapabilitySampledBuffer:
    case CapabilityImageBuffer: return has_capability(v, CapabilityImageBasic) ? 0 : NEVER;
    case CapabilityImageReadWrite:
    case CapabilityPipes:
    case CapabilityGroups:
    case CapabilityDeviceEnqueue:
    case CapabilityGenericPointer: return VERSION(2, 0);
    case CapabilitySubgroupDispatch:
    case CapabilityPipeStorage: return VERSION(2, 2);
    default: return NEVER;
    }
}

static bool is_brought_by_extension(const Validator *v, uint32_t capability)
{
    const GrammarEnumerant *enumerant = grammar_enumerant(OPERAND_CAPABILITY, capability);
    for (uint32_t i = 0; enumerant && i < enumerant->availability.extension_count; i++)
        if (ir_find_extension(v->m, availability_extension(&enumerant->availability, i)))
            return true;
    return false;
}

void check_capability_in_target(Validator *v, uint32_t capability)
{
    const Target *target = v->m->context->target;
    /* OpenCL's own extensions allow more, and a module does not declare those. */
    bool has = v->rules->vulkan ? vulkan_has(v, capability)
                                : !v->rules->opencl || !is_strict(v) ||
                                      target->api_version >= first_opencl(v, capability);
    require(v, has || is_brought_by_extension(v, capability), "%s does not allow the capability %s",
            v->rules->vulkan ? "Vulkan" : target->name,
            grammar_enumerant_name(OPERAND_CAPABILITY, capability));
}

void check_memory_model(Validator *v)
{
    uint32_t addressing = v->rules->addressing;
    vulkan_require(
        v,
        addressing == AddressingModelLogical ||
            addressing == AddressingModelPhysicalStorageBuffer64,
        "the addressing model must be Logical or PhysicalStorageBuffer64" VUID("None-04635"));
    if (v->rules->opencl)
        require(v,
                v->rules->memory_model == MemoryModelOpenCL &&
                    (addressing == AddressingModelPhysical32 ||
                     addressing == AddressingModelPhysical64),
                "OpenCL needs physical addressing and its own memory model");
}
