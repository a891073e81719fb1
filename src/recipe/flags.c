/* Building a recipe from flags, and listing the flags. */
#include "recipe/recipe.h"
#include "support/spelling.h"

typedef struct Switch {
    const char *name;
    size_t offset; /* of a bool in the recipe */
    const char *help;
} Switch;

static const Switch switches[] = {
    {"preserve-bindings", offsetof(Recipe, settings.preserve_bindings),
     "Keep resources that are not used"},
    {"preserve-interface", offsetof(Recipe, settings.preserve_interface),
     "Keep the variables that entry points list, used or not"},
    {"preserve-spec-constants", offsetof(Recipe, settings.preserve_spec_constants),
     "Keep specialization constants that are not used"},
    {"print-all", offsetof(Recipe, print_all), "Print the module before each pass and at the end"},
    {"time-report", offsetof(Recipe, time_report), "Print the CPU time of each pass"},
    {"stats", offsetof(Recipe, stats), "Print what the module holds before and after"},
};

static bool is_named(const char *candidate, const char *name, size_t length)
{
    return strncmp(candidate, name, length) == 0 && !candidate[length];
}

const PassInfo *recipe_find_pass(const char *name, size_t length)
{
    for (const PassInfo *pass = builtin_passes; pass->name; pass++)
        if (is_named(pass->name, name, length))
            return pass;
    return NULL;
}

static void add_standard(Recipe *recipe, const StandardRecipe *standard)
{
    for (const Step *entry = standard->steps; entry->name; entry++) {
        Step step = *entry;
        if (step.kind != STEP_POINT)
            step.pass = recipe_find_pass(step.name, strlen(step.name));
        assert(step.pass || step.kind == STEP_POINT);
        vec_push(recipe->memory, &recipe->steps, step);
    }
}

static void add_pass(Context *context, Recipe *recipe, const PassInfo *pass, const char *options)
{
    if (options && !pass->options)
        fail(context, SPK_INVALID_ARGUMENT, "--%s takes no value", pass->name);
    if (!options && pass->options && pass->options[0] != '[')
        fail(context, SPK_INVALID_ARGUMENT, "--%s needs a value: --%s=%s", pass->name, pass->name,
             pass->options);
    if (options)
        options = arena_string(recipe->memory, options, strlen(options));
    vec_push(recipe->memory, &recipe->steps, (Step){STEP_PASS, pass->name, options, pass});
}

NORETURN static void refuse_flag(Context *context, const char *flag)
{
    const char *name = flag + strspn(flag, "-");
    Spelling spelling = spelling_start(name, strcspn(name, "="));
    for (const PassInfo *pass = builtin_passes; pass->name; pass++)
        spelling_consider(&spelling, pass->name);
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        spelling_consider(&spelling, switches[i].name);
    if (spelling.best)
        fail(context, SPK_INVALID_ARGUMENT, "unknown option '%s'; did you mean '--%s'?", flag,
             spelling.best);
    fail(context, SPK_INVALID_ARGUMENT, "unknown option '%s'; 'spvkit passes' lists the passes",
         flag);
}

void recipe_add_flag(Context *context, Recipe *recipe, const char *flag)
{
    for (const StandardRecipe *standard = standard_recipes; standard->flag; standard++) {
        if (strcmp(standard->flag, flag) == 0) {
            add_standard(recipe, standard);
            return;
        }
    }
    if (!starts_with(flag, "--"))
        refuse_flag(context, flag);

    const char *name = flag + 2;
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        if (strcmp(switches[i].name, name) == 0) {
            *(bool *)((char *)recipe + switches[i].offset) = true;
            return;
        }
    }
    size_t length = strcspn(name, "=");
    const PassInfo *pass = recipe_find_pass(name, length);
    if (!pass)
        refuse_flag(context, flag);
    add_pass(context, recipe, pass, name[length] ? name + length + 1 : NULL);
}

static void list_flag(Text *text, const char *flag, const char *help)
{
    text_printf(text, strlen(flag) > 30 ? "  %s\n%34s" : "  %-31s %s", flag, "");
    text_printf(text, "%s\n", help);
}

static void list_pass(Text *text, const PassInfo *pass)
{
    const char *form = pass->options ? pass->options : "";
    const char *equals = !*form ? "" : *form == '[' ? "[=" : "=";
    list_flag(text,
              arena_printf(text->arena, "--%s%s%s", pass->name, equals, form + (*form == '[')),
              pass->help);
}

void recipe_list_flags(const Recipe *recipe, Text *text)
{
    (void)recipe;
    text_put(text, "Recipes:\n");
    for (const StandardRecipe *standard = standard_recipes; standard->flag; standard++)
        list_flag(text, standard->flag, standard->help);
    text_put(text, "\nPasses:\n");
    for (const PassInfo *pass = builtin_passes; pass->name; pass++)
        list_pass(text, pass);
    text_put(text, "\nSwitches:\n");
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        list_flag(text, arena_printf(text->arena, "--%s", switches[i].name), switches[i].help);
}

void recipe_describe(const Recipe *recipe, Text *text)
{
    vec_foreach(const Step, step, &recipe->steps) {
        text_printf(text, "%s%s", step->kind == STEP_POINT ? "# @" : "--", step->name);
        if (step->options)
            text_printf(text, "=%s", step->options);
        text_put(text, step->kind == STEP_REVISIT ? "  # if there is new work for it\n" : "\n");
    }
}
