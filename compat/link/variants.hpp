// One module for several kinds of device, by SPV_INTEL_function_variants. A function of a later
// input stands in for its namesake in the first, on the devices that choose that input.
#ifndef SPVKIT_COMPAT_LINK_VARIANTS_HPP
#define SPVKIT_COMPAT_LINK_VARIANTS_HPP

#include "link/conditions.hpp"

namespace spvkit
{

// Each step is false after an error, which the job is told.
class Variants
{
  public:
    Variants(Job &job, Module &module) : job_(job), module_(module)
    {
    }

    bool read_options(const spvtools::LinkerOptions &options, size_t input_count);

    // Notes what merging the inputs and resolving their symbols will lose.
    bool read_inputs();

    // Makes all that only some choices need conditional on those.
    bool combine();

  private:
    bool match_functions();
    uint32_t stand_in(uint32_t function, uint32_t choice) const;
    bool complete_demands();

    void find_references();
    void require(uint32_t root, uint32_t choice);
    bool find_needs();
    bool expand_calls(Function &caller, Conditions &conditions);

    Choices who_needs(const Instruction &declaration);
    void decorate(uint32_t id, uint32_t condition);
    void make_conditional(Conditions &conditions);
    void declare_extension();

    bool refuse(uint32_t function, const std::string &why);

    Job &job_;
    Module &module_;
    std::vector<Demands> demands_; // for each input
    bool demands_capabilities_ = false;

    std::map<Words, Choices> declarers_;                          // of capabilities and extensions
    std::set<uint32_t> public_ids_;                               // entry points and exports
    std::unordered_map<uint32_t, std::set<std::string>> titles_;  // by which functions are matched
    std::map<std::pair<uint32_t, uint32_t>, uint32_t> stand_ins_; // by function and choice

    std::unordered_map<uint32_t, Words> references_, calls_;
    IdMap function_types_;
    std::unordered_map<uint32_t, Choices> needs_;
    std::vector<Choices> users_; // for each input, the choices that need its code or variables
};

} // namespace spvkit

#endif
