// linker.hpp.
#include <spirv-tools/linker.hpp>

#include <map>

#include "link/variants.hpp"

using namespace spvkit;

namespace spvtools
{
namespace
{

// The universal limits of the specification, and what an instruction can hold.
constexpr size_t most_global_variables = 65535, most_ids = 4194303, most_words = 0xFFFF;

struct Inputs {
    spv_const_context context;
    const uint32_t *const *binaries;
    const size_t *sizes;
    size_t count;
};

spv_result_t refuse(Job &job, spv_result_t code, std::string why)
{
    job.fail(std::move(why));
    return code;
}

bool has_variants(const LinkerOptions &options)
{
    return !options.GetFnVarTargetsCsv().empty() || !options.GetFnVarArchitecturesCsv().empty();
}

// Khronos' code for modules whose preambles disagree is SPV_ERROR_INTERNAL.
spv_result_t read_inputs(Job &job, const Inputs &inputs, const LinkerOptions &options,
                         Module &module)
{
    std::vector<std::string> names = options.GetInFiles();
    names.resize(inputs.count);
    const Instructions &models = module.sections[memory_model];
    std::map<std::pair<uint32_t, std::string>, size_t> entry_owners;
    for (size_t i = 0; i < inputs.count; i++) {
        std::string &name = names[i];
        if (name.empty())
            name = "module " + std::to_string(i + 1);
        size_t model = models.size(), entry = module.sections[entry_points].size();
        if (!append_input(job, inputs.context, module, name, inputs.binaries[i], inputs.sizes[i]))
            return SPV_ERROR_INVALID_BINARY;
        if (word_at(inputs.binaries[i], 4))
            return refuse(job, SPV_ERROR_INVALID_BINARY, name + " has a schema other than zero");

        uint32_t version = word_at(inputs.binaries[i], 1);
        if (i && version != module.version && !options.GetUseHighestVersion())
            return refuse(
                job, SPV_ERROR_INTERNAL,
                name + " and " + names[0] +
                    " differ in their version of SPIR-V; SetUseHighestVersion allows that");
        module.version = std::max(module.version, version);

        if (model == models.size() || models[model].name != "MemoryModel")
            return refuse(job, SPV_ERROR_INVALID_BINARY, name + " has no OpMemoryModel");
        if (models[model].words != models[0].words)
            return refuse(job, SPV_ERROR_INTERNAL,
                          name + " and " + names[0] +
                              " differ in their addressing or memory model");

        for (; entry < module.sections[entry_points].size(); entry++) {
            const Instruction &point = module.sections[entry_points][entry];
            if (point.name != "EntryPoint" || has_variants(options)) // may be variants of one
                continue;
            auto [owner, is_new] = entry_owners.try_emplace({point.words[1], point.text_at(3)}, i);
            if (!is_new)
                return refuse(job, SPV_ERROR_INTERNAL,
                              name + ": the entry point '" + point.text_at(3) + "' is in " +
                                  names[owner->second] + " too, for the same stage");
        }
    }
    return SPV_SUCCESS;
}

void warn_above(Job &job, size_t count, size_t limit, const char *what)
{
    if (count > limit)
        job.messages.push_back({SPV_MSG_WARNING,
                                "the result has " + std::to_string(count) + what +
                                    ", and a driver need take only " + std::to_string(limit),
                                "", "", 0, 0, 0});
}

spv_result_t link(Job &job, const Inputs &inputs, const LinkerOptions &options, Words &linked)
{
    if (!inputs.count)
        return refuse(job, SPV_ERROR_INVALID_BINARY, "there are no modules to link");
    Module module;
    std::optional<Variants> variants;
    if (has_variants(options) && !variants.emplace(job, module).read_options(options, inputs.count))
        return SPV_ERROR_FNVAR;
    if (spv_result_t code = read_inputs(job, inputs, options, module))
        return code;
    if (variants && !variants->read_inputs())
        return SPV_ERROR_FNVAR;
    merge_duplicates(module);
    if (!resolve_symbols(job, module,
                         {options.GetCreateLibrary(), options.GetAllowPartialLinkage(),
                          options.GetAllowPtrTypeMismatch(), variants.has_value()}))
        return SPV_ERROR_INVALID_BINARY;
    order_globals(module);
    if (variants && !variants->combine())
        return SPV_ERROR_FNVAR;
    complete_interfaces(module);
    for (const Instruction &entry : module.sections[entry_points])
        if (entry.words.size() > most_words)
            return refuse(job, SPV_ERROR_INVALID_DATA,
                          "an entry point uses more variables than an instruction can list");
    note_process(module, "Linked by spvkit");

    linked = write(module);
    const Instructions &all = module.sections[globals];
    warn_above(job, static_cast<size_t>(std::count_if(all.begin(), all.end(), is_variable)),
               most_global_variables, " global variables");
    warn_above(job, linked[3], most_ids, " ids");
    return SPV_SUCCESS;
}

} // namespace

spv_result_t Link(const Context &context, const uint32_t *const *binaries, const size_t *sizes,
                  size_t count, std::vector<uint32_t> *linked, const LinkerOptions &options)
{
    if (!context.CContext())
        return SPV_ERROR_INVALID_TABLE;
    return or_out_of_memory([&] {
        Job job;
        Words result;
        spv_result_t code =
            link(job, {context.CContext(), binaries, sizes, count}, options, result);
        *linked = std::move(result);
        job.deliver(context.CContext()->consumer, Position::in_binary);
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
