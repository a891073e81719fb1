/* What `verify` shares with `opt --verify`. */
#ifndef SPVKIT_CLI_VERIFY_H
#define SPVKIT_CLI_VERIFY_H

#include "cli/cli.h"

/* clang-format off */
#define VERIFIER_OPTIONS                                                                           \
    {"--device", "NAME", "the Vulkan device, by its index or a part of its name", 0},              \
    {"--tolerance", "X", "how far floats may differ, relatively (default: 0.0001); 0 is exact", 0},\
    {"--seed", "N", "choose other inputs", 0},                                                     \
    {"--rounds", "N", "how many sets of inputs to try (default: 40 to 600, by the shader)", 0},    \
    {"--value", "NAME=X,...", "set a push constant or uniform, by name or as in push+16 or 0:2+16", 0},\
    {"--buffer", "NAME=FILE", "fill a buffer from a file; NAME may be SET:BINDING", 0},            \
    {"--default-spec-constants", NULL, "leave specialization constants at their defaults", 0},     \
    {"--timeout", "SECONDS", "how long the driver may take for one step (default: 60)", 0}
/* clang-format on */

/* Reads those, and --spec where the command has it as its own. Reports a bad value. */
ExitStatus verifier_options(Cli *cli, spk_verifier_options *options);

/* As cli_status, but the lack of a device is no failed check. */
ExitStatus verifier_status(spk_status status);

/* The rest of `opt`, when it is given --verify. */
ExitStatus verify_optimize(Cli *cli, Batch batch, const spk_recipe *recipe);

#endif
