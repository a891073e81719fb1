// Which input a device chooses, as constants of SPV_INTEL_function_variants.
#ifndef SPVKIT_COMPAT_LINK_CONDITIONS_HPP
#define SPVKIT_COMPAT_LINK_CONDITIONS_HPP

#include <map>
#include <set>

#include <spirv-tools/linker.hpp>

#include "link/module.hpp"

namespace spvkit
{

// Numbers of inputs. The first is the base, which a device chooses if it fits no other.
using Choices = std::set<uint32_t>;

// What a device must be to choose an input. Each is the operands of a constant.
struct Demands {
    std::vector<Words> targets;                   // any one
    std::map<Words, std::vector<Words>> families; // all comparisons of any one
    Words capabilities;
};

// Reads the options' tables, for each input. False after an error, which the job is told.
bool read_demands(Job &job, const spvtools::LinkerOptions &options, std::vector<Demands> &demands);

class Conditions
{
  public:
    // Each input but the base must demand something.
    Conditions(Module &module, const std::vector<Demands> &demands);

    // The constant that is true if one of these is chosen.
    uint32_t of(const Choices &choices);

    uint32_t bool_type() const
    {
        return bool_type_;
    }

    // What has to follow the module's globals.
    Instructions declarations;

  private:
    uint32_t declare(uint32_t opcode, const Words &literals, const Words &ids = {});
    uint32_t join(uint32_t operation, const Words &operands);
    uint32_t join_tests(uint32_t operation, uint32_t test, const std::vector<Words> &operands);
    uint32_t meets(const Demands &demands);

    Module &module_;
    uint32_t bool_type_ = 0;
    std::map<Choices, uint32_t> known_;
};

} // namespace spvkit

#endif
