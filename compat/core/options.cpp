// libspirv.h: the options of the validator, the optimizer, the reducer and the fuzzer.
#include <new>

#include "common/objects.hpp"

// Nothing here reduces or fuzzes; hosts only have to link.
struct spv_reducer_options_t {
};
struct spv_fuzzer_options_t {
};

// The newest functions are defined even where older headers do not declare them.
extern "C" {

#define OPTIONS(Name, type)                                                                        \
    type *spv##Name##OptionsCreate()                                                               \
    {                                                                                              \
        return new (std::nothrow) type;                                                            \
    }                                                                                              \
    void spv##Name##OptionsDestroy(type *options)                                                  \
    {                                                                                              \
        delete options;                                                                            \
    }

OPTIONS(Validator, spv_validator_options_t)
OPTIONS(Optimizer, spv_optimizer_options_t)
OPTIONS(Reducer, spv_reducer_options_t)
OPTIONS(Fuzzer, spv_fuzzer_options_t)

#define VALIDATOR_FLAG(Name, flag)                                                                 \
    void spvValidatorOptionsSet##Name(spv_validator_options options, bool on)                      \
    {                                                                                              \
        options->flags = on ? options->flags | (flag) : options->flags & ~uint32_t{flag};          \
    }

VALIDATOR_FLAG(RelaxStoreStruct, SPK_RELAX_STRUCT_STORE)
VALIDATOR_FLAG(RelaxLogicalPointer, SPK_RELAX_LOGICAL_POINTER)
VALIDATOR_FLAG(BeforeHlslLegalization, SPK_BEFORE_HLSL_LEGALIZATION | SPK_RELAX_LOGICAL_POINTER)
VALIDATOR_FLAG(RelaxBlockLayout, SPK_RELAX_BLOCK_LAYOUT)
VALIDATOR_FLAG(UniformBufferStandardLayout, SPK_UNIFORM_BUFFER_STANDARD_LAYOUT)
VALIDATOR_FLAG(ScalarBlockLayout, SPK_SCALAR_BLOCK_LAYOUT)
VALIDATOR_FLAG(WorkgroupScalarBlockLayout, SPK_WORKGROUP_SCALAR_BLOCK_LAYOUT)
VALIDATOR_FLAG(SkipBlockLayout, SPK_SKIP_BLOCK_LAYOUT)
VALIDATOR_FLAG(AllowLocalSizeId, SPK_ALLOW_LOCAL_SIZE_ID)
VALIDATOR_FLAG(AllowOffsetTextureOperand, SPK_ALLOW_OFFSET_TEXTURE_OPERAND)
VALIDATOR_FLAG(AllowVulkan32BitBitwise, SPK_ALLOW_VULKAN_32_BIT_BITWISE)

#define DESCRIPTOR_LAYOUT(Name, kind)                                                              \
    void spvValidatorOptionsSet##Name##DescriptorLayout(spv_validator_options options,             \
                                                        uint32_t size, uint32_t alignment)         \
    {                                                                                              \
        options->descriptors[kind] = {size, alignment};                                            \
    }

DESCRIPTOR_LAYOUT(Buffer, SPK_DESCRIPTOR_BUFFER)
DESCRIPTOR_LAYOUT(Image, SPK_DESCRIPTOR_IMAGE)
DESCRIPTOR_LAYOUT(Sampler, SPK_DESCRIPTOR_SAMPLER)
DESCRIPTOR_LAYOUT(Tensor, SPK_DESCRIPTOR_TENSOR)

void spvValidatorOptionsSetUniversalLimit(spv_validator_options options, spv_validator_limit limit,
                                          uint32_t value)
{
    // The two lists are in one order.
    static_assert(int{spv_validator_limit_max_id_bound} == int{SPK_MAX_ID_BOUND});
    if (static_cast<size_t>(limit) < options->limits.size())
        options->limits[limit] = value;
}

#define OPTIMIZER_OPTION(Name, Type, field)                                                        \
    void spvOptimizerOptionsSet##Name(spv_optimizer_options options, Type value)                   \
    {                                                                                              \
        options->field = value;                                                                    \
    }

OPTIMIZER_OPTION(RunValidator, bool, run_validator)
OPTIMIZER_OPTION(MaxIdBound, uint32_t, max_id_bound)
OPTIMIZER_OPTION(PreserveBindings, bool, preserve_bindings)
OPTIMIZER_OPTION(PreserveSpecConstants, bool, preserve_spec_constants)

void spvOptimizerOptionsSetValidatorOptions(spv_optimizer_options options,
                                            spv_validator_options validator)
{
    options->validator = *validator;
}

#define NO_EFFECT(name, ...)                                                                       \
    void name(__VA_ARGS__)                                                                         \
    {                                                                                              \
    }

// Hosts turn names off to save time. Here they cost nothing until there is an error.
NO_EFFECT(spvValidatorOptionsSetFriendlyNames, spv_validator_options, bool)

NO_EFFECT(spvReducerOptionsSetStepLimit, spv_reducer_options, uint32_t)
NO_EFFECT(spvReducerOptionsSetFailOnValidationError, spv_reducer_options, bool)
NO_EFFECT(spvReducerOptionsSetTargetFunction, spv_reducer_options, uint32_t)
NO_EFFECT(spvFuzzerOptionsEnableReplayValidation, spv_fuzzer_options)
NO_EFFECT(spvFuzzerOptionsSetRandomSeed, spv_fuzzer_options, uint32_t)
NO_EFFECT(spvFuzzerOptionsSetReplayRange, spv_fuzzer_options, int32_t)
NO_EFFECT(spvFuzzerOptionsSetShrinkerStepLimit, spv_fuzzer_options, uint32_t)
NO_EFFECT(spvFuzzerOptionsEnableFuzzerPassValidation, spv_fuzzer_options)
NO_EFFECT(spvFuzzerOptionsEnableAllPasses, spv_fuzzer_options)

} // extern "C"
