/* What `verify` shares with `opt --verify`. */
#ifndef SPVKIT_CLI_VERIFY_H
#define SPVKIT_CLI_VERIFY_H

#include "cli/cli.h"

extern const Option verifier_table[];

/* Reads those options, and --spec where the command has it as its own. */
ExitStatus verifier_options(Cli *cli, spk_verifier_options *options);

/* As cli_status, but the lack of a device is no failed check. */
ExitStatus verifier_status(spk_status status);

/* The rest of `opt`, when it is given --verify. */
ExitStatus verify_optimize(Cli *cli, Batch batch);

#endif
