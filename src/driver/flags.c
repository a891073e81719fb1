/* Building a recipe from flags. */
#include "base/spelling.h"
#include "driver/recipe.h"
#include "os/flag_file.h"

const Switch recipe_switches[] = {
    {"preserve-bindings", offsetof(Recipe, settings.preserve_bindings),
     "Keep resources that are not used"},
    {"preserve-interface", offsetof(Recipe, settings.preserve_interface),
     "Keep the variables that entry points list, used or not"},
    {"preserve-spec-constants", offsetof(Recipe, settings.preserve_spec_constants),
     "Keep specialization constants that are not used"},
    {"raw-hlsl", offsetof(Recipe, takes_raw_hlsl),
     "Take HLSL output from before legalization, as --legalize-hlsl does"},
    {"print-all", offsetof(Recipe, print_all), "Print the module before each pass and at the end"},
    {"time-report", offsetof(Recipe, time_report), "Print the CPU time of each pass"},
    {"stats", offsetof(Recipe, stats), "Print what the module holds before and after"},
    {0},
};

const PassInfo *recipe_find_pass(const Recipe *recipe, const char *name, size_t length)
{
    for (const PassInfo *pass = builtin_passes; pass->name; pass++)
        if (equals_span(pass->name, name, length))
            return pass;
    vec_foreach(const LoadedPlugin, loaded, &recipe->plugins)
        for (const PassInfo *pass = loaded->passes; pass->name; pass++)
            if (equals_span(pass->name, name, length))
                return pass;
    return NULL;
}

static Spelling nearest_pass(const Recipe *recipe, const char *name)
{
    Spelling spelling = spelling_start(name, strcspn(name, "="));
    for (const PassInfo *pass = builtin_passes; pass->name; pass++)
        spelling_consider(&spelling, pass->name);
    vec_foreach(const LoadedPlugin, loaded, &recipe->plugins)
        for (const PassInfo *pass = loaded->passes; pass->name; pass++)
            spelling_consider(&spelling, pass->name);
    return spelling;
}

const PassInfo *recipe_expect_pass(Context *context, const Recipe *recipe, const char *name,
                                   size_t length)
{
    const char *bare = arena_string(&context->arena, name, length);
    bare += starts_with(bare, "--") ? 2 : 0;
    const PassInfo *pass = recipe_find_pass(recipe, bare, strlen(bare));
    if (pass)
        return pass;
    const char *nearest = nearest_pass(recipe, bare).best;
    if (nearest)
        fail(context, SPK_INVALID_ARGUMENT, "unknown pass '%s'; did you mean '%s'?", bare, nearest);
    fail(context, SPK_INVALID_ARGUMENT,
         "unknown pass '%s'; 'spvkit passes' lists the passes, and --plugin adds more", bare);
}

/* A form in lower case, such as "[size|legal]", lists the values that there are. */
static void check_choice(Context *context, const PassInfo *pass, const char *value)
{
    const char *choices = pass->options + (pass->options[0] == '[');
    if (*choices < 'a' || *choices > 'z')
        return;
    for (size_t length; *choices; choices += length + (choices[length] != 0)) {
        length = strcspn(choices, "|]");
        if (equals_span(value, choices, length))
            return;
    }
    fail(context, SPK_INVALID_ARGUMENT, "'%s' is no value for --%s=%s", value, pass->name,
         pass->options);
}

/* From "NAME" or "NAME=OPTIONS". */
static Step parse_step(Context *context, Recipe *recipe, const char *text)
{
    size_t length = strcspn(text, "=");
    const PassInfo *pass = recipe_expect_pass(context, recipe, text, length);
    const char *options = text[length] ? text + length + 1 : NULL;
    if (options && !pass->options)
        fail(context, SPK_INVALID_ARGUMENT, "--%s takes no value", pass->name);
    if (!options && pass->options && pass->options[0] != '[')
        fail(context, SPK_INVALID_ARGUMENT, "--%s needs a value: --%s=%s", pass->name, pass->name,
             pass->options);
    if (pass->plugin)
        plugin_check_options(context, pass->plugin->info, options);
    else if (options)
        check_choice(context, pass, options);
    if (options)
        options = arena_string(recipe->memory, options, strlen(options));
    return (Step){STEP_PASS, pass->name, options, pass};
}

static void add_step(Recipe *recipe, Step step)
{
    vec_push(recipe->memory, &recipe->steps, step);
}

static void add_edit(Recipe *recipe, Edit edit)
{
    vec_push(recipe->memory, &recipe->edits, edit);
}

static void add_insert(Context *context, Recipe *recipe, const char *value)
{
    const char *at = strrchr(value, '@');
    if (!at)
        fail(context, SPK_INVALID_ARGUMENT, "--insert needs a place, as in '--insert %s@end'",
             value);
    Edit edit = {.kind = EDIT_INSERT};
    edit.step =
        parse_step(context, recipe, arena_string(&context->arena, value, (size_t)(at - value)));
    edit.place = recipe_parse_place(context, recipe, at + 1);
    add_edit(recipe, edit);
}

