#include "api/job.h"
#include "api/load.h"
#include "api/recipe_change.h"
#include "os/flag_file.h"

static void create_recipe(Context *context, void *argument)
{
    Recipe **result = argument;
    job_require(context, result, "recipe");
    Recipe *recipe = context_allocate(context, sizeof *recipe);
    *recipe = (Recipe){.allocator = context->allocator,
                       .own_memory = {.context = context},
                       .memory = &recipe->own_memory};
    *result = recipe;
    recipe_add_plugin(context, recipe, builtin_plugin);
}

spk_status spk_recipe_create(spk_context *context, spk_recipe **recipe)
{
    if (recipe)
        *recipe = NULL;
    spk_status status = job_run(context, create_recipe, recipe, NULL);
    if (status != SPK_OK && recipe) {
        spk_recipe_destroy(*recipe);
        *recipe = NULL;
    }
    return status;
}

void spk_recipe_destroy(spk_recipe *recipe)
{
    if (!recipe)
        return;
    recipe_unload_plugins(recipe);
    Context owner = {.allocator = recipe->allocator};
    recipe->own_memory.context = &owner;
    arena_destroy(&recipe->own_memory);
    owner.allocator.release(owner.allocator.user, recipe, sizeof *recipe);
}

typedef struct ChangeCall {
    Recipe *recipe;
    RecipeChange change;
    const void *argument;
} ChangeCall;

/* The change is made to a copy, so that the recipe stays as it was however the job is left. */
static void apply_change(Context *context, void *argument)
{
    ChangeCall *call = argument;
    Recipe *recipe = call->recipe;
    job_require(context, recipe, "recipe");
    if (memcmp(&context->allocator, &recipe->allocator, sizeof context->allocator) != 0)
        fail(context, SPK_INVALID_ARGUMENT, "the recipe was made with another allocator");
    recipe->own_memory.context = context;
    Recipe draft = *recipe;
    call->change(context, &draft, call->argument);
    draft.own_memory = recipe->own_memory;
    if (!context->error_count)
        *recipe = draft;
}

spk_status change_recipe(Context *context, Recipe *recipe, RecipeChange change,
                         const void *argument)
{
    return job_run(context, apply_change, &(ChangeCall){recipe, change, argument}, NULL);
}

static void add_flag(Context *context, Recipe *recipe, const void *flag)
{
    job_require(context, flag, "flag");
    recipe_add_flag(context, recipe, flag);
}

spk_status spk_recipe_add(spk_context *context, spk_recipe *recipe, const char *flag)
{
    return change_recipe(context, recipe, add_flag, flag);
}

static void add_file(Context *context, Recipe *recipe, const void *file)
{
    load_begin(context, file);
    recipe_add_file(context, recipe, file);
}

spk_status spk_recipe_read(spk_context *context, spk_recipe *recipe, const spk_input *file)
{
    return change_recipe(context, recipe, add_file, file);
}

int spk_recipe_knows_pass(const spk_recipe *recipe, const char *name)
{
    return recipe && name && *name != '-' && recipe_find_pass(recipe, name);
}

typedef struct ReadCall {
    const Recipe *recipe;
    void (*print)(const Recipe *recipe, Text *text);
    spk_buffer *output;
} ReadCall;

static void check_recipe(Context *context, void *argument)
{
    const ReadCall *call = argument;
    if (call->recipe)
        recipe_plan(context, call->recipe);
}

spk_status spk_recipe_check(spk_context *context, const spk_recipe *recipe)
{
    return job_run(context, check_recipe, &(ReadCall){.recipe = recipe}, NULL);
}

static void print_recipe(Context *context, void *argument)
{
    const ReadCall *call = argument;
    job_require(context, call->output, "text");
    Recipe empty = {.memory = &context->arena};
    recipe_add_plugin(context, &empty, builtin_plugin);
    Text text = {.arena = &context->arena};
    call->print(call->recipe ? call->recipe : &empty, &text);
    job_output(context, call->output, text.data, text.size);
}

spk_status spk_list_passes(spk_context *context, const spk_recipe *recipe, spk_buffer *text)
{
    return job_run(context, print_recipe, &(ReadCall){recipe, recipe_list_flags, text}, text);
}

spk_status spk_recipe_describe(spk_context *context, const spk_recipe *recipe, spk_buffer *text)
{
    return job_run(context, print_recipe, &(ReadCall){recipe, recipe_describe, text}, text);
}

typedef struct SplitCall {
    const spk_input *file;
    spk_buffer *output;
} SplitCall;

static void split_file(Context *context, void *argument)
{
    const SplitCall *call = argument;
    job_require(context, call->output, "flags");
    load_begin(context, call->file);
    StringVec flags = {0};
    FileError error =
        recipe_file_split(&context->arena, call->file->data, call->file->size, &flags);
    if (error)
        fail(context, SPK_INVALID_INPUT, "%s", error);
    Text text = {.arena = &context->arena};
    for (uint32_t i = 0; i < flags.count; i++)
        text_append(&text, flags.data[i], strlen(flags.data[i]) + 1);
    job_output(context, call->output, text.data, text.size);
}

spk_status spk_recipe_split(spk_context *context, const spk_input *file, spk_buffer *flags)
{
    return job_run(context, split_file, &(SplitCall){file, flags}, flags);
}
