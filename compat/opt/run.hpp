// Running what a host has registered, together with what its user has asked for.
#ifndef SPVKIT_COMPAT_RUN_HPP
#define SPVKIT_COMPAT_RUN_HPP

#include "opt/pass.hpp"

namespace spvkit
{

struct Setup {
    spv_target_env env;
    spvtools::MessageConsumer consumer;
    std::vector<Pass> passes;
    std::ostream *print_all = nullptr, *time_report = nullptr;
    bool validate_after_all = false;
};

// Tells the consumer of all that there is to say. After a failure the words are of no use.
bool run(const Setup &setup, const spv_optimizer_options_t &options, Words &module);

} // namespace spvkit

#endif
