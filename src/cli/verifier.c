/* Verifiers as the command line asks for them. */
#include "cli/verify.h"
#include "support/numerals.h"
#include "support/process.h"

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

bool verifier_options(Cli *cli, spk_verifier_options *options)
{
    uint64_t seed = 0, rounds = 0, timeout = 0;
    if (!cli_number(cli, "--seed", 0, UINT32_MAX, &seed) ||
        !cli_number(cli, "--rounds", 1, UINT32_MAX, &rounds) ||
        !cli_number(cli, "--timeout", 1, UINT32_MAX, &timeout))
        return false;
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
    return read_tolerance(cli, options);
}

ExitStatus verifier_status(spk_status status)
{
    return status == SPK_UNSUPPORTED ? STATUS_COULD_NOT_RUN : cli_status(status);
}
