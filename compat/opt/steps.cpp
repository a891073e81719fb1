#include "opt/steps.hpp"

#include <algorithm>

namespace spvkit
{

Recipe::Recipe(Job &job) : recipe_(nullptr, spk_recipe_destroy)
{
    spk_recipe *made = nullptr;
    job.succeeded(spk_recipe_create(job.context(), &made));
    recipe_.reset(made);
}

bool Recipe::add(Job &job, const std::string &flag)
{
    return job.succeeded(spk_recipe_add(job.context(), recipe_.get(), flag.c_str()));
}

bool Recipe::load_plugins(Job &job, const Flags &paths)
{
    for (const std::string &path : paths)
        if (!job.succeeded(spk_recipe_load_plugin(job.context(), recipe_.get(), path.c_str())))
            return false;
    return true;
}

std::string Step::flag() const
{
    static const char *const prefixes[] = {"--", "--revisit=", "--point=", ""};
    return prefixes[kind] + (is_built_in && runs(name) ? "builtin." + name : name) + value;
}

bool Step::runs(std::string_view pass_name) const
{
    return (kind == pass || kind == revisit) && name == pass_name;
}

bool is_standard_recipe(std::string_view flag)
{
    return flag == "-O" || flag == "-Os" || flag == "--legalize-hlsl";
}

std::string name_of_flag(std::string_view flag)
{
    flag.remove_prefix(std::min(flag.find_first_not_of('-'), flag.size()));
    return std::string(flag.substr(0, flag.find('=')));
}

bool split_flags(Job &job, std::string_view text, Flags &flags)
{
    spk_input input = {text.data(), text.size(), nullptr};
    Buffer words(job);
    if (!job.succeeded(spk_recipe_split(job.context(), &input, &words)))
        return false;
    for (size_t at = 0; at < words.size; at += flags.back().size() + 1)
        flags.emplace_back(words.text().data() + at);
    return true;
}

static Step step_of(std::string_view flag, Step::Kind kind)
{
    std::string name = name_of_flag(flag);
    std::string value(flag.substr(std::min(flag.find('='), flag.size())));
    if (!value.empty() && (name == "revisit" || name == "point"))
        return step_of(value.substr(1), name == "point" ? Step::point : Step::revisit);
    return {kind, name, value};
}

bool expand(Job &job, const std::string &flag, const Recipe *plugins, Steps &steps)
{
    Recipe alone(job);
    const spk_recipe *known = plugins ? plugins->get() : alone.get();
    auto append = [&](const std::string &word) {
        Step step = step_of(word, Step::pass);
        if (step.kind == Step::pass && !spk_recipe_knows_pass(known, step.name.c_str()))
            step = {Step::other, word, ""};
        step.is_of_recipe = is_standard_recipe(flag);
        steps.push_back(step);
    };

    // These mean something only among other steps or with plugins.
    std::string name = name_of_flag(flag);
    if (starts_with(flag, "--") &&
        (spk_recipe_knows_pass(known, name.c_str()) || name == "revisit" || name == "insert" ||
         name == "replace-pass" || name == "disable-pass")) {
        append(flag);
        return true;
    }
    Buffer description(job);
    Flags words;
    // Khronos' pass leaves many loops that we can count, and hosts' lists rely on that for size.
    if (flag == "--loop-unroll")
        words = {"--unroll=speed", "--unroll-for-legality", "--simplify-cfg"};
    else if (!alone.add(job, flag) ||
             !job.succeeded(spk_recipe_describe(job.context(), alone.get(), &description)) ||
             !split_flags(job, description.text(), words))
        return false;
    for (const std::string &word : words) {
        append(word);
        steps.back().is_built_in = true;
    }
    return true;
}

void skip_idle_repeats(Steps &steps)
{
    // These say exactly which kinds of change they made. After any other, all run anew.
    static const std::string_view exact[] = {"dead-components",
                                             "dead-functions",
                                             "eliminate-dead-code-aggressive",
                                             "if-convert",
                                             "inline",
                                             "merge-duplicates",
                                             "private-to-local",
                                             "propagate-arrays",
                                             "propagate-constants",
                                             "simplify",
                                             "simplify-cfg",
                                             "split-aggregates",
                                             "ssa",
                                             "unroll"};
    bool has_run[std::size(exact)] = {};
    for (Step &step : steps) {
        auto found = std::find(std::begin(exact), std::end(exact), step.name);
        if (step.kind != Step::pass || step.is_of_recipe || !step.value.empty() ||
            found == std::end(exact))
            std::fill(std::begin(has_run), std::end(has_run), false);
        else if (has_run[found - exact])
            step.kind = Step::revisit;
        else
            has_run[found - exact] = true;
    }
}

bool optimizes(const Steps &steps)
{
    return std::any_of(steps.begin(), steps.end(), [](auto &step) { return step.runs("ssa"); });
}

void add_points(Steps &steps)
{
    auto is_point = [](const Step &step) { return step.kind == Step::point; };
    if (!optimizes(steps) || std::any_of(steps.begin(), steps.end(), is_point))
        return;
    auto next_run = [&](size_t from, std::string_view name) {
        while (from < steps.size() && !steps[from].runs(name))
            from++;
        return from;
    };
    size_t inlining = next_run(0, "inline"), ssa = next_run(inlining, "ssa");
    size_t inlined = inlining + 1;
    if (ssa == steps.size())
        inlined = ssa = next_run(0, "ssa");
    size_t cleanup = steps.size();
    for (size_t i = ssa; i < steps.size(); i++)
        if (steps[i].runs("eliminate-dead-code-aggressive"))
            cleanup = i;
    steps.insert(steps.begin() + cleanup, {Step::point, "before-cleanup", ""});
    steps.insert(steps.begin() + ssa + 1, {Step::point, "after-ssa", ""});
    steps.insert(steps.begin() + inlined, {Step::point, "after-inlining", ""});
}

void merge_points(Steps &steps)
{
    Steps merged;
    for (const Step &step : steps) {
        auto earlier = std::find_if(merged.begin(), merged.end(), [&](const Step &other) {
            return step.kind == Step::point && other.kind == Step::point && other.name == step.name;
        });
        if (earlier != merged.end() && step.name != "before-cleanup" && step.name != "end")
            continue;
        if (earlier != merged.end())
            merged.erase(earlier);
        merged.push_back(step);
    }
    steps = std::move(merged);
}

} // namespace spvkit
