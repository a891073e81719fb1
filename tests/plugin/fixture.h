/* Running a function as a statically linked pass on a small shader. */
#ifndef SPVKIT_TESTS_PLUGIN_FIXTURE_H
#define SPVKIT_TESTS_PLUGIN_FIXTURE_H

#include "spirv/grammar.h"
#include "spvkit/plugin.h"
#include "spvkit/spvkit.h"

typedef struct Outcome {
    spk_status status;
    char messages[2048]; /* the first diagnostics, a line each */
    char text[8192];     /* the start of the output's disassembly */
    bool reads_back;     /* the output is accepted as an input */
} Outcome;

/* Assembly with a name for each id that tests look for. */
extern const char fixture_shader[];

/* An empty shader with two unused variables, which debug information describes. */
extern const char fixture_debug_shader[];

/* It exports `pair`, from a float to a struct of two. */
extern const char fixture_library[];

#if SPK_PLUGIN_ABI >= 2
static inline spk_library *add_fixture_library(spk_pass *pass)
{
    return pass->add_library(pass, "pairs", fixture_library, strlen(fixture_library));
}
#endif

/* Runs `run` on `module`, with `user` as the pass's own pointer. */
Outcome run_pass_on(const char *module, void (*run)(spk_pass *), void *user);

static inline Outcome run_pass(void (*run)(spk_pass *))
{
    return run_pass_on(fixture_shader, run, NULL);
}

/* The id with this OpName, or zero. */
spk_id named(spk_pass *pass, const char *name);

#endif
