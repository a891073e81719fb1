// What SPVKIT_OPTIONS and spvkitSetOptions add to the passes that a host registers.
#ifndef SPVKIT_COMPAT_USER_OPTIONS_HPP
#define SPVKIT_COMPAT_USER_OPTIONS_HPP

#include <optional>
#include <unordered_map>

#include "opt/steps.hpp"

namespace spvkit
{

// The modules that have had the user's passes. A host may take one shader through several
// optimizers, on any threads, and all that ties them together is that one's output is the next
// one's input.
class History
{
  public:
    using Digest = uint64_t;

    static Digest digest_of(const Words &module, const Flags &flags = {});

    // The digest of the input and the flags with which the passes ran, if they have.
    std::optional<Digest> origin_of(const Words &module) const;
    void remember(const Words &module, Digest origin);

  private:
    std::unordered_map<Digest, Digest> recent_, older_;
};

// It does not change once it is made, but for its history.
struct UserOptions {
    Flags plugin_paths;
    std::optional<Recipe> plugins; // keeps them loaded from one optimizer to the next

    // For each optimizer.
    uint32_t context_flags = 0;
    Flags settings, replacements;
    Steps recipe; // in place of the host's -O and -Os, unless it is empty

    // Once for a shader.
    Steps passes;
    Flags insertions;
    mutable History history;
};

// Leaves `options` null if there are no words. False if they have a mistake, which the job is told.
bool current_user_options(Job &job, std::shared_ptr<const UserOptions> &options);

} // namespace spvkit

#endif
