#include "opt/run.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "opt/host.hpp"
#include "opt/user_options.hpp"

namespace spvkit
{
namespace
{

// A host that skips validation may have anything in hand that its later steps make legal.
constexpr uint32_t any_raw_module = SPK_BEFORE_HLSL_LEGALIZATION | SPK_RELAX_LOGICAL_POINTER |
                                    SPK_RELAX_STRUCT_STORE | SPK_SKIP_BLOCK_LAYOUT;

// spvkit gives an untouched module back as it was. Khronos' optimizer drops OpNop even then, and a
// line that repeats the one in force.
Words without_idle_instructions(const Words &module)
{
    Words kept(module.begin(), module.begin() + header_words);
    const uint32_t *line = nullptr, *end = module.data() + module.size();
    auto starts_anew = [&](const uint32_t *at) {
        return at == end || (*at & 0xFFFF) == SPK_OpFunction || (*at & 0xFFFF) == SPK_OpLabel;
    };
    for (const uint32_t *at = module.data() + header_words, *next; at < end; at = next) {
        next = at + (*at >> 16);
        uint32_t opcode = *at & 0xFFFF;
        bool repeats =
            opcode == SPK_OpLine && line && std::equal(at, next, line) && !starts_anew(next);
        if (opcode != SPK_OpNop && !repeats)
            kept.insert(kept.end(), at, next);
        line = opcode == SPK_OpLine                        ? at
               : opcode == SPK_OpNoLine || starts_anew(at) ? nullptr
                                                           : line;
    }
    return kept;
}

// Passes in a row that one of spvkit's recipes can stand for.
struct Batch {
    Flags flags;
    std::optional<bool> preserves_interface;
};

class Run
{
  public:
    Run(const Setup &setup, const spv_optimizer_options_t &options, Words &module)
        : setup_(setup), options_(options), module_(module), job_(setup.env)
    {
        spk_set_text_callback(job_.context(), print, this);
    }

    bool all_passes()
    {
        bool words_are_good = current_user_options(job_, user_);
        has_user_ = user_ || !words_are_good;
        if (!words_are_good || !job_.set_validator_options(options_.validator))
            return false;
        Batch batch;
        for (const Pass &pass : setup_.passes) {
            bool disagrees = pass.preserves_interface && batch.preserves_interface &&
                             pass.preserves_interface != batch.preserves_interface;
            if ((pass.on_words || disagrees) && !run_batch(std::exchange(batch, {}), false))
                return false;
            if (pass.on_words && !run_on_words(pass))
                return false;
            for (std::string &flag : pass.flags ? pass.flags() : Flags{})
                batch.flags.push_back(std::move(flag));
            if (pass.preserves_interface)
                batch.preserves_interface = pass.preserves_interface;
        }
        return run_batch(batch, true) && check_id_bound();
    }

    void tell(bool succeeded) const
    {
        job_.deliver(setup_.consumer, Position::in_source);
        // What a user's words cause must not be lost, even in a host that does not look.
        if (has_user_ && succeeded && hides_warnings())
            for (const Message &message : job_.messages)
                print_message(message);
        if (has_user_ && !succeeded && host_ignores_failure()) {
            std::fflush(nullptr);
            std::_Exit(EXIT_FAILURE);
        }
    }

  private:
    static constexpr uint32_t shaderc = 13, dxc = 14;

    uint32_t generator() const
    {
        return module_.size() < header_words ? 0 : module_[2] >> 16;
    }

    // shaderc shows what an optimizer said only if it failed, and so does DXC for the one that
    // optimizes. A module's generator tells them in whatever program they are.
    bool hides_warnings() const
    {
        auto is_heard_by_dxc = [](const Pass &pass) {
            return pass.name == "legalize-hlsl" || pass.name == "fix-opextinst-opcodes" ||
                   pass.name == "trim-capabilities";
        };
        const std::vector<Pass> &passes = setup_.passes;
        return generator() == shaderc ||
               (generator() == dxc && std::none_of(passes.begin(), passes.end(), is_heard_by_dxc));
    }

