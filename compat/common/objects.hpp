// What stands behind the opaque handles of libspirv.h.
#ifndef SPVKIT_COMPAT_OBJECTS_HPP
#define SPVKIT_COMPAT_OBJECTS_HPP

#include <array>
#include <optional>

#include <spirv-tools/libspirv.hpp>
#include <spvkit/spirv.h>
#include <spvkit/spvkit.h>

// It holds no spk_context: any number of threads may use one of these at once.
struct spv_context_t {
    spv_target_env env;
    spvtools::MessageConsumer consumer;
};

struct spv_validator_options_t {
    struct DescriptorLayout {
        uint32_t size, alignment;
    };

    uint32_t flags = 0; // for spk_set_flags
    std::array<std::optional<uint32_t>, SPK_MAX_ID_BOUND + 1> limits;
    std::array<DescriptorLayout, SPK_DESCRIPTOR_TENSOR + 1> descriptors = {};
};

struct spv_optimizer_options_t {
    bool run_validator = true;
    spv_validator_options_t validator;
    uint32_t max_id_bound = kDefaultMaxIdBound;
    bool preserve_bindings = false;
    bool preserve_spec_constants = false;
};

#endif
