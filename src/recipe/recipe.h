/* Recipes: lists of passes, built from flags and run on a module. */
#ifndef SPVKIT_RECIPE_RECIPE_H
#define SPVKIT_RECIPE_RECIPE_H

#include "passes/pass.h"
#include "spvkit/optimize.h"

typedef struct PassInfo {
    const char *name;
    Changes (*run)(Pass *pass);
    const char *options; /* their form, in brackets if they may be left out; NULL if it has none */
    Changes revisit_after;
    const char *help;
} PassInfo;

typedef enum StepKind {
    STEP_PASS,
    STEP_REVISIT, /* runs only if the changes since the pass last ran call for it */
    STEP_POINT    /* a named place at which passes can be inserted; it does nothing itself */
} StepKind;

typedef struct Step {
    StepKind kind;
    const char *name;
    const char *options;
    const PassInfo *pass; /* NULL for a point, and in the tables of standard recipes */
} Step;

typedef struct StandardRecipe {
    const char *flag;
    const Step *steps; /* a NULL name ends them */
    const char *help;
} StandardRecipe;

/* A NULL name or flag ends each. */
extern const PassInfo builtin_passes[];
extern const StandardRecipe standard_recipes[];

typedef struct spk_recipe Recipe;

struct spk_recipe {
    spk_allocator allocator;
    Arena own_memory; /* borrows the context of each call that changes the recipe */
    Arena *memory;    /* that, or a job's arena for a recipe that ends with the job */
    VEC(Step) steps;
    PassSettings settings;
    bool print_all, time_report, stats;
};

/* NULL if there is none of that name. */
const PassInfo *recipe_find_pass(const char *name, size_t length);

/* Fails the job with SPK_INVALID_ARGUMENT if the flag is wrong. */
void recipe_add_flag(Context *context, Recipe *recipe, const char *flag);

void recipe_list_flags(const Recipe *recipe, Text *text);
void recipe_describe(const Recipe *recipe, Text *text);

/* Returns whether the module changed. */
bool recipe_run(const Recipe *recipe, Module *m);

/* Runs one flag, such as "-O" or "--dead-code", for jobs that use passes on their own account. */
bool recipe_run_flag(Module *m, const char *flag, PassSettings settings);

#endif
