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

static void list_passes(Text *text, const PassInfo *passes)
{
    for (const PassInfo *pass = passes; pass->name; pass++) {
        const char *form = pass->options ? pass->options : "";
        const char *equals = !*form ? "" : *form == '[' ? "[=" : "=";
        list_flag(text,
                  arena_printf(text->arena, "--%s%s%s", pass->name, equals, form + (*form == '[')),
                  pass->help);
        if (pass->plugin)
            list_plugin_details(text, pass->plugin->info);
    }
}

static void list_standard(Text *text, const StandardRecipe *standard)
{
    Text points = {.arena = text->arena};
    text_put(&points, "Points: start, ");
    for (const Step *step = standard->steps; step->name; step++)
        if (step->kind == STEP_POINT)
            text_printf(&points, "%s, ", step->name);
    text_put(&points, "end");
    list_flag(text, standard->flag, standard->help);
    list_flag(text, "", text_string(&points));
}

void recipe_list_flags(Context *context, const Recipe *recipe, Text *text)
{
    Arena *arena = &context->arena;
    text_put(text, "Recipes:\n");
    for (const StandardRecipe *standard = standard_recipes; standard->flag; standard++)
        list_standard(text, standard);
    text_put(text, "\nPasses:\n");
    list_passes(text, builtin_passes);
    vec_foreach(const LoadedPlugin, loaded, &recipe->plugins) {
        const spk_plugin *plugin = loaded->plugin;
        if (loaded != recipe->plugins.data)
            text_printf(text, "\nPasses of plugin %s%s%s:\n", plugin->name,
                        plugin->version ? " " : "", plugin->version ? plugin->version : "");
        list_passes(text, loaded->passes);
    }
    text_put(text, "\nPlacement:\n");
    for (const Directive *directive = recipe_directives; directive->name; directive++)
        list_flag(text, arena_printf(arena, "--%s=%s", directive->name, directive->value),
                  directive->help);
    text_put(text, "\nSwitches:\n");
    for (const Switch *entry = recipe_switches; entry->name; entry++)
        list_flag(text, arena_printf(arena, "--%s", entry->name), entry->help);
}

static void describe_step(Text *text, const Step *step)
{
    static const char *const prefixes[] = {
        [STEP_PASS] = "--", [STEP_REVISIT] = "--revisit=", [STEP_POINT] = "--point="};
    flag_file_put(text, arena_printf(text->arena, "%s%s%s%s", prefixes[step->kind], step->name,
                                     step->options ? "=" : "", step->options ? step->options : ""));
    text_put_char(text, '\n');
}

void recipe_describe(Context *context, const Recipe *recipe, Text *text)
{
    StepVec steps = recipe_plan(context, recipe);
    text_put(text, RECIPE_HEADER " " RECIPE_VERSION "\n");
    for (const Switch *entry = recipe_switches; entry->name; entry++)
        if (*(const bool *)((const char *)recipe + entry->offset))
            text_printf(text, "--%s\n", entry->name);
    vec_foreach(const Step, step, &steps)
        describe_step(text, step);
}