static void add_replacement(Context *context, Recipe *recipe, const char *value)
{
    size_t length = strcspn(value, "=");
    if (!value[length])
        fail(context, SPK_INVALID_ARGUMENT, "--replace-pass needs two passes: OLD=NEW");
    Edit edit = {.kind = EDIT_REPLACE, .old = recipe_expect_pass(context, recipe, value, length)};
    edit.step = parse_step(context, recipe, value + length + 1);
    add_edit(recipe, edit);
}

static void add_disabling(Context *context, Recipe *recipe, const char *value)
{
    const PassInfo *old = recipe_expect_pass(context, recipe, value, strlen(value));
    add_edit(recipe, (Edit){.kind = EDIT_DISABLE, .old = old});
}

static void add_point(Context *context, Recipe *recipe, const char *value)
{
    if (!*value || strpbrk(value, ":@"))
        fail(context, SPK_INVALID_ARGUMENT, "--point needs a name without ':' or '@'");
    const char *name = arena_string(recipe->memory, value, strlen(value));
    add_step(recipe, (Step){.kind = STEP_POINT, .name = name});
}

static void add_revisit(Context *context, Recipe *recipe, const char *value)
{
    Step step = parse_step(context, recipe, value);
    step.kind = STEP_REVISIT;
    add_step(recipe, step);
}

const Directive recipe_directives[] = {
    {"insert", "PASS@WHERE", add_insert,
     "Run PASS at a point, or at before:PASS[:N] or after:PASS[:N]"},
    {"replace-pass", "OLD=NEW", add_replacement, "Run NEW wherever the recipe has OLD"},
    {"disable-pass", "PASS", add_disabling, "Leave PASS out"},
    {"point", "NAME", add_point, "Mark a point for --insert"},
    {"revisit", "PASS", add_revisit, "Run PASS if the passes since its last run made work for it"},
    {0},
};

static const Switch *find_switch(const char *name)
{
    for (const Switch *entry = recipe_switches; entry->name; entry++)
        if (equals_span(entry->name, name, strcspn(name, "=")))
            return entry;
    return NULL;
}

static const Directive *find_directive(const char *name)
{
    for (const Directive *directive = recipe_directives; directive->name; directive++)
        if (equals_span(directive->name, name, strcspn(name, "=")))
            return directive;
    return NULL;
}

bool recipe_reserves_name(const char *name)
{
    return find_switch(name) || find_directive(name);
}

static void add_standard(Recipe *recipe, const StandardRecipe *standard)
{
    recipe->is_standard = true;
    recipe->takes_raw_hlsl |= standard->takes_raw_hlsl;
    add_step(recipe, (Step){.kind = STEP_POINT, .name = "start"});
    for (const Step *entry = standard->steps; entry->name; entry++) {
        Step step = *entry;
        if (step.kind != STEP_POINT)
            step.pass = recipe_find_pass(recipe, step.name, strlen(step.name));
        assert(step.pass || step.kind == STEP_POINT);
        add_step(recipe, step);
    }
    add_step(recipe, (Step){.kind = STEP_POINT, .name = "end"});
}

NORETURN static void refuse_flag(Context *context, const Recipe *recipe, const char *flag)
{
    Spelling spelling = nearest_pass(recipe, flag + strspn(flag, "-"));
    for (const Switch *entry = recipe_switches; entry->name; entry++)
        spelling_consider(&spelling, entry->name);
    for (const Directive *directive = recipe_directives; directive->name; directive++)
        spelling_consider(&spelling, directive->name);
    recipe_consider_aliases(&spelling);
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
        refuse_flag(context, recipe, flag);

    const char *name = flag + 2;
    size_t length = strcspn(name, "=");
    const Switch *entry = find_switch(name);
    const Directive *directive = find_directive(name);
    if (entry && name[length])
        fail(context, SPK_INVALID_ARGUMENT, "--%s takes no value", entry->name);
    else if (entry)
        *(bool *)((char *)recipe + entry->offset) = true;
    else if (directive && name[length])
        directive->add(context, recipe, name + length + 1);
    else if (directive)
        fail(context, SPK_INVALID_ARGUMENT, "%s needs a value: %s=%s", flag, flag,
             directive->value);
    else if (recipe_find_pass(recipe, name, length))
        add_step(recipe, parse_step(context, recipe, name));
    else if (!recipe_add_alias(context, recipe, name))
        refuse_flag(context, recipe, flag);
}

void recipe_add_file(Context *context, Recipe *recipe, const spk_input *file)
{
    StringVec flags = {0};
    FileError error = recipe_file_split(&context->arena, file->data, file->size, &flags);
    if (error)
        fail(context, SPK_INVALID_INPUT, "%s", error);
    for (uint32_t i = 0; i < flags.count; i++)
        recipe_add_flag(context, recipe, flags.data[i]);
}
