// optimizer.hpp: the optimizer, and libspirv.h's interface to it.
#include <deque>

#include "opt/run.hpp"
#include "opt/user_options.hpp"

using namespace spvkit;

namespace spvtools
{

struct Optimizer::Impl : Setup {
    std::deque<std::string> pass_names; // which never move

    void add(Pass pass)
    {
        pass_names.push_back(pass.name);
        passes.push_back(std::move(pass));
    }

    void add_recipe(const std::string &flag, bool preserve_interface)
    {
        Job job;
        Steps steps;
        expand(job, flag, nullptr, steps);
        for (const Step &step : steps)
            if (step.runs(step.name))
                pass_names.push_back(step.name);
        passes.push_back(pass_of_flag(flag, preserve_interface));
    }

    // It may name a pass of the user's plugins. A mistake in their words is told when passes run.
    bool check_flag(const std::string &flag) const
    {
        Job job, unheard;
        Recipe trial(job);
        std::shared_ptr<const UserOptions> user;
        if (current_user_options(unheard, user) && user)
            trial.load_plugins(unheard, user->plugin_paths);
        bool is_good = trial.add(job, flag);
        job.deliver(consumer, Position::in_binary);
        return is_good;
    }
};

Optimizer::Optimizer(spv_target_env env) : impl_(new Impl)
{
    impl_->env = env;
}

Optimizer::~Optimizer() = default;

void Optimizer::SetMessageConsumer(MessageConsumer consumer)
{
    impl_->consumer = std::move(consumer);
}

const MessageConsumer &Optimizer::consumer() const
{
    return impl_->consumer;
}

void Optimizer::SetTargetEnv(const spv_target_env env)
{
    impl_->env = env;
}

Optimizer &Optimizer::SetPrintAll(std::ostream *out)
{
    impl_->print_all = out;
    return *this;
}

Optimizer &Optimizer::SetTimeReport(std::ostream *out)
{
    impl_->time_report = out;
    return *this;
}

Optimizer &Optimizer::SetValidateAfterAll(bool validate)
{
    impl_->validate_after_all = validate;
    return *this;
}

Optimizer &Optimizer::RegisterPass(PassToken &&token)
{
    if (std::unique_ptr<PassToken::Impl> taken = std::move(token.impl_))
        impl_->add(std::move(taken->pass));
    return *this;
}

#define RECIPE(Name, flag)                                                                         \
    Optimizer &Optimizer::Register##Name##Passes(bool preserve_interface)                          \
    {                                                                                              \
        impl_->add_recipe(flag, preserve_interface);                                               \
        return *this;                                                                              \
    }                                                                                              \
    Optimizer &Optimizer::Register##Name##Passes()                                                 \
    {                                                                                              \
        return Register##Name##Passes(false);                                                      \
    }

RECIPE(Performance, "-O")
RECIPE(Size, "-Os")
RECIPE(Legalization, "--legalize-hlsl")

bool Optimizer::FlagHasValidForm(const std::string &flag) const
{
    if (is_standard_recipe(flag) || (flag.size() > 2 && starts_with(flag, "--")))
        return true;
    Job job;
    job.fail("'" + flag + "' is no flag; give -O, -Os, --NAME or --NAME=VALUE");
    job.deliver(impl_->consumer, Position::in_binary);
    return false;
}

bool Optimizer::RegisterPassFromFlag(const std::string &flag, bool preserve_interface)
{
    if (is_standard_recipe(flag))
        impl_->add_recipe(flag, preserve_interface);
    else if (FlagHasValidForm(flag) && impl_->check_flag(flag))
        impl_->add(pass_of_flag(flag, preserve_interface));
    else
        return false;
    return true;
}

bool Optimizer::RegisterPassFromFlag(const std::string &flag)
{
    return RegisterPassFromFlag(flag, false);
}

bool Optimizer::RegisterPassesFromFlags(const Flags &flags, bool preserve_interface)
{
    for (const std::string &flag : flags)
        if (!RegisterPassFromFlag(flag, preserve_interface))
            return false;
    return true;
}

bool Optimizer::RegisterPassesFromFlags(const Flags &flags)
{
    return RegisterPassesFromFlags(flags, false);
}

std::vector<const char *> Optimizer::GetPassNames() const
{
    std::vector<const char *> names;
    for (const std::string &name : impl_->pass_names)
        names.push_back(name.c_str());
    return names;
}

bool Optimizer::Run(const uint32_t *words, const size_t count, Words *optimized,
                    const spv_optimizer_options options) const
{
    Words module(words, words + (words ? count : 0));
    if (!run(*impl_, options ? *options : spv_optimizer_options_t{}, module))
        return false;
    *optimized = std::move(module);
    return true;
}

bool Optimizer::Run(const uint32_t *words, const size_t count, Words *optimized,
                    const ValidatorOptions &validator, bool skip_validation) const
{
    spv_optimizer_options_t options;
    options.validator = *static_cast<spv_validator_options>(validator);
    options.run_validator = !skip_validation;
    return Run(words, count, optimized, &options);
}

bool Optimizer::Run(const uint32_t *words, size_t count, Words *optimized) const
{
    return Run(words, count, optimized, nullptr);
}

} // namespace spvtools

