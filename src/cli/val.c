#include "cli/cli.h"

static const ValueType format = {"FORMAT", CHOICE_FIELD({"text", false}, {"json", true})};

static bool is_power_of_two(const Value *value)
{
    uint64_t alignment = value->parts[1].number;
    return !(alignment & (alignment - 1));
}

static const ValueType count = {"N", .fields = {{FIELD_DECIMAL, .most = UINT32_MAX}}};
static const ValueType layout = {"SIZE:ALIGN",
                                 "a size, a colon and a power of two",
                                 {{FIELD_DECIMAL, .least = 1, .most = UINT32_MAX},
                                  {FIELD_DECIMAL, ':', .least = 1, .most = UINT32_MAX}},
                                 .check = is_power_of_two};

static const Option options[] = {
    {"--format", &format, "text (the default), or json for one line of JSON an input", 0}, {0}};

/* The code of each is an spk_limit or an spk_descriptor. */
static const Option settings[] = {
    {"--max-struct-members", &count, "the most members in a struct", SPK_MAX_STRUCT_MEMBERS},
    {"--max-struct-depth", &count, "the deepest nesting of structs", SPK_MAX_STRUCT_DEPTH},
    {"--max-local-variables", &count, "the most variables in a function", SPK_MAX_LOCAL_VARIABLES},
    {"--max-global-variables", &count, "the most global variables", SPK_MAX_GLOBAL_VARIABLES},
    {"--max-switch-branches", &count, "the most cases in a switch", SPK_MAX_SWITCH_BRANCHES},
    {"--max-function-args", &count, "the most parameters of a function", SPK_MAX_FUNCTION_ARGS},
    {"--max-control-flow-nesting-depth", &count, "the deepest nesting of control flow",
     SPK_MAX_CONTROL_FLOW_NESTING_DEPTH},
    {"--max-access-chain-indexes", &count, "the most indices in an access chain",
     SPK_MAX_ACCESS_CHAIN_INDEXES},
    {"--max-id-bound", &count, "the greatest id bound", SPK_MAX_ID_BOUND},
    {"--buffer-descriptor-layout", &layout,
     "the bytes of a buffer or acceleration structure in a heap", SPK_DESCRIPTOR_BUFFER},
    {"--image-descriptor-layout", &layout, "the bytes of an image in a heap", SPK_DESCRIPTOR_IMAGE},
    {"--sampler-descriptor-layout", &layout, "the bytes of a sampler in a heap",
     SPK_DESCRIPTOR_SAMPLER},
    {"--tensor-descriptor-layout", &layout, "the bytes of a tensor in a heap",
     SPK_DESCRIPTOR_TENSOR},
    {0}};

static spk_status validate(spk_context *context, const spk_input *input, spk_buffer *output,
                           const void *user)
{
    const Cli *cli = user;
    vec_foreach(const Argument, argument, &cli->arguments) {
        const Option *option = argument->option;
        const Part *parts = argument->value.parts;
        if (option && option->type == &count)
            spk_set_limit(context, (spk_limit)option->code, (uint32_t)parts[0].number);
        else if (option && option->type == &layout)
            spk_set_descriptor_layout(context, (spk_descriptor)option->code,
                                      (uint32_t)parts[0].number, (uint32_t)parts[1].number);
    }
    return spk_validate(context, input, cli_number(cli, "--format") ? output : NULL);
}

static ExitStatus run(Cli *cli)
{
    bool as_json = cli_number(cli, "--format");
    return cli_run_batch(cli,
                         &(Batch){.run = validate,
                                  .user = cli,
                                  .output = as_json ? BATCH_TO_FILE_OR_STDOUT : BATCH_NO_OUTPUT,
                                  .input_extensions = MODULE_EXTENSIONS});
}

const Command val_command = {
    .name = "val",
    .summary = "validate modules",
    .usage = "[--target-env ENV] [--format json] IN...",
    .description =
        "Checks each module against the SPIR-V specification and the rules of the target "
        "environment. It prints nothing for a valid module, and up to 20 "
        "errors for an invalid one.\n"
        "An input is a file, - for standard input, or a folder, of which every module is taken.",
    .examples = "spvkit val shader.spv\n"
                "spvkit val --target-env vulkan1.3 --format json shaders",
    .options = {options, settings},
    .shared_options = OPTIONS_THREADS | OPTIONS_TARGET | OPTIONS_RULES | OPTIONS_FEATURES,
    .run = run,
};
