/* What a subcommand is, and what the frame does for it. passes.c is a small example. */
#ifndef SPVKIT_CLI_CLI_H
#define SPVKIT_CLI_CLI_H

#include "driver/flags.h"
#include "os/file.h"
#include "spvkit/spvkit.h"

typedef enum ExitStatus {
    STATUS_DONE = 0,
    STATUS_FAILED = 1, /* bad input, a failed check or a difference found */
    STATUS_WRONG_CALL = 2,
    STATUS_COULD_NOT_RUN = 3
} ExitStatus;

/* Completions know these two. */
extern const ValueType folder_value, target_value;

/* The sets of options that subcommands share. */
enum {
    OPTIONS_OUTPUT = 1 << 0,   /* -o */
    OPTIONS_OUT_DIR = 1 << 1,  /* --out-dir */
    OPTIONS_THREADS = 1 << 2,  /* -j */
    OPTIONS_TARGET = 1 << 3,   /* --target-env, --werror */
    OPTIONS_RULES = 1 << 4,    /* --khronos-validator, and spirv-val's options that relax a rule */
    OPTIONS_CHECKS = 1 << 5,   /* --skip-validation, --validate-after-all */
    OPTIONS_RECIPE = 1 << 6,   /* --plugin, --recipe, and all of a recipe's flags */
    OPTIONS_FEATURES = 1 << 7, /* spirv-val's --allow options */
    OPTIONS_MODULE = 1 << 8,   /* --format and --array-name, where the result is a module */
    OPTIONS_BATCH = OPTIONS_OUTPUT | OPTIONS_OUT_DIR | OPTIONS_THREADS,
    OPTIONS_JOB = OPTIONS_TARGET | OPTIONS_RULES | OPTIONS_CHECKS
};

typedef struct Cli Cli;

/* Help, the manual page and shell completions are all made from this. */
typedef struct Command {
    const char *name;
    const char *summary;      /* a phrase for the list of subcommands */
    const char *usage;        /* what follows `spvkit NAME`; a line for each form */
    const char *description;  /* paragraphs, a line each; may be NULL */
    const char *examples;     /* whole command lines, a line each */
    const Option *options[2]; /* the tables of its own; may be NULL */
    uint32_t shared_options;
    void (*amend_recipe)(Cli *cli); /* may change the arguments before they become the recipe */
    ExitStatus (*run)(Cli *cli);
} Command;

#define COMMAND(name) extern const Command name##_command;
#include "cli/commands.def"
#undef COMMAND

typedef struct Argument {
    const Option *option;
    const Flag *flag; /* NULL unless it is for the recipe */
    Value value;
    const char *word; /* as "NAME" or "NAME=VALUE" */
    const char *file; /* the recipe file that held it, or NULL */
} Argument;

/* The form in which modules are written. All zero is binary SPIR-V. */
typedef struct ModuleFormat {
    bool is_c;
    const char *array_name; /* NULL to make one from the output's path, below `out_dir` */
    const char *out_dir;
} ModuleFormat;

struct Cli {
    const Command *command;
    Arena *arena;            /* lives until the program ends; for the main thread only */
    spk_context *context;    /* set up from the shared options, and prints its diagnostics */
    VEC(Argument) arguments; /* the options, in the order given */
    StringVec inputs;        /* the words that are not options */
    StringVec files_read, files_written; /* for --depfile */
    spk_recipe *recipe;                  /* under OPTIONS_RECIPE */
    ModuleFormat format;                 /* under OPTIONS_MODULE */
    const char *origin;                  /* where the words are from; NULL for the command line */
    bool only_input_was_bad; /* a batch had one input, which was read and then refused */
};

typedef VEC(Value) ValueVec;

bool argument_is(const Argument *argument, const char *name);

/* Options are asked for by name. Of one that was given twice, the last counts, unless all are asked
 * for. Of one that was not given, the text is NULL and the number zero. */
bool cli_has(const Cli *cli, const char *name);
Value cli_value(const Cli *cli, const char *name);
ValueVec cli_values(const Cli *cli, const char *name);
spk_names cli_texts(const Cli *cli, const char *name);

static inline const char *cli_text(const Cli *cli, const char *name)
{
    return cli_value(cli, name).text;
}

static inline uint32_t cli_number(const Cli *cli, const char *name)
{
    return (uint32_t)cli_value(cli, name).parts[0].number;
}

/* The union of the codes of the options of `table` that were given. */
uint32_t cli_flags(const Cli *cli, const Option *table);

/* Reports a wrong number of inputs and returns false. */
bool cli_expect_inputs(Cli *cli, uint32_t least, uint32_t most);

/* These print an error, and return the status to end with. `file` may be NULL. */
ExitStatus cli_say_wrong_call(Cli *cli, const char *message);
ExitStatus cli_say_error(Cli *cli, const char *file, const char *message);
#define cli_wrong_call(cli, ...) cli_say_wrong_call(cli, arena_printf((cli)->arena, __VA_ARGS__))
#define cli_error(cli, file, ...) cli_say_error(cli, file, arena_printf((cli)->arena, __VA_ARGS__))

ExitStatus cli_status(spk_status status);

typedef struct Output {
    const char *path;
    const void *data;
    size_t size;
} Output;

static inline bool is_standard_stream(const char *path)
{
    return strcmp(path, "-") == 0;
}

/* For these a path of "-" is the standard stream. They report a failure and return false. */
bool cli_read(Cli *cli, const char *path, spk_input *input);
bool cli_write(Cli *cli, const char *path, const void *data, size_t size);
bool cli_write_module(Cli *cli, const char *path, const spk_buffer *module);

/* Makes missing folders, and replaces no file unless all could be written. */
bool cli_write_all(Cli *cli, const Output *outputs, uint32_t count);

/* Ends a job that made `buffer`: writes it to `path` in the format if `status` is SPK_OK, and
 * frees it. */
ExitStatus cli_finish(Cli *cli, spk_status status, const char *path, spk_buffer *buffer);

/* Names a file that the result depends on but that cli_read did not read, such as a plugin. */
void cli_depend(Cli *cli, const char *path);

typedef enum BatchOutput {
    BATCH_TO_FILE,           /* -o or --out-dir must be given */
    BATCH_TO_FILE_OR_STDOUT, /* with neither, results go to standard output in the inputs' order */
    BATCH_NO_OUTPUT
} BatchOutput;

/* A job that takes each input on its own. */
typedef struct Batch {
    /* Runs on any thread, with that thread's context. */
    spk_status (*run)(spk_context *context, const spk_input *input, spk_buffer *output,
                      const void *user);
    const void *user;
    BatchOutput output;
    const char *input_extensions; /* of the files that it is meant for, as in ".spv .dxil" */
    const char *output_extension; /* replaces those under --out-dir; NULL: io_module_name */
    bool reads_nothing_else;      /* so a folder gives it those, and not all of MODULE_EXTENSIONS */
} Batch;

#define MODULE_EXTENSIONS ".spv .spvasm .dxil .cso"

/* Runs the job on every file and folder of the command line, as -o, --out-dir and -j say. */
ExitStatus cli_run_batch(Cli *cli, const Batch *batch);

#endif
