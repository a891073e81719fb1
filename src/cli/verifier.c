/* Verifiers as the command line asks for them. */
#include "cli/verify.h"
#include "os/process.h"

static const ValueType tolerance = {"X", "a number such as 0.001",
                                    .fields = {{.kind = FIELD_REAL}}};
static const ValueType named_value = {"NAME=X,...", "NAME=VALUE", TWO_TEXT_FIELDS('=')};
static const ValueType named_file = {"NAME=FILE", TWO_TEXT_FIELDS('=')};

const Option verifier_table[] = {
    {"--device", TEXT_VALUE("NAME"), "the Vulkan device, by its index or a part of its name", 0},
    {"--tolerance", &tolerance,
     "how far floats may differ, relatively (default: 0.0001); 0 is exact", 0},
    {"--seed", NUMBER_VALUE("N", 0, UINT32_MAX), "choose other inputs", 0},
    {"--rounds", NUMBER_VALUE("N", 1, UINT32_MAX),
     "how many sets of inputs to try (default: 40 to 600, by the shader)", 0},
    {"--value", &named_value, "set a push constant or uniform, by name or as in push+16 or 0:2+16",
     0},
    {"--buffer", &named_file, "fill a buffer from a file; NAME may be SET:BINDING", 0},
    {"--default-spec-constants", NULL, "leave specialization constants at their defaults",
     SPK_VERIFY_DEFAULT_SPEC_CONSTANTS},
    {"--timeout", NUMBER_VALUE("SECONDS", 1, UINT32_MAX),
     "how long the driver may take for one step (default: 60)", 0},
    {0}};

typedef VEC(spk_given) GivenVec;

static bool add_given(Cli *cli, GivenVec *list, spk_given_kind kind, const Value *value)
{
    const char *text = value->parts[1].text;
    spk_input content = {.data = text, .size = strlen(text)};
    bool is_read = kind != SPK_GIVEN_BUFFER || cli_read(cli, text, &content);
    vec_push(cli->arena, list, (spk_given){kind, value->parts[0].text, content.data, content.size});
    return is_read;
}

ExitStatus verifier_options(Cli *cli, spk_verifier_options *options)
{
    GivenVec given = {0};
    bool is_read = true;
    vec_foreach(const Argument, argument, &cli->arguments) {
        if (argument->option->type == &named_value)
            add_given(cli, &given, SPK_GIVEN_VALUE, &argument->value);
        else if (argument->option->type == &named_file)
            is_read &= add_given(cli, &given, SPK_GIVEN_BUFFER, &argument->value);
        else if (argument->option->type == &spec_value && !argument->flag)
            vec_foreach(const Value, constant, &argument->value.items)
                add_given(cli, &given, SPK_GIVEN_SPEC, constant);
    }
    *options = (spk_verifier_options){.size = sizeof *options,
                                      .worker = process_own_path(cli->arena),
                                      .device = cli_text(cli, "--device"),
                                      .flags = cli_flags(cli, verifier_table),
                                      .tolerance = cli_value(cli, "--tolerance").parts[0].real,
                                      .timeout_seconds = cli_number(cli, "--timeout"),
                                      .seed = cli_number(cli, "--seed"),
                                      .rounds = cli_number(cli, "--rounds"),
                                      .given = given.data,
                                      .given_count = given.count};
    if (cli_has(cli, "--tolerance") && options->tolerance == 0)
        options->flags |= SPK_VERIFY_EXACT;
    return is_read ? STATUS_DONE : STATUS_FAILED;
}

ExitStatus verifier_status(spk_status status)
{
    return status == SPK_UNSUPPORTED ? STATUS_COULD_NOT_RUN : cli_status(status);
}
