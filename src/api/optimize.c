#include "api/job.h"
#include "api/load.h"
#include "recipe/recipe.h"

static void create_recipe(Context *context, void *argument)
{
    Recipe **result = argument;
    job_require(context, result, "recipe");
    *result = NULL;
    Recipe *recipe = context_allocate(context, sizeof *recipe);
    *recipe = (Recipe){.allocator = context->allocator, .memory = &recipe->own_memory};
    *result = recipe;
}

spk_status spk_recipe_create(spk_context *context, spk_recipe **recipe)
{
    return job_run(context, create_recipe, recipe, NULL);
}

void spk_recipe_destroy(spk_recipe *recipe)
{
    if (!recipe)
        return;
    Context owner = {.allocator = recipe->allocator};
    recipe->own_memory.context = &owner;
    arena_destroy(&recipe->own_memory);
    owner.allocator.release(owner.allocator.user, recipe, sizeof *recipe);
}

typedef struct AddCall {
    Recipe *recipe;
    const char *flag;
} AddCall;

static void add_flag(Context *context, void *argument)
{
    const AddCall *call = argument;
    job_require(context, call->recipe, "recipe");
    job_require(context, call->flag, "flag");
    if (memcmp(&context->allocator, &call->recipe->allocator, sizeof context->allocator) != 0)
        fail(context, SPK_INVALID_ARGUMENT, "the recipe was made with another allocator");
    call->recipe->own_memory.context = context;
    recipe_add_flag(context, call->recipe, call->flag);
}

spk_status spk_recipe_add(spk_context *context, spk_recipe *recipe, const char *flag)
{
    return job_run(context, add_flag, &(AddCall){recipe, flag}, NULL);
}

typedef struct PrintCall {
    void (*print)(const Recipe *recipe, Text *text);
    const Recipe *recipe;
    spk_buffer *output;
} PrintCall;

static void print_recipe(Context *context, void *argument)
{
    const PrintCall *call = argument;
    const Recipe empty = {0};
    Text text = {.arena = &context->arena};
    job_require(context, call->output, "text");
    call->print(call->recipe ? call->recipe : &empty, &text);
    job_output(context, call->output, text.data, text.size);
}

spk_status spk_list_passes(spk_context *context, const spk_recipe *recipe, spk_buffer *text)
{
    return job_run(context, print_recipe, &(PrintCall){recipe_list_flags, recipe, text}, text);
}

spk_status spk_recipe_describe(spk_context *context, const spk_recipe *recipe, spk_buffer *text)
{
    return job_run(context, print_recipe, &(PrintCall){recipe_describe, recipe, text}, text);
}

typedef struct OptimizeCall {
    const Recipe *recipe;
    const spk_input *input;
    spk_buffer *output;
} OptimizeCall;

static void optimize(Context *context, void *argument)
{
    const OptimizeCall *call = argument;
    job_require(context, call->output, "output");
    Module *m = load_module(context, call->input);
    if (call->recipe && recipe_run(call->recipe, m) && !(context->flags & SPK_SKIP_VALIDATION))
        check_output(m);
    output_module(m, call->output);
}

spk_status spk_optimize(spk_context *context, const spk_recipe *recipe, const spk_input *input,
                        spk_buffer *output)
{
    return job_run(context, optimize, &(OptimizeCall){recipe, input, output}, output);
}
