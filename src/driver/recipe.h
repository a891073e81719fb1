/* Recipes: lists of passes, built from flags and run on a module. */
#ifndef SPVKIT_DRIVER_RECIPE_H
#define SPVKIT_DRIVER_RECIPE_H

#include "driver/flags.h"
#include "driver/plugin/plugin.h"

typedef enum StepKind {
    STEP_PASS,
    STEP_REVISIT, /* runs only if the changes since the pass last ran call for it */
    STEP_POINT    /* a named place at which passes can be inserted; it does nothing itself */
} StepKind;

typedef struct Step {
    StepKind kind;
    const char *name;
    const Flag *pass; /* NULL for a point */
    Value value;
    bool follows_anchor; /* it was inserted after another step */
} Step;

typedef VEC(Step) StepVec;

typedef enum PlaceKind {
    PLACE_POINT,
    PLACE_BEFORE,
    PLACE_AFTER
} PlaceKind;

typedef struct Placement {
    const char *text; /* as it was written */
    PlaceKind kind;
    const char *name; /* of the point or pass */
    uint32_t run;     /* which of the pass's steps, from 1; zero for before all or after all */
} Placement;

typedef enum EditKind {
    EDIT_DEFAULT, /* a plugin's own place, which counts unless the user names the pass */
    EDIT_INSERT,
    EDIT_REPLACE,
    EDIT_DISABLE
} EditKind;

typedef struct Edit {
    EditKind kind;
    Step step;       /* what is put in */
    Placement place; /* where it is inserted */
    const Flag *old; /* what is replaced or disabled */
} Edit;

typedef struct LoadedPlugin {
    const spk_plugin *plugin;
    const Flag *passes; /* a NULL name ends them */
    Library *library;   /* NULL if it is linked in */
} LoadedPlugin;

typedef struct spk_recipe Recipe;

/* The vectors only grow, so a failed change is undone by restoring a copy of the struct. */
struct spk_recipe {
    spk_allocator allocator;
    Arena own_memory; /* borrows the context of each call that changes the recipe */
    Arena *memory;    /* that, or a job's arena for a recipe that ends with the job */
    StepVec steps;    /* as the flags name them, before the edits */
    VEC(Edit) edits;
    VEC(LoadedPlugin) plugins;   /* the first is builtin_plugin */
    const LibraryLinker *linker; /* for what they inject */
    PassSettings settings;
    uint32_t peeling_threshold; /* zero for the default */
    bool is_standard;           /* one of the standard recipes is among its steps */
    bool takes_raw_hlsl;        /* its input is held to the rules from before legalization */
    bool print_all, time_report, stats;
};

/* The standard recipes' flags (standard.c) */

extern const char *const recipe_for_speed[], *const recipe_for_size[], *const recipe_for_legality[];

/* Flags (flags.c). A wrong one fails the job with SPK_INVALID_ARGUMENT. */

/* The pass of that name, with or without "--", or NULL. */
const Flag *recipe_find_pass(const Recipe *recipe, const char *name);

/* The same, but an unknown one fails the job. */
const Flag *recipe_expect_pass(Context *context, const Recipe *recipe, const char *name);

void recipe_add_flag(Context *context, Recipe *recipe, const char *word);
void recipe_add_file(Context *context, Recipe *recipe, const spk_input *file);

/* Plugins (plugins.c). A pass shadows a built-in flag, but may not have another plugin's name. */

void recipe_add_plugin(Context *context, Recipe *recipe, spk_plugin_getter entry);
void recipe_load_plugin(Context *context, Recipe *recipe, const char *path);
void recipe_unload_plugins(Recipe *recipe);

/* Placement (plan.c) */

/* Every recipe has this point, last of all. */
#define AFTER_PACKING "after-packing"

/* Checks the form alone: the point or pass may be added later. */
Placement recipe_parse_place(Context *context, const Recipe *recipe, const char *text);

/* The steps with the edits applied, which last as long as the job. Fails the job if an edit names
 * something that is not among them. */
StepVec recipe_plan(Context *context, const Recipe *recipe);

/* Whether --disable-pass names this built-in flag. `recipe` may be NULL. */
bool recipe_disables(const Recipe *recipe, const char *flag);

/* Printing (print.c) */

void recipe_list_flags(const Recipe *recipe, Text *text);
void recipe_describe(const Recipe *recipe, Text *text);

/* Running (run.c) */

/* Returns whether the module changed. */
bool recipe_run(const Recipe *recipe, Module *m);

/* The same in two parts, for a pipeline: up to the point AFTER_PACKING, and from there on. */
bool recipe_run_before_packing(const Recipe *recipe, Module *m);
bool recipe_run_after_packing(const Recipe *recipe, Module *m, PackedStages stages);

/* A recipe that lasts as long as the job. */
Recipe recipe_of_flag(Context *context, const char *flag, PassSettings settings);

/* Runs one flag, such as "-O" or "--dead-code", for jobs that use passes on their own account. */
bool recipe_run_flag(Module *m, const char *flag, PassSettings settings);

/* Runs one pass in the middle of a job's own rewriting, so with nothing prepared or checked. */
Changes recipe_run_pass(Module *m, const char *flag, PassSettings settings);

#endif
