/* Verifiers as the command line asks for them. */
#include "base/assignments.h"
#include "base/numerals.h"
#include "cli/verify.h"
#include "os/process.h"

static bool read_tolerance(Cli *cli, spk_verifier_options *options)
{
    const char *text = cli_value(cli, "--tolerance");
    if (!text)
        return true;
    if (!numeral_parse_double(text, strlen(text), &options->tolerance)) {
        cli_wrong_call(cli, "--tolerance takes a number such as 0.001, not '%s'", text);
        return false;
    }
    if (options->tolerance == 0)
        options->flags |= SPK_VERIFY_EXACT;
    return true;
}

typedef VEC(spk_given) GivenVec;

static ExitStatus add_given(Cli *cli, GivenVec *list, spk_given_kind kind, const char *option,
                            const char *text)
{
    const char *sign = strchr(text, '=');
    if (!sign || sign == text || !sign[1])
        return cli_wrong_call(cli, "%s takes NAME=%s, not '%s'", option,
                              kind == SPK_GIVEN_BUFFER ? "FILE" : "VALUE", text);
    spk_input content = {.data = sign + 1, .size = strlen(sign + 1)};
    if (kind == SPK_GIVEN_BUFFER && !cli_read(cli, sign + 1, &content))
        return STATUS_FAILED;
    const char *name = arena_string(cli->arena, text, (size_t)(sign - text));
    vec_push(cli->arena, list, (spk_given){kind, name, content.data, content.size});
    return STATUS_DONE;
}

static ExitStatus read_given(Cli *cli, spk_verifier_options *options)
{
    GivenVec list = {0};
    AssignmentVec constants = {0};
    ExitStatus status = STATUS_DONE;
    vec_foreach(const Argument, argument, &cli->arguments) {
        const char *option =
            argument->option && status == STATUS_DONE ? argument->option->name : "";
        if (strcmp(option, "--value") == 0)
            status = add_given(cli, &list, SPK_GIVEN_VALUE, option, argument->value);
        else if (strcmp(option, "--buffer") == 0)
            status = add_given(cli, &list, SPK_GIVEN_BUFFER, option, argument->value);
        else if (strcmp(option, "--spec") == 0 && cli->command == &verify_command)
            assignments_split(cli->arena, argument->value, '=', &constants);
    }
    vec_foreach(const Assignment, constant, &constants)
        if (status == STATUS_DONE)
            status = add_given(cli, &list, SPK_GIVEN_SPEC, "--spec", constant->text);
    options->given = list.data;
    options->given_count = list.count;
    return status;
}

ExitStatus verifier_options(Cli *cli, spk_verifier_options *options)
{
    uint64_t seed = 0, rounds = 0, timeout = 0;
    if (!cli_number(cli, "--seed", 0, UINT32_MAX, &seed) ||
        !cli_number(cli, "--rounds", 1, UINT32_MAX, &rounds) ||
        !cli_number(cli, "--timeout", 1, UINT32_MAX, &timeout))
        return STATUS_WRONG_CALL;
    *options = (spk_verifier_options){
        .size = sizeof *options,
        .worker = process_own_path(cli->arena),
        .device = cli_value(cli, "--device"),
        .flags =
            (cli_has(cli, "--default-spec-constants") ? SPK_VERIFY_DEFAULT_SPEC_CONSTANTS : 0) |
            (cli_has(cli, "--pipelines") ? SPK_VERIFY_AS_PIPELINE : 0),
        .timeout_seconds = (uint32_t)timeout,
        .seed = (uint32_t)seed,
        .rounds = (uint32_t)rounds};
    return read_tolerance(cli, options) ? read_given(cli, options) : STATUS_WRONG_CALL;
}

ExitStatus verifier_status(spk_status status)
{
    return status == SPK_UNSUPPORTED ? STATUS_COULD_NOT_RUN : cli_status(status);
}
