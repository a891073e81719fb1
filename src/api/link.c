#include "jobs/link/link.h"
#include "api/job.h"
#include "api/load.h"
#include "driver/recipe.h"
#include "ir/preamble.h"
#include "jobs/dxil/passed_resources.h"
#include "validate/validate.h"

typedef struct Call {
    const spk_input *inputs;
    size_t count;
    const void *options;
    spk_buffer *output;
} Call;

/* Vulkan and OpenGL forbid linkage, so their rules are held back until a module is finished. */
static const Call *start(Context *context, const Call *call)
{
    job_require(context, call->output, "output");
    if (context->target->api == TARGET_VULKAN || context->target->api == TARGET_OPENGL)
        context->target = &target_table[0];
    return call;
}

static void make_library(Context *context, void *argument)
{
    const Call *call = start(context, argument);
    spk_library_options options;
    job_options(context, &options, sizeof options, call->options);
    job_check_flags(context, options.flags, SPK_LIBRARY_DROP_ENTRY_POINTS);
    job_require_strings(context, options.exports.names, options.exports.count, "exports");
    job_require_strings(context, options.imports.names, options.imports.count, "imports");
    Module *m = load_module(context, call->inputs);
    link_make_library(m, &options);
    if (!(context->flags & SPK_SKIP_VALIDATION))
        check_output(m);
    output_module(m, call->output);
}

spk_status spk_make_library(spk_context *context, const spk_input *input,
                            const spk_library_options *options, spk_buffer *output)
{
    return job_run(context, make_library, &(Call){input, 1, options, output}, output);
}

static void list_symbols(Context *context, void *argument)
{
    const Call *call = start(context, argument);
    Text text = {.arena = &context->arena};
    link_list_symbols(load_module(context, call->inputs), &text);
    job_output(context, call->output, text.data, text.size);
}

spk_status spk_list_symbols(spk_context *context, const spk_input *input, spk_buffer *text)
{
    return job_run(context, list_symbols, &(Call){input, 1, NULL, text}, text);
}

typedef struct Load {
    const spk_input *input;
    Module **module;
} Load;

static void load_one(Context *context, void *argument)
{
    const Load *load = argument;
    *load->module = load_module(context, load->input);
}

/* Goes on after a bad input, so that one run names them all. */
static Module **load_all(Context *context, const Call *call)
{
    Module **modules = arena_array(&context->arena, Module *, call->count);
    spk_status failure = SPK_OK;
    for (size_t i = 0; i < call->count && failure != SPK_OUT_OF_MEMORY; i++) {
        spk_status status = context_try(context, load_one, &(Load){&call->inputs[i], &modules[i]});
        failure = status == SPK_OK ? failure : status;
    }
    if (failure != SPK_OK)
        fail_reported(context, failure);
    return modules;
}

static spk_link_options link_options(Context *context, const Call *call)
{
    spk_link_options options;
    job_options(context, &options, sizeof options, call->options);
    job_check_flags(context, options.flags, SPK_LINK_VERIFY_IDS);
    job_require_strings(context, options.overrides.names, options.overrides.count, "overrides");
    if (options.rename_count)
        job_require(context, options.renames, "renames");
    for (size_t i = 0; i < options.rename_count; i++) {
        job_require(context, options.renames[i].from, "renames[i].from");
        job_require(context, options.renames[i].to, "renames[i].to");
    }
    return options;
}

typedef struct Probe {
    const Call *call;
    const Target *target;
} Probe;

static void probe(Context *context, void *argument)
{
    const Probe *asked = argument;
    context->target = asked->target;
    context->flags &= ~(uint32_t)(SPK_KHRONOS_VALIDATOR | SPK_WARNINGS_AS_ERRORS);
    for (size_t i = 0; i < asked->call->count; i++)
        load_module(context, &asked->call->inputs[i]);
}

static bool inputs_are_valid(Context *context, Probe asked)
{
    return context_try_quietly(context, probe, &asked) == SPK_OK;
}

/* Returns whether the result is valid for some Vulkan. Fails the job if the inputs are valid for an
 * older one, or if only they are. */
static bool check_for_vulkan(Context *context, const Call *call, const Module *m)
{
    const Target *tried = NULL;
    for (const Target *target = target_table; target->name; target++) {
        if (target->api != TARGET_VULKAN || target->spirv_version < m->version)
            continue;
        if (validate_suits(m, target))
            return true;
        if (inputs_are_valid(context, (Probe){call, target})) {
            context->target = target;
            validate_module(m, VALIDATE_RULES);
            fail(context, SPK_INVALID_OUTPUT,
                 "the inputs are valid for %s and the result would not be, so it was not written; "
                 "if it is meant for something else, give --target-env",
                 target->name);
        }
        if (!tried && !inputs_are_valid(context, (Probe){call, target_newest_vulkan()}))
            break;
        tried = target;
    }
    return false;
}

/* Where no target is named, what suits Vulkan must stay so. Its rules include the universal ones.
 */
static void check_result(Context *context, const Call *call, const Module *m)
{
    bool may_be_for_vulkan = context->chosen.target == &target_table[0] && ir_is_structured(m) &&
                             !ir_has_capability(m, CapabilityLinkage);
    if (!may_be_for_vulkan || !check_for_vulkan(context, call, m) ||
        context->flags & SPK_KHRONOS_VALIDATOR)
        check_output(m);
}

static void link_inputs(Context *context, void *argument)
{
    const Call *call = start(context, argument);
    spk_link_options options = link_options(context, call);
    if (!call->count || call->count > INT32_MAX)
        fail(context, SPK_INVALID_ARGUMENT, "cannot link %zu modules", call->count);
    job_require(context, call->inputs, "inputs");

    uint32_t flags = load_relax_for(context, options.recipe);
    Module **inputs = load_all(context, call);
    if (!(options.flags & (SPK_LINK_CREATE_LIBRARY | SPK_LINK_ALLOW_PARTIAL_LINKAGE)))
        dxil_bind_passed_resources(inputs, (uint32_t)call->count);
    Module *m = link_modules(inputs, (uint32_t)call->count, &options, context->chosen.target);
    if (!ir_has_capability(m, CapabilityLinkage))
        context->target = context->chosen.target;
    if (options.recipe)
        recipe_run(options.recipe, m);
    context->flags = flags;
    if (!(context->flags & SPK_SKIP_VALIDATION))
        check_result(context, call, m);
    else if (options.flags & SPK_LINK_VERIFY_IDS && !validate_module(m, VALIDATE_ESSENTIALS))
        fail_reported(context, SPK_INVALID_OUTPUT);
    output_module(m, call->output);
}

spk_status spk_link(spk_context *context, const spk_input *inputs, size_t count,
                    const spk_link_options *options, spk_buffer *output)
{
    return job_run(context, link_inputs, &(Call){inputs, count, options, output}, output);
}
