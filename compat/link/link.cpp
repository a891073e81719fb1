// linker.hpp.
#include <spirv-tools/linker.hpp>

#include <algorithm>

#include "common/job.hpp"

using namespace spvkit;

namespace spvtools
{
namespace
{

uint32_t flags_of(const LinkerOptions &options)
{
    return (options.GetCreateLibrary() ? SPK_LINK_CREATE_LIBRARY : 0) |
           (options.GetAllowPartialLinkage() ? SPK_LINK_ALLOW_PARTIAL_LINKAGE : 0) |
           (options.GetAllowPtrTypeMismatch() ? SPK_LINK_ALLOW_POINTER_MISMATCH : 0) |
           (options.GetVerifyIds() ? SPK_LINK_VERIFY_IDS : 0);
}

bool has_entry_point(const spk_input &input)
{
    constexpr uint32_t op_entry_point = 15, op_function = 54;
    uint32_t opcode = 0;
    Job unheard;
    parse(unheard, input, [&](const spk_instruction &instruction) {
        opcode = instruction.words[0] & 0xFFFF;
        return opcode != op_entry_point && opcode != op_function;
    });
    return opcode == op_entry_point;
}

// Khronos has one code for modules whose preambles disagree, and one for all else.
spv_result_t code_of(const std::string &error)
{
    bool is_of_preamble =
        error.find(" model") != error.npos ||
        (error.find("duplicate") != error.npos && error.find("entry point") != error.npos);
    return is_of_preamble ? SPV_ERROR_INTERNAL : SPV_ERROR_INVALID_BINARY;
}

spv_result_t link(Job &job, const uint32_t *const *binaries, const size_t *sizes, size_t count,
                  Words *linked, const LinkerOptions &options)
{
    if (!options.GetFnVarTargetsCsv().empty() || !options.GetFnVarArchitecturesCsv().empty()) {
        job.fail("spvkit does not link function variants (SPV_INTEL_function_variants)");
        return SPV_ERROR_FNVAR;
    }
    std::vector<std::string> names = options.GetInFiles();
    names.resize(count);
    std::vector<spk_input> inputs;
    for (size_t i = 0; i < count; i++) {
        if (names[i].empty())
            names[i] = "module " + std::to_string(i + 1);
        if (sizes[i] < header_words || word_at(binaries[i], 0) != magic_number) {
            job.fail(names[i] + ": not binary SPIR-V");
            return SPV_ERROR_INVALID_BINARY;
        }
        if (word_at(binaries[i], 1) != word_at(binaries[0], 1) && !options.GetUseHighestVersion()) {
            job.fail(names[i] + " and " + names[0] +
                     " differ in their version of SPIR-V; SetUseHighestVersion allows that");
            return SPV_ERROR_INTERNAL;
        }
        inputs.push_back({binaries[i], sizes[i] * sizeof(uint32_t), names[i].c_str()});
    }

    spk_link_options ours = {};
    ours.size = sizeof ours;
    ours.flags = flags_of(options);
    // Hosts may link modules that have none, and only a library would keep anything of those.
    if (std::none_of(inputs.begin(), inputs.end(), has_entry_point))
        ours.flags |= SPK_LINK_CREATE_LIBRARY;
    Buffer output(job);
    if (!job.succeeded(spk_link(job.context(), inputs.data(), count, &ours, &output)))
        return code_of(job.first_error()->what);
    *linked = output.words();
    return SPV_SUCCESS;
}

} // namespace

spv_result_t Link(const Context &context, const uint32_t *const *binaries, const size_t *sizes,
                  size_t count, std::vector<uint32_t> *linked, const LinkerOptions &options)
{
    if (!context.CContext())
        return SPV_ERROR_INVALID_TABLE;
    return or_out_of_memory([&] {
        Job job(context.CContext()->env, SPK_SKIP_VALIDATION); // the inputs need not be valid
        Words result;
        spv_result_t code = link(job, binaries, sizes, count, &result, options);
        *linked = std::move(result);
        job.deliver(context.CContext()->consumer, Position::in_source);
        return code;
    });
}

spv_result_t Link(const Context &context, const std::vector<std::vector<uint32_t>> &binaries,
                  std::vector<uint32_t> *linked, const LinkerOptions &options)
{
    std::vector<const uint32_t *> starts;
    std::vector<size_t> sizes;
    for (const Words &binary : binaries) {
        starts.push_back(binary.data());
        sizes.push_back(binary.size());
    }
    return Link(context, starts.data(), sizes.data(), binaries.size(), linked, options);
}

} // namespace spvtools