struct spv_optimizer_t : spvtools::Optimizer {
    using Optimizer::Optimizer;

    bool lacks_a_pass = false; // for want of memory, in a call that has no result

    bool add(const char *const *flags, size_t count, bool preserve_interface = false)
    {
        try {
            return RegisterPassesFromFlags({flags, flags + count}, preserve_interface);
        } catch (const std::bad_alloc &) {
            lacks_a_pass = true;
            return false;
        }
    }

    bool add(const char *flag)
    {
        return add(&flag, 1);
    }
};

spv_optimizer_t *spvOptimizerCreate(spv_target_env env)
{
    try {
        return new spv_optimizer_t(env);
    } catch (const std::bad_alloc &) {
        return nullptr;
    }
}

void spvOptimizerDestroy(spv_optimizer_t *optimizer)
{
    delete optimizer;
}

void spvOptimizerSetMessageConsumer(spv_optimizer_t *optimizer, spv_message_consumer consumer)
{
    optimizer->SetMessageConsumer([consumer](spv_message_level_t level, const char *source,
                                             const spv_position_t &position, const char *message) {
        if (consumer)
            consumer(level, source, &position, message);
    });
}

void spvOptimizerRegisterLegalizationPasses(spv_optimizer_t *optimizer)
{
    optimizer->add("--legalize-hlsl");
}

void spvOptimizerRegisterPerformancePasses(spv_optimizer_t *optimizer)
{
    optimizer->add("-O");
}

void spvOptimizerRegisterSizePasses(spv_optimizer_t *optimizer)
{
    optimizer->add("-Os");
}

bool spvOptimizerRegisterPassFromFlag(spv_optimizer_t *optimizer, const char *flag)
{
    return optimizer->add(flag);
}

bool spvOptimizerRegisterPassesFromFlags(spv_optimizer_t *optimizer, const char **flags,
                                         const size_t count)
{
    return optimizer->add(flags, count);
}

bool spvOptimizerRegisterPassesFromFlagsWhilePreservingTheInterface(spv_optimizer_t *optimizer,
                                                                    const char **flags,
                                                                    const size_t count)
{
    return optimizer->add(flags, count, true);
}

spv_result_t spvOptimizerRun(spv_optimizer_t *optimizer, const uint32_t *words, const size_t count,
                             spv_binary *optimized, const spv_optimizer_options options)
{
    *optimized = nullptr;
    if (optimizer->lacks_a_pass)
        return SPV_ERROR_OUT_OF_MEMORY;
    return or_out_of_memory([&] {
        Words module;
        if (!optimizer->Run(words, count, &module, options))
            return SPV_ERROR_INTERNAL;
        *optimized = new_binary(module);
        return SPV_SUCCESS;
    });
}
