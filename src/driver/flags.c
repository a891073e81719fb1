/* The flags, and building a recipe from them. */
#include "driver/recipe.h"
#include "os/flag_file.h"

static const Flag *find_in(const Flag *table, const char *name, size_t length, size_t dashes)
{
    for (const Flag *flag = table; flag->option.name; flag++)
        if (dashes == (flag->option.name[1] == '-' ? 2 : 1) && flag->option.name[dashes] == *name &&
            equals_span(flag->option.name + dashes, name, length))
            return flag;
    return NULL;
}

/* Plugins come first, so that no flag of a later release can break one. */
static const Flag *find(const Recipe *recipe, const char *name, size_t dashes)
{
    uint32_t plugin_count = recipe ? recipe->plugins.count : 0;
    if (starts_with(name, &BUILTIN_PREFIX[2])) {
        name = strchr(name, '.') + 1;
        plugin_count = MIN(plugin_count, 1);
    }
    size_t length = strcspn(name, "=");
    const Flag *flag = NULL;
    while (plugin_count && !flag)
        flag = find_in(recipe->plugins.data[--plugin_count].passes, name, length, dashes);
    return flag ? flag : find_in(builtin_flags, name, length, dashes);
}

const Flag *recipe_find_flag(const Recipe *recipe, const char *word)
{
    size_t dashes = strspn(word, "-");
    return find(recipe, word + dashes, dashes);
}

const Flag *recipe_find_pass(const Recipe *recipe, const char *name)
{
    const Flag *flag = find(recipe, starts_with(name, "--") ? name + 2 : name, 2);
    return flag && flag->kind == FLAG_PASS && !strchr(name, '=') ? flag : NULL;
}

/* Passes are considered by their bare names. */
static void consider_flags(Spelling *spelling, const Recipe *recipe, bool only_passes)
{
    for (uint32_t i = 0; i <= recipe->plugins.count; i++) {
        const Flag *flag = i ? recipe->plugins.data[i - 1].passes : builtin_flags;
        for (; flag->option.name; flag++)
            if (!only_passes || flag->kind == FLAG_PASS)
                spelling_consider(spelling, flag->option.name + (only_passes ? 2 : 0));
    }
}

const char *recipe_unknown_flag(Arena *arena, const Recipe *recipe, Spelling spelling)
{
    if (recipe)
        consider_flags(&spelling, recipe, false);
    if (spelling.best)
        return arena_printf(arena, "unknown option '%s'; did you mean '%s'?", spelling.word,
                            spelling.best);
    return arena_printf(arena, "unknown option '%s'%s", spelling.word,
                        recipe ? "; 'spvkit passes' lists the passes" : "");
}

const Flag *recipe_expect_pass(Context *context, const Recipe *recipe, const char *name)
{
    const Flag *pass = recipe_find_pass(recipe, name);
    if (pass)
        return pass;
    name += starts_with(name, "--") ? 2 : 0;
    Spelling nearest = spelling_start(name, strlen(name));
    consider_flags(&nearest, recipe, true);
    if (nearest.best)
        fail(context, SPK_INVALID_ARGUMENT, "unknown pass '%s'; did you mean '%s'?", name,
             nearest.best);
    fail(context, SPK_INVALID_ARGUMENT,
         "unknown pass '%s'; 'spvkit passes' lists the passes, and --plugin adds more", name);
}

static Value parse_value(Context *context, Recipe *recipe, const Flag *flag, const char *word)
{
    Value value;
    const char *error =
        option_parse(recipe->memory, &flag->option, option_joined_value(word), &value);
    if (error)
        fail(context, SPK_INVALID_ARGUMENT, "%s", error);
    if (flag->plugin)
        plugin_check_options(context, flag->plugin->info, &value);
    return value;
}

/* From "NAME" or "NAME=VALUE". */
static Step parse_step(Context *context, Recipe *recipe, StepKind kind, const char *text)
{
    const char *name = arena_string(&context->arena, text, strcspn(text, "="));
    const Flag *pass = recipe_expect_pass(context, recipe, name);
    return (Step){kind, pass->option.name + 2, pass,
                  .value = parse_value(context, recipe, pass, text)};
}

static void add_insert(Context *context, Recipe *recipe, const Value *value)
{
    Edit edit = {EDIT_INSERT, .step = parse_step(context, recipe, STEP_PASS, value->parts[0].text)};
    edit.place = recipe_parse_place(context, recipe, value->parts[1].text);
    vec_push(recipe->memory, &recipe->edits, edit);
}

static void add_replacement(Context *context, Recipe *recipe, const Value *value)
{
    Edit edit = {EDIT_REPLACE, .old = recipe_expect_pass(context, recipe, value->parts[0].text)};
    edit.step = parse_step(context, recipe, STEP_PASS, value->parts[1].text);
    vec_push(recipe->memory, &recipe->edits, edit);
}

static void add_disabling(Context *context, Recipe *recipe, const Value *value)
{
    Edit edit = {EDIT_DISABLE, .old = recipe_expect_pass(context, recipe, value->text)};
    vec_push(recipe->memory, &recipe->edits, edit);
}

static void add_point(Context *context, Recipe *recipe, const Value *value)
{
    if (strpbrk(value->text, ":@"))
        fail(context, SPK_INVALID_ARGUMENT, "--point needs a name without ':' or '@'");
    vec_push(recipe->memory, &recipe->steps, (Step){STEP_POINT, .name = value->text});
}

