// Recipes as lists that can be edited before spvkit is given them.
#ifndef SPVKIT_COMPAT_STEPS_HPP
#define SPVKIT_COMPAT_STEPS_HPP

#include "common/job.hpp"

namespace spvkit
{

using Flags = std::vector<std::string>;

class Recipe
{
  public:
    explicit Recipe(Job &job);

    bool add(Job &job, const std::string &flag);
    bool load_plugins(Job &job, const Flags &paths);

    const spk_recipe *get() const
    {
        return recipe_.get();
    }

  private:
    std::unique_ptr<spk_recipe, decltype(&spk_recipe_destroy)> recipe_;
};

struct Step {
    enum Kind {
        pass,
        revisit,
        point,
        other // a switch, an edit, or a standard recipe that was left whole
    } kind;
    std::string name;  // with no dashes; for `other`, the whole flag
    std::string value; // with its '='
    bool is_of_recipe = false;
    bool is_built_in = false; // so a plugin's pass of the same name does not stand in for it

    std::string flag() const;
    bool runs(std::string_view pass_name) const;
};

using Steps = std::vector<Step>;

bool is_standard_recipe(std::string_view flag);

// "unroll" for "--unroll" or "--unroll=4".
std::string name_of_flag(std::string_view flag);

// Appends the flags of a recipe file, or of words in that form.
bool split_flags(Job &job, std::string_view text, Flags &flags);

// Appends what a flag stands for. `plugins` is a recipe that has them loaded, or null.
bool expand(Job &job, const std::string &flag, const Recipe *plugins, Steps &steps);

// Many of spirv-opt's small passes stand for one strong pass here. This has each later run of such
// a pass wait for the steps in between to make work for it.
void skip_idle_repeats(Steps &steps);

// Whether they turn variables into values, as every list does that is meant to optimize.
bool optimizes(const Steps &steps);

// Gives a list that optimizes the points that standard recipes have, where it has none.
void add_points(Steps &steps);

// Leaves one point of each name, so that what is inserted there runs once.
void merge_points(Steps &steps);

} // namespace spvkit

#endif
