// What a host registers with an optimizer.
#ifndef SPVKIT_COMPAT_PASS_HPP
#define SPVKIT_COMPAT_PASS_HPP

#include <optional>
#include <spirv-tools/optimizer.hpp>

#include "opt/steps.hpp"

namespace spvkit
{

struct Pass {
    std::string name;

    // Called when the pass is about to run, because a host may fill the sets that it gave later.
    std::function<Flags()> flags;

    // In place of flags, for what is no pass of spvkit's.
    std::function<bool(Job &, Words &)> on_words;

    // Unset if it makes no difference to this pass.
    std::optional<bool> preserves_interface;
};

Pass pass_of_flag(const std::string &flag, bool preserve_interface = false);

} // namespace spvkit

struct spvtools::Optimizer::PassToken::Impl {
    spvkit::Pass pass;
};

#endif
