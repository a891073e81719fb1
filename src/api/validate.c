#include "spvkit/validate.h"

#include "api/job.h"
#include "api/load.h"
#include "base/json.h"

enum {
    REPORT_VERSION = 1
};

typedef struct ValidateCall {
    const spk_input *input;
    spk_buffer *output;
} ValidateCall;

static void validate(Context *context, void *argument)
{
    const ValidateCall *call = argument;
    load_module_at(context, call->input, VALIDATE_STRICTLY);
}

/* A message that breaks a Vulkan rule ends in " [VUID-...]". */
static void put_message(Json *json, const char *message)
{
    const char *bracket = strrchr(message, '[');
    bool has_vuid = bracket && bracket != message && starts_with(bracket, "[VUID-") &&
                    strchr(bracket, ']') == message + strlen(message) - 1;
    Arena *arena = json->text->arena;
    json_string(json, "message",
                has_vuid ? arena_string(arena, message, (size_t)(bracket - message) - 1) : message);
    json_string(json, "vuid",
                has_vuid ? arena_string(arena, bracket + 1, strlen(bracket) - 2) : NULL);
}

static void put_diagnostic(void *user, const spk_diagnostic *diagnostic)
{
    static const char *const severities[] = {
        [SPK_NOTE] = "note", [SPK_WARNING] = "warning", [SPK_ERROR] = "error"};
    Json *json = user;
    json_begin_object(json, NULL);
    json_string(json, "severity", severities[diagnostic->severity]);
    put_message(json, diagnostic->message);
    json_string(json, "instruction", diagnostic->instruction);
    json_string(json, "function", diagnostic->function);
    json_string(json, "file", diagnostic->source_file);
    json_unsigned(json, "line", diagnostic->source_line);
    json_unsigned(json, "column", diagnostic->source_column);
    json_end_object(json);
}

static void validate_into_json(Context *context, void *argument)
{
    const ValidateCall *call = argument;
    job_require(context, call->input, "input");
    Text text = {.arena = &context->arena};
    Json json = {.text = &text};
    json_begin_object(&json, NULL);
    json_one_line(&json);
    json_unsigned(&json, "version", REPORT_VERSION);
    json_string(&json, "input", call->input->name);
    json_string(&json, "target", context->target->name);
    json_begin_array(&json, "diagnostics");

    context->on_diagnostic = put_diagnostic;
    context->diagnostic_user = &json;
    spk_status status = context_try(context, validate, argument);
    context->on_diagnostic = context->chosen.on_diagnostic;
    context->diagnostic_user = context->chosen.diagnostic_user;
    if (status == SPK_OUT_OF_MEMORY)
        fail_out_of_memory(context);

    json_end_array(&json);
    json_bool(&json, "valid", status == SPK_OK && !context->error_count);
    json_end_object(&json);
    job_output(context, call->output, text.data, text.size);
    if (status != SPK_OK)
        fail_reported(context, status);
}

spk_status spk_validate(spk_context *context, const spk_input *input, spk_buffer *json)
{
    if (json)
        *json = (spk_buffer){0};
    return job_run(context, json ? validate_into_json : validate, &(ValidateCall){input, json},
                   NULL);
}

typedef struct Setting {
    uint32_t which, value, alignment;
} Setting;

static void set_limit(Context *context, void *argument)
{
    const Setting *setting = argument;
    if (setting->which >= LIMIT_KINDS)
        fail(context, SPK_INVALID_ARGUMENT, "%u is not a limit", setting->which);
    context->limits[setting->which] = setting->value;
}

spk_status spk_set_limit(spk_context *context, spk_limit limit, uint32_t value)
{
    return job_run(context, set_limit, &(Setting){limit, value, 0}, NULL);
}

static void set_descriptor_layout(Context *context, void *argument)
{
    const Setting *setting = argument;
    uint32_t alignment = setting->alignment;
    if (setting->which >= DESCRIPTOR_KINDS)
        fail(context, SPK_INVALID_ARGUMENT, "%u is not a kind of descriptor", setting->which);
    if (setting->value && (!alignment || alignment & (alignment - 1)))
        fail(context, SPK_INVALID_ARGUMENT, "a descriptor's alignment must be a power of two");
    context->descriptor_layouts[setting->which] = (DescriptorLayout){setting->value, alignment};
}

spk_status spk_set_descriptor_layout(spk_context *context, spk_descriptor kind, uint32_t size,
                                     uint32_t alignment)
{
    return job_run(context, set_descriptor_layout, &(Setting){kind, size, alignment}, NULL);
}
