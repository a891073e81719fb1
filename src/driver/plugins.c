/* Making a plugin's passes known to a recipe. */
#include "driver/recipe.h"

static void refuse_taken_name(Context *context, const Recipe *recipe, const spk_plugin *plugin,
                              const char *name)
{
    const Flag *pass = recipe_find_pass(recipe, name);
    if (pass && pass->plugin && pass->plugin->plugin != recipe->plugins.data[0].plugin)
        fail(context, SPK_INVALID_INPUT,
             "the name of pass '%s' of plugin '%s' clashes with a pass of plugin '%s', which is "
             "loaded already",
             name, plugin->name, pass->plugin->plugin->name);
}

void recipe_add_plugin(Context *context, Recipe *recipe, spk_plugin_getter entry)
{
    const spk_plugin *plugin = plugin_describe(context, entry);
    Flag *passes = arena_zeroed(recipe->memory, Flag, plugin->pass_count + 1);
    PluginPass *sources = arena_array(recipe->memory, PluginPass, plugin->pass_count);
    vec_push(recipe->memory, &recipe->plugins, (LoadedPlugin){plugin, passes, NULL});
    for (size_t i = 0; i < plugin->pass_count; i++) {
        const spk_pass_info *info = plugin_pass_info(plugin, i);
        refuse_taken_name(context, recipe, plugin, info->name);
        sources[i] = (PluginPass){plugin, info};
        Option option = {arena_printf(recipe->memory, "--%s", info->name),
                         info->options && info->options->name ? &plugin_options_value : NULL,
                         info->help ? info->help : "", 0};
        passes[i] = (Flag){option, FLAG_PASS, .revisit_after = CHANGED_ALL, .plugin = &sources[i]};
        if (!info->place)
            continue;
        Edit edit = {.kind = EDIT_DEFAULT,
                     .step = {STEP_PASS, info->name, .pass = &passes[i]},
                     .place = recipe_parse_place(context, recipe, info->place)};
        vec_push(recipe->memory, &recipe->edits, edit);
    }
}

typedef struct Loading {
    Recipe *recipe;
    spk_plugin_getter entry;
} Loading;

static void add_loaded(Context *context, void *argument)
{
    const Loading *loading = argument;
    recipe_add_plugin(context, loading->recipe, loading->entry);
}

void recipe_load_plugin(Context *context, Recipe *recipe, const char *path)
{
    Loading loading = {.recipe = recipe};
    Library *library = plugin_open(context, path, &loading.entry);
    spk_status status = context_try(context, add_loaded, &loading);
    if (status != SPK_OK) {
        library_close(library);
        fail_reported(context, status);
    }
    vec_last(&recipe->plugins).library = library;
}

void recipe_unload_plugins(Recipe *recipe)
{
    while (recipe->plugins.count)
        library_close(vec_pop(&recipe->plugins).library);
}
