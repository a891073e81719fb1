/* What the files of the frame share among themselves. Most subcommands need only cli.h. */
#ifndef SPVKIT_CLI_FRAME_H
#define SPVKIT_CLI_FRAME_H

#include "cli/cli.h"

/* Ends with NULL. */
extern const Command *const command_table[];

typedef VEC(const Option *) OptionVec;

/* A command's own options, then the shared ones, but not its recipe's flags. */
OptionVec options_of(Arena *arena, const Command *command);

/* The same with the flags that help shows too. */
OptionVec options_shown(Arena *arena, const Command *command);

/* The one that `word` names, or NULL. */
const Option *options_find(const OptionVec *options, const char *word);

/* Gives a context the settings of the shared options. */
spk_status options_configure(const Cli *cli, spk_context *context);

/* Fills in the arguments and inputs. */
ExitStatus arguments_parse(Cli *cli, const StringVec *words);

/* Adds the argument that the word at `*at` names, with its value: `--name=VALUE`, `-j4`, or the
 * words that follow unless the value is optional. Leaves `*at` at the last of those. */
ExitStatus arguments_take(Cli *cli, Argument argument, const StringVec *words, uint32_t *at);

/* Plugins are loaded before the words are parsed, so that their flags may stand anywhere. */
ExitStatus recipe_start(Cli *cli, const StringVec *words);
ExitStatus recipe_finish(Cli *cli);

/* Appends `word` to `words`, or for "@FILE" the words that the file holds. */
bool response_expand(Cli *cli, const char *word, StringVec *words);

/* The tool that the program was called as, whose subcommand this selects; or NULL. */
typedef struct KhronosTool KhronosTool;
const KhronosTool *khronos_select(Cli *cli, const char *program);
void khronos_add_defaults(Cli *cli, const KhronosTool *tool);
int khronos_exit_status(const Cli *cli, const KhronosTool *tool, ExitStatus status);

void help_overview(Text *text);
void help_command(Text *text, const Command *command);

/* An arena for one thread of the program. It ends the process when memory runs out. */
Arena *memory_create(void);
void memory_destroy(Arena *arena);

/* Where one thread's diagnostics and reports go: to standard error, or into `text` while held. */
typedef struct Log {
    Text text;
    bool held;
    Text output; /* a task's, for standard output */
} Log;

void log_attach(Log *log, spk_context *context);
void log_say(Log *log, spk_severity severity, const char *file, const char *message);
#define log_error(log, file, ...)                                                                  \
    log_say(log, SPK_ERROR, file, arena_printf((log)->text.arena, __VA_ARGS__))

/* cli_read and cli_write for any thread. They take memory from the log's arena. */
bool io_read(Log *log, const char *path, spk_input *input);
bool io_write(Log *log, const char *path, const void *data, size_t size);
bool io_write_all(Log *log, const Output *outputs, uint32_t count);

/* Two paths with the same key are the same file. */
const char *io_path_key(Arena *arena, const char *path);

/* The name of the SPIR-V that is made from the file `name`. DXIL does not keep its extension, or
 * the result would pass for DXIL and could replace its source. */
const char *io_module_name(Arena *arena, const char *name);

/* The same for a file that was found in a folder, where text does not keep its extension either. */
const char *io_found_module_name(Arena *arena, const char *name);

/* For an option that names a side file, such as a report. Reports it and returns false if that is
 * one of the outputs, which it would replace. */
bool io_is_apart(Cli *cli, const char *option, const StringVec *outputs);

/* Appends the names, below `folder`, of its files with these extensions. The folder `skipped` is
 * left out. Reports it and returns false if it cannot be read or has none. */
bool io_list_folder(Cli *cli, const char *folder, const char *skipped, const char *extensions,
                    StringVec *names);

extern const ValueType module_format_value;

/* Sets the format from the options. */
ExitStatus module_format_choose(Cli *cli);

/* The file below --out-dir that takes the place of the binary `path`. */
const char *module_format_path(Arena *arena, const ModuleFormat *format, const char *path);

/* What to write to `path` for a module. */
Output module_format_output(Arena *arena, const ModuleFormat *format, const char *path,
                            const spk_buffer *module);

bool depfile_write(Cli *cli, const char *path);

/* Looks through a run's inputs for the constants that values of --spec name. */
typedef struct SpecSearch {
    StringVec missing; /* the ids and names that no input so far has */
    int *found;
} SpecSearch;

SpecSearch spec_search_start(const Cli *cli);
void spec_search_input(SpecSearch *search, const spk_input *input);
void spec_search_file(SpecSearch *search, const char *path);

/* Warns of each that is missing, and returns whether the run may go on. `origin` may be NULL. */
bool spec_search_finish(Cli *cli, const SpecSearch *search, const char *origin);

typedef struct Tasks {
    uint32_t count;
    const char *noun; /* for the progress line, such as "files" */
    /* Runs on any thread, with that thread's context and log. */
    ExitStatus (*run)(void *user, uint32_t index, spk_context *context, Log *log);
    void *user;
} Tasks;

/* Returns the worst status. */
ExitStatus queue_run(Cli *cli, const Tasks *tasks);

/* One input of a batch. */
typedef struct BatchItem {
    const char *input;
    const char *output; /* NULL if there is none */
    spk_input contents; /* of a stream that has been read already; else its data is NULL */
} BatchItem;

typedef VEC(BatchItem) BatchItemVec;

/* Finds the inputs and names their outputs. Unless the call is wrong, what it could find is in
 * `items` even after a failure. */
ExitStatus batch_plan(Cli *cli, const Batch *batch, BatchItemVec *items);

#endif
