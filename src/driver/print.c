/* What `spvkit passes` prints. */
#include "driver/recipe.h"
#include "os/flag_file.h"

static void list_flag(Text *text, const char *flag, const char *help)
{
    text_printf(text, strlen(flag) > 30 ? "  %s\n%34s" : "  %-31s %s", flag, "");
    text_printf(text, "%s\n", help);
}

static void list_plugin_details(Text *text, const spk_pass_info *info)
{
    for (const spk_option *option = info->options; option && option->name; option++)
        list_flag(text,
                  arena_printf(text->arena, "    %s%s%s", option->name, option->value ? "=" : "",
                               option->value ? option->value : ""),
                  option->help ? option->help : "");
    if (info->place)
        list_flag(text, "", arena_printf(text->arena, "Default place: %s", info->place));
}

static const char *list_points(Context *context, const Flag *standard)
{
    Text points = {.arena = &context->arena};
    StepVec steps = recipe_of_flag(context, standard->option.name, (PassSettings){0}).steps;
    vec_foreach(const Step, step, &steps)
        if (step->kind == STEP_POINT)
            text_printf(&points, "%s%s", points.size ? ", " : "Points: ", step->name);
    text_put(&points, ", " AFTER_PACKING);
    return text_string(&points);
}

/* The name by which the recipe takes a flag, which a plugin's pass may shadow. */
static const char *spell(Arena *arena, const Recipe *recipe, const Flag *flag)
{
    const char *name = flag->option.name;
    return recipe_find_flag(recipe, name) == flag
               ? name
               : arena_printf(arena, BUILTIN_PREFIX "%s", name + 2);
}

static void list_flags(Text *text, const Recipe *recipe, const Flag *table, FlagKind kind)
{
    for (const Flag *flag = table; flag->option.name; flag++) {
        if (flag->kind != kind)
            continue;
        const ValueType *type = flag->option.type;
        const char *name = spell(text->arena, recipe, flag);
        if (type)
            name = arena_printf(text->arena, type->is_optional ? "%s[=%s]" : "%s=%s", name,
                                type->form);
        list_flag(text, name, flag->option.help);
        if (flag->plugin)
            list_plugin_details(text, flag->plugin->info);
        if (kind == FLAG_RECIPE)
            list_flag(text, "", list_points(text->arena->context, flag));
    }
}

void recipe_list_flags(const Recipe *recipe, Text *text)
{
    text_put(text, "Recipes:\n");
    list_flags(text, recipe, builtin_flags, FLAG_RECIPE);
    text_put(text, "\nPasses:\n");
    list_flags(text, recipe, builtin_flags, FLAG_PASS);
    vec_foreach(const LoadedPlugin, loaded, &recipe->plugins) {
        const spk_plugin *plugin = loaded->plugin;
        if (loaded != recipe->plugins.data)
            text_printf(text, "\nPasses of plugin %s%s%s:\n", plugin->name,
                        plugin->version ? " " : "", plugin->version ? plugin->version : "");
        list_flags(text, recipe, loaded->passes, FLAG_PASS);
    }
    text_put(text, "\nPlacement:\n");
    list_flags(text, recipe, builtin_flags, FLAG_DIRECTIVE);
    text_put(text, "\nSwitches:\n");
    list_flags(text, recipe, builtin_flags, FLAG_SWITCH);
    list_flags(text, recipe, builtin_flags, FLAG_NUMBER);
}

static const char *describe_step(Arena *arena, const Recipe *recipe, const Step *step)
{
    const char *flag = step->pass ? spell(arena, recipe, step->pass) : NULL;
    if (step->kind != STEP_PASS) {
        const Flag *directive = recipe_find_flag(NULL, flag ? "--revisit" : "--point");
        flag = arena_printf(arena, "%s=%s", spell(arena, recipe, directive),
                            flag ? flag + 2 : step->name);
    }
    return step->value.text ? arena_printf(arena, "%s=%s", flag, step->value.text) : flag;
}

void recipe_describe(const Recipe *recipe, Text *text)
{
    StepVec steps = recipe_plan(text->arena->context, recipe);
    text_put(text, RECIPE_HEADER " " RECIPE_VERSION "\n");
    for (const Flag *flag = builtin_flags; flag->option.name; flag++) {
        const char *field = (const char *)recipe + flag->option.code;
        if (flag->kind == FLAG_SWITCH && *(const bool *)field)
            text_printf(text, "%s\n", spell(text->arena, recipe, flag));
        if (flag->kind == FLAG_NUMBER && *(const uint32_t *)field)
            text_printf(text, "%s=%u\n", spell(text->arena, recipe, flag),
                        *(const uint32_t *)field);
    }
    vec_foreach(const Step, step, &steps) {
        flag_file_put(text, describe_step(text->arena, recipe, step));
        text_put_char(text, '\n');
    }
}