static void add_revisit(Context *context, Recipe *recipe, const Value *value)
{
    Step step = parse_step(context, recipe, STEP_REVISIT, value->text);
    vec_push(recipe->memory, &recipe->steps, step);
}

static const ValueType insertion = {"PASS@WHERE", "a pass and a place, as in strip-debug@end",
                                    TWO_TEXT_FIELDS('@'), .splits_at_last_sign = true};
static const ValueType replacement = {"OLD=NEW", "two passes, OLD=NEW", TWO_TEXT_FIELDS('=')};

/* A limit of spirv-opt's, which the passes here do without. */
static const ValueType ignored_limit = {"N", "a number", .fields = {{.kind = FIELD_REAL}},
                                        .is_optional = true};

/* clang-format off */
#define RECIPE(name, list, help) {{name, NULL, help, 0}, FLAG_RECIPE, .flags = (list)},
#define DIRECTIVE(name, type, function, help) {{name, type, help, 0}, FLAG_DIRECTIVE, .add = (function)},
#define SWITCH(name, field, help) {{name, NULL, help, offsetof(Recipe, field)}, .kind = FLAG_SWITCH},
#define PASS(function, name, after, help) \
    {{"--" name, NULL, help, 0}, FLAG_PASS, .run = (function), .revisit_after = (after)},
#define PASS_WITH(function, name, type, after, help) \
    {{"--" name, &(type), help, 0}, FLAG_PASS, .run = (function), .revisit_after = (after)},
#define ALIAS(name, type, ...) \
    {{"--" name, type, NULL, 0}, FLAG_ALIAS, .flags = (const char *const[]){__VA_ARGS__, NULL}},

const Flag builtin_flags[] = {
    RECIPE("-O", recipe_for_speed, "Optimize for speed")
    RECIPE("-Os", recipe_for_size, "Optimize for size")
    RECIPE("--legalize-hlsl", recipe_for_legality,
           "Make an HLSL compiler's raw output legal for Vulkan")
    DIRECTIVE("--insert", &insertion, add_insert,
              "Run PASS at a point, or at before:PASS[:N] or after:PASS[:N]")
    DIRECTIVE("--replace-pass", &replacement, add_replacement,
              "Run NEW wherever the recipe has OLD")
    DIRECTIVE("--disable-pass", TEXT_VALUE("PASS"), add_disabling, "Leave PASS out")
    DIRECTIVE("--point", TEXT_VALUE("NAME"), add_point, "Mark a point for --insert")
    DIRECTIVE("--revisit", TEXT_VALUE("PASS"), add_revisit,
              "Run PASS if the passes since its last run made work for it")
#include "passes/passes.def"
    SWITCH("--preserve-bindings", settings.preserve_bindings, "Keep resources that are not used")
    SWITCH("--preserve-interface", settings.preserve_interface,
           "Keep the variables that entry points list, used or not")
    SWITCH("--preserve-spec-constants", settings.preserve_spec_constants,
           "Keep specialization constants that are not used")
    SWITCH("--raw-hlsl", takes_raw_hlsl,
           "Take HLSL output from before legalization, as --legalize-hlsl does")
    SWITCH("--print-all", print_all, "Print the module before each pass and at the end")
    SWITCH("--time-report", time_report, "Print the CPU time of each pass")
    SWITCH("--stats", stats, "Print what the module holds before and after")
    {{"--loop-peeling-threshold", NUMBER_VALUE("N", 1, UINT32_MAX),
      "Let --loop-peeling add at most N instructions to a function",
      offsetof(Recipe, peeling_threshold)}, .kind = FLAG_NUMBER},
#include "driver/aliases.def"
    {.option = {0}},
};
/* clang-format on */

/* The plugins are hidden meanwhile, so that no pass of theirs stands in for a built-in one. */
static void add_builtins(Context *context, Recipe *recipe, const char *const *flags)
{
    uint32_t plugin_count = recipe->plugins.count;
    recipe->plugins.count = 0;
    for (; *flags; flags++)
        recipe_add_flag(context, recipe, *flags);
    recipe->plugins.count = plugin_count;
}

void recipe_add_flag(Context *context, Recipe *recipe, const char *word)
{
    const Flag *flag = recipe_find_flag(recipe, word);
    if (!flag)
        fail(
            context, SPK_INVALID_ARGUMENT, "%s",
            recipe_unknown_flag(&context->arena, recipe, spelling_start(word, strcspn(word, "="))));
    const char *name = flag->option.name;
    Value value = parse_value(context, recipe, flag, word);
    switch (flag->kind) {
    case FLAG_RECIPE:
        recipe->is_standard = true;
        add_point(context, recipe, &(Value){.text = "start"});
        add_builtins(context, recipe, flag->flags);
        add_point(context, recipe, &(Value){.text = "end"});
        break;
    case FLAG_DIRECTIVE: flag->add(context, recipe, &value); break;
    case FLAG_PASS:
        vec_push(recipe->memory, &recipe->steps, (Step){STEP_PASS, name + 2, flag, .value = value});
        break;
    case FLAG_SWITCH: *(bool *)((char *)recipe + flag->option.code) = true; break;
    case FLAG_NUMBER:
        *(uint32_t *)((char *)recipe + flag->option.code) = (uint32_t)value.parts[0].number;
        break;
    case FLAG_ALIAS: add_builtins(context, recipe, flag->flags); break;
    }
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
