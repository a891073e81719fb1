/* Adding plugins to a recipe. Their passes may inject shader code, so this is where the linker is
 * handed to the driver: a static client that takes no plugin does not link it. */
#include "api/job.h"
#include "api/load.h"
#include "api/recipe_change.h"
#include "jobs/link/link.h"

/* Vulkan and OpenGL forbid linkage, and the job's own input may have to be binary. */
static Module *load_library(Context *context, const spk_input *input)
{
    const Context before = *context;
    context->target = &target_table[0];
    context->flags &= ~(uint32_t)SPK_BINARY_INPUT;
    context->error_count = 0;
    Module *library = load_module(context, input);
    link_make_library(library, &(spk_library_options){.flags = SPK_LIBRARY_DROP_ENTRY_POINTS});
    context->target = before.target;
    context->flags = before.flags;
    context->error_count += before.error_count;
    context->input_name = before.input_name;
    return library;
}

static const LibraryLinker linker = {load_library, link_inject};

static void add_plugin(Context *context, Recipe *recipe, const void *argument)
{
    const spk_plugin_getter *entry = argument;
    if (!*entry)
        fail(context, SPK_INVALID_ARGUMENT, "the argument 'entry' is NULL");
    recipe->linker = &linker;
    recipe_add_plugin(context, recipe, *entry);
}

spk_status spk_recipe_add_plugin(spk_context *context, spk_recipe *recipe, spk_plugin_getter entry)
{
    return change_recipe(context, recipe, add_plugin, &entry);
}

static void load_plugin(Context *context, Recipe *recipe, const void *path)
{
    job_require(context, path, "path");
    context->input_name = path;
    recipe->linker = &linker;
    recipe_load_plugin(context, recipe, path);
}

spk_status spk_recipe_load_plugin(spk_context *context, spk_recipe *recipe, const char *path)
{
    return change_recipe(context, recipe, load_plugin, path);
}
