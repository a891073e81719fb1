/* The table of a recipe's flags. The program reads it too, for its parser, help and completions. */
#ifndef SPVKIT_DRIVER_FLAGS_H
#define SPVKIT_DRIVER_FLAGS_H

#include "base/context.h"
#include "base/options.h"
#include "base/spelling.h"
#include "spvkit/optimize.h"

struct Pass;

typedef enum FlagKind {
    FLAG_RECIPE,
    FLAG_DIRECTIVE,
    FLAG_PASS,
    FLAG_SWITCH,
    FLAG_NUMBER, /* as a switch, for a uint32_t that is zero unless given */
    FLAG_ALIAS   /* spirv-opt's name for some passes here */
} FlagKind;

typedef struct Flag {
    Option option; /* a switch's code is the offset of its bool in the recipe */
    FlagKind kind;
    const char *const *flags; /* what a recipe or an alias stands for; NULL ends them */
    void (*add)(Context *context, spk_recipe *recipe, const Value *value); /* of a directive */
    uint32_t (*run)(struct Pass *pass);
    uint32_t revisit_after;
    const struct PluginPass *plugin; /* in place of `run`, for a plugin's pass */
} Flag;

/* The standard recipes come first, and a NULL name ends it. */
extern const Flag builtin_flags[];

/* That of --spec: a list of ids or names, each with a literal. */
extern const ValueType spec_value;

/* "--builtin.NAME" is spvkit's own --NAME, even where a plugin's pass has that name. */
#define BUILTIN_PREFIX "--builtin."

/* The flag that "--NAME" or "--NAME=VALUE" means, or NULL. `recipe` may be NULL. */
const Flag *recipe_find_flag(const spk_recipe *recipe, const char *word);

/* Says that `word` is unknown, and names the nearest of the flags and of what `spelling` has. */
const char *recipe_unknown_flag(Arena *arena, const spk_recipe *recipe, Spelling spelling);

#endif
