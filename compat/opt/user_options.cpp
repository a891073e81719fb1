#include "opt/user_options.hpp"

#include <spvkit/spirv_tools.h>

#include "opt/host.hpp"

namespace spvkit
{

// The header is left out, because hosts put their own name into it along the way.
History::Digest History::digest_of(const Words &module, const Flags &flags)
{
    Digest digest = module.size();
    auto mix = [&](uint64_t value) {
        digest = (digest ^ value) * 0x9E3779B97F4A7C15u;
        digest ^= digest >> 32;
    };
    for (size_t i = header_words; i < module.size(); i++)
        mix(module[i]);
    for (const std::string &flag : flags)
        mix(std::hash<std::string>()(flag));
    return digest;
}

std::optional<History::Digest> History::origin_of(const Words &module) const
{
    Digest digest = digest_of(module);
    Lock lock;
    for (const auto *origins : {&recent_, &older_})
        if (auto found = origins->find(digest); found != origins->end())
            return found->second;
    return std::nullopt;
}

void History::remember(const Words &module, Digest origin)
{
    constexpr size_t generation = 1 << 16;
    Digest digest = digest_of(module);
    Lock lock;
    if (recent_.size() == generation) {
        older_.swap(recent_);
        recent_.clear();
    }
    recent_[digest] = origin;
}

namespace
{

using SharedOptions = std::shared_ptr<const UserOptions>;

std::string value_of_flag(const std::string &flag)
{
    size_t sign = flag.find('=');
    return sign == flag.npos ? "" : flag.substr(sign + 1);
}

// Appends the flags of `words` and of the recipe files that they name, and sets the plugins aside.
bool read_words(Job &job, const std::string &words, Flags &flags, Flags &plugin_paths)
{
    Flags given;
    if (!split_flags(job, words, given))
        return false;
    for (const std::string &flag : given) {
        std::string name = flag.substr(0, flag.find('=')), path = value_of_flag(flag);
        if (name != "--plugin" && name != "--recipe" && name != "-Oconfig")
            flags.push_back(flag);
        else if (path.empty())
            return job.fail(name + " needs a file");
        else if (name == "--plugin")
            plugin_paths.push_back(path);
        else if (auto text = read_file(path); !text)
            return job.fail("cannot read the recipe file '" + path + "'");
        else if (!split_flags(job, *text, flags))
            return false;
    }
    return true;
}

bool sort_flag(Job &job, const std::string &flag, UserOptions &options)
{
    Steps steps;
    if (!expand(job, flag, &*options.plugins, steps))
        return false;
    for (const Step &step : steps) {
        if (step.kind != Step::other)
            options.passes.push_back(step);
        else if (starts_with(step.name, "--insert="))
            options.insertions.push_back(step.name);
        else if (starts_with(step.name, "--replace-pass="))
            options.replacements.push_back(step.name);
        else
            options.settings.push_back(step.name);
        if (step.kind == Step::point && step.name == "end" && flag != "--legalize-hlsl") {
            options.recipe.insert(options.recipe.end(), options.passes.begin(),
                                  options.passes.end());
            options.passes.clear();
            for (Step &part : options.recipe)
                part.is_of_recipe = true;
        }
    }
    return true;
}

// The words are tried on all standard recipes together. A place that only some host's list lacks is
// no mistake, since a later optimizer may have it.
bool interpret(Job &job, const Flags &flags, UserOptions &options)
{
    Recipe &trial = options.plugins.emplace(job);
    if (!trial.add(job, "--legalize-hlsl") || !trial.add(job, "-O") || !trial.add(job, "-Os") ||
        !trial.load_plugins(job, options.plugin_paths))
        return false;
    for (const std::string &flag : flags) {
        if (flag == "--werror")
            options.context_flags |= SPK_WARNINGS_AS_ERRORS;
        else if (flag == "--validate-after-all")
            options.context_flags |= SPK_VALIDATE_AFTER_ALL;
        else if (!trial.add(job, flag) || !sort_flag(job, flag, options))
            return false;
    }
    // A host may run any pass, as glslc does --strip-debug, so any may be replaced.
    for (const std::string &flag : options.replacements) {
        Job unheard;
        trial.add(unheard, "--" + name_of_flag(value_of_flag(flag)));
    }
    return job.succeeded(spk_recipe_check(job.context(), trial.get()));
}

struct Source {
    std::string called, variable;

    bool operator==(const Source &other) const
    {
        return called == other.called && variable == other.variable;
    }
};

bool make_options(Job &job, const Source &source, SharedOptions &result)
{
    auto options = std::make_shared<UserOptions>();
    Flags flags;
    if (!read_words(job, source.called, flags, options->plugin_paths) ||
        !read_words(job, source.variable, flags, options->plugin_paths) ||
        !interpret(job, flags, *options))
        return false;
    result = flags.empty() && options->plugin_paths.empty() ? nullptr : options;
    return true;
}

struct State {
    std::string called; // the words of spvkitSetOptions
    Source source;      // of `options`
    SharedOptions options;
};

// Never destroyed: a host's threads may still be optimizing while it exits.
State &state()
{
    static State *only = new State;
    return *only;
}

} // namespace

bool current_user_options(Job &job, SharedOptions &options)
{
    Source source = {"", options_variable()};
    {
        Lock lock;
        source.called = state().called;
        if (source == state().source) {
            options = state().options;
            return true;
        }
    }
    SharedOptions made; // released after the lock, since that may unload plugins
    if (!make_options(job, source, made)) {
        for (Message &message : job.messages)
            message.what.insert(0, "SPVKIT_OPTIONS: ");
        return false;
    }
    Lock lock;
    if (!(source == state().source)) { // else another thread was first, and its history counts
        state().source = std::move(source);
        state().options.swap(made);
    }
    options = state().options;
    return true;
}

} // namespace spvkit

spv_result_t spvkitSetOptions(const char *words, spv_diagnostic *diagnostic)
{
    using namespace spvkit;
    return or_out_of_memory([&] {
        Job job;
        Source source = {words ? words : "", ""};
        SharedOptions options;
        bool is_good = make_options(job, source, options);
        job.deliver(nullptr, Position::in_binary, diagnostic);
        if (!is_good)
            return SPV_ERROR_INVALID_VALUE;
        Lock lock;
        state().called = source.called;
        state().source = std::move(source);
        state().options.swap(options);
        return SPV_SUCCESS;
    });
}