    static void print_message(const Message &message)
    {
        std::string place = message.file + ":" + std::to_string(message.line) + ": ";
        std::fprintf(stderr, "%s%s: %s\n", message.file.empty() ? "" : place.c_str(),
                     message.level == SPV_MSG_WARNING ? "warning" : "note", message.what.c_str());
    }

    // A module's listing starts with a comment, and a report does not.
    static void print(void *user, const char *text, size_t size)
    {
        Run &run = *static_cast<Run *>(user);
        std::ostream *stream = *text == ';' ? run.setup_.print_all : run.setup_.time_report;
        if (stream)
            run.job_.shield([&] { stream->write(text, static_cast<std::streamsize>(size)); });
        else
            std::fwrite(text, 1, size, stderr);
    }

    bool check_id_bound()
    {
        return module_[3] <= options_.max_id_bound ||
               job_.fail("the result's id bound " + std::to_string(module_[3]) +
                         " is above the limit of " + std::to_string(options_.max_id_bound));
    }

    bool run_on_words(const Pass &pass)
    {
        auto origin = user_ ? user_->history.origin_of(module_) : std::nullopt;
        if (!pass.on_words(job_, module_))
            return false;
        if (origin)
            user_->history.remember(module_, *origin);
        return true;
    }

    bool host_steps(const Batch &batch, Steps &steps)
    {
        for (const std::string &flag : batch.flags) {
            if (!user_ && is_standard_recipe(flag))
                steps.push_back({Step::other, flag, ""});
            else if (user_ && !user_->recipe.empty() && starts_with(flag, "-O"))
                steps.insert(steps.end(), user_->recipe.begin(), user_->recipe.end());
            else if (!expand(job_, flag, user_ ? &*user_->plugins : nullptr, steps))
                return false;
        }
        skip_idle_repeats(steps);
        return true;
    }

    Flags settings_for(const Batch &batch, const Steps &steps) const
    {
        const std::pair<bool, const char *> switches[] = {
            {batch.preserves_interface == true, "--preserve-interface"},
            {options_.preserve_bindings, "--preserve-bindings"},
            {options_.preserve_spec_constants, "--preserve-spec-constants"},
            {setup_.print_all != nullptr, "--print-all"},
            {setup_.time_report != nullptr, "--time-report"},
            // A host knows which samplers are combined, and asks for that itself.
            {std::count(batch.flags.begin(), batch.flags.end(), "--legalize-hlsl") != 0,
             "--disable-pass=combine-shared-bindings"},
        };
        Flags flags = user_ ? user_->settings : Flags{};
        for (const auto &[is_on, flag] : switches)
            if (is_on)
                flags.push_back(flag);
        for (const std::string &flag : user_ ? user_->replacements : Flags{}) {
            std::string old = name_of_flag(flag.substr(flag.find('=') + 1));
            if (std::any_of(steps.begin(), steps.end(), [&](auto &step) { return step.runs(old); }))
                flags.push_back(flag);
        }
        return flags;
    }

    bool build(Recipe &recipe, const Batch &batch, const Steps &steps, const Flags &insertions = {})
    {
        Flags flags;
        for (const Step &step : steps)
            flags.push_back(step.flag());
        for (const Flags &more : {insertions, settings_for(batch, steps)})
            flags.insert(flags.end(), more.begin(), more.end());
        return (!user_ || recipe.load_plugins(job_, user_->plugin_paths)) &&
               std::all_of(flags.begin(), flags.end(),
                           [&](const std::string &flag) { return recipe.add(job_, flag); });
    }

    Steps with_user_passes(const Batch &batch, Steps steps) const
    {
        add_points(steps);
        steps.insert(steps.begin(), {Step::point, "start", ""});
        if (std::none_of(batch.flags.begin(), batch.flags.end(), is_standard_recipe))
            steps.insert(steps.end(), user_->recipe.begin(), user_->recipe.end());
        steps.push_back({Step::point, "end", ""});
        steps.insert(steps.end(), user_->passes.begin(), user_->passes.end());
        merge_points(steps);
        return steps;
    }

