// The process that these libraries find themselves in.
#ifndef SPVKIT_COMPAT_HOST_HPP
#define SPVKIT_COMPAT_HOST_HPP

#include <optional>
#include <string>

namespace spvkit
{

// In UTF-8. Empty in a process that has more rights than whoever set its environment.
std::string options_variable();

std::optional<std::string> read_file(const std::string &path);

// glslang's own program goes on after a failed optimization, and writes the module as it was. It
// is known by its name, because a program that merely uses glslang's library must never be ended.
bool host_ignores_failure();

// Guards all that threads share here. It is held briefly, and not while foreign code runs.
class Lock
{
  public:
    Lock();
    Lock(const Lock &) = delete;
    Lock &operator=(const Lock &) = delete;
    ~Lock();
};

} // namespace spvkit

#endif