    bool is_taken_with(uint32_t flags) const
    {
        Job trial(setup_.env, flags);
        spk_input input = trial.binary_input(module_.data(), module_.size());
        Buffer copy(trial);
        return trial.succeeded(spk_optimize(trial.context(), nullptr, &input, &copy));
    }

    // DXC runs a pass or two on raw HLSL before it makes the optimizer that legalizes it.
    bool awaits_legalization() const
    {
        return !is_taken_with(SPK_SKIP_BLOCK_LAYOUT) && is_taken_with(any_raw_module);
    }

    // Passes take liberties with raw HLSL, which only legalization makes good. Hosts allow it for
    // every module, so it is allowed here only for one that needs it.
    uint32_t context_flags() const
    {
        uint32_t flags = options_.validator.flags;
        if (!options_.run_validator)
            flags |= SPK_SKIP_VALIDATION | any_raw_module;
        uint32_t if_legal = flags & ~uint32_t{SPK_BEFORE_HLSL_LEGALIZATION};
        if (flags != if_legal && is_taken_with(if_legal))
            flags = if_legal;
        if (setup_.validate_after_all)
            flags |= SPK_VALIDATE_AFTER_ALL;
        return flags | (user_ ? user_->context_flags : 0);
    }

    // Whether the recipe has all the places that the user's passes go to.
    static bool has_places(const Recipe &recipe)
    {
        Job trial;
        return trial.succeeded(spk_recipe_check(trial.context(), recipe.get()));
    }

    bool optimize(const Recipe &recipe)
    {
        spk_input input = job_.binary_input(module_.data(), module_.size());
        Buffer output(job_);
        job_.set_flags(context_flags());
        if (!job_.succeeded(spk_optimize(job_.context(), recipe.get(), &input, &output)))
            return false;
        Words result = output.words();
        module_ = result == module_ ? without_idle_instructions(result) : std::move(result);
        return true;
    }

    // DXC does not legalize what spirv-opt's -O happens to make legal, such as interpolation of a
    // copy of an input.
    void legalize_if_needed(Flags &flags) const
    {
        auto recipe = std::find_if(flags.begin(), flags.end(), is_standard_recipe);
        if (generator() == dxc && recipe != flags.end() && *recipe != "--legalize-hlsl" &&
            awaits_legalization())
            flags.insert(recipe, "--legalize-hlsl");
    }

    bool run_batch(Batch batch, bool is_last)
    {
        legalize_if_needed(batch.flags);
        Steps steps;
        Recipe recipe(job_);
        if (!host_steps(batch, steps))
            return false;
        if (!user_)
            return build(recipe, batch, steps) && optimize(recipe);

        // The very input and flags that the passes ran with are the same shader compiled anew.
        History::Digest here = History::digest_of(module_, batch.flags);
        auto origin = user_->history.origin_of(module_);
        if (origin == here)
            origin.reset();
        bool adds_passes = !origin && (optimizes(steps) || (is_last && !awaits_legalization()));
        if (adds_passes) {
            if (!build(recipe, batch, with_user_passes(batch, steps), user_->insertions))
                return false;
            adds_passes = has_places(recipe);
        }
        if (adds_passes) {
            origin = here;
        } else {
            // Without points, no plugin's pass goes to its default place.
            auto is_point = [](const Step &step) { return step.kind == Step::point; };
            steps.erase(std::remove_if(steps.begin(), steps.end(), is_point), steps.end());
            recipe = Recipe(job_);
            if (!build(recipe, batch, steps))
                return false;
        }
        if (!optimize(recipe))
            return false;
        if (origin)
            user_->history.remember(module_, *origin);
        return true;
    }

    const Setup &setup_;
    const spv_optimizer_options_t &options_;
    Words &module_;
    Job job_;
    std::shared_ptr<const UserOptions> user_;
    bool has_user_ = false; // also if their words have a mistake
};

} // namespace

bool run(const Setup &setup, const spv_optimizer_options_t &options, Words &module)
{
    if (!module.empty() && module[0] == swap_bytes(magic_number))
        std::transform(module.begin(), module.end(), module.begin(), swap_bytes);
    Run run(setup, options, module);
    bool succeeded = run.all_passes();
    run.tell(succeeded);
    return succeeded;
}

} // namespace spvkit
