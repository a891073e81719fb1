#include <signal.h>

#include "base/encoding.h"
#include "cli/frame.h"

static ExitStatus print(Cli *cli, const Text *text)
{
    return cli_write(cli, "-", text->data, text->size) ? STATUS_DONE : STATUS_FAILED;
}

static ExitStatus print_help(Cli *cli)
{
    Text text = {.arena = cli->arena};
    if (cli->command)
        help_command(&text, cli->command);
    else
        help_overview(&text);
    return print(cli, &text);
}

static ExitStatus print_version(Cli *cli)
{
    Text text = {.arena = cli->arena};
    text_printf(&text, "spvkit %s\n", spk_version());
    return print(cli, &text);
}

static bool is_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static ExitStatus select_command(Cli *cli, const char *name)
{
    for (const Command *const *command = command_table; *command; command++) {
        if (strcmp((*command)->name, name) == 0) {
            cli->command = *command;
            return STATUS_DONE;
        }
    }
    Spelling spelling = spelling_start(name, strlen(name));
    spelling_consider(&spelling, "--help");
    spelling_consider(&spelling, "--version");
    for (const Command *const *command = command_table; *command; command++)
        spelling_consider(&spelling, (*command)->name);
    if (*name == '-' && (!spelling.best || *spelling.best != '-'))
        return cli_wrong_call(cli, "a subcommand must come before '%s', as in 'spvkit opt'", name);
    if (spelling.best)
        return cli_wrong_call(cli, "unknown subcommand '%s'; did you mean '%s'?", name,
                              spelling.best);
    return cli_wrong_call(cli, "unknown subcommand '%s'", name);
}

static ExitStatus run_command(Cli *cli, const KhronosTool *tool, const StringVec *words)
{
    for (uint32_t i = 0; i < words->count && strcmp(words->data[i], "--") != 0; i++) {
        if (is_help(words->data[i]))
            return print_help(cli);
        if (strcmp(words->data[i], "--version") == 0)
            return print_version(cli);
    }
    ExitStatus status =
        cli->command->shared_options & OPTIONS_RECIPE ? recipe_start(cli, words) : STATUS_DONE;
    if (status == STATUS_DONE)
        status = arguments_parse(cli, words);
    if (tool)
        khronos_add_defaults(cli, tool);
    if (status == STATUS_DONE)
        status = cli_status(options_configure(cli, cli->context));
    if (status == STATUS_DONE && cli->command->shared_options & OPTIONS_MODULE)
        status = module_format_choose(cli);
    if (status == STATUS_DONE && cli->recipe)
        status = recipe_finish(cli);
    if (status == STATUS_DONE)
        status = cli->command->run(cli);
    const char *depfile = cli_text(cli, "--depfile");
    if (status == STATUS_DONE && depfile && !depfile_write(cli, depfile))
        status = STATUS_FAILED;
    return status;
}

static ExitStatus dispatch(Cli *cli, const KhronosTool *tool, int argc, char **argv)
{
    StringVec words = {0};
    bool options_ended = false;
    for (int i = 1; i < argc; i++) {
        if (options_ended)
            vec_push(cli->arena, &words, argv[i]);
        else if (!response_expand(cli, argv[i], &words))
            return STATUS_WRONG_CALL;
        options_ended |= strcmp(argv[i], "--") == 0;
    }
    if (tool)
        return run_command(cli, tool, &words);
    if (!words.count) {
        Text text = {.arena = cli->arena};
        help_overview(&text);
        stream_write(STREAM_ERROR, text.data, text.size);
        return STATUS_WRONG_CALL;
    }

    const char *first = words.data[0];
    if (strcmp(first, "--version") == 0)
        return print_version(cli);
    if (is_help(first) || strcmp(first, "help") == 0) {
        bool has_topic = words.count > 1 && *words.data[1] != '-';
        ExitStatus status = has_topic ? select_command(cli, words.data[1]) : STATUS_DONE;
        return status == STATUS_DONE ? print_help(cli) : status;
    }
    ExitStatus status = select_command(cli, first);
    StringVec rest = {words.data + 1, words.count - 1, 0};
    return status == STATUS_DONE ? run_command(cli, NULL, &rest) : status;
}

static int run_program(Arena *arena, int argc, char **argv)
{
    Cli cli = {.arena = arena, .context = spk_context_create(NULL)};
    Log log = {.text = {.arena = arena}};
    const KhronosTool *tool = argc ? khronos_select(&cli, argv[0]) : NULL;
    ExitStatus status;
    if (cli.context) {
        log_attach(&log, cli.context);
        status = dispatch(&cli, tool, argc, argv);
    } else {
        status = cli_error(&cli, NULL, "out of memory");
    }
    spk_recipe_destroy(cli.recipe);
    spk_context_destroy(cli.context);
    memory_destroy(arena);
    return tool ? khronos_exit_status(&cli, tool, status) : (int)status;
}

#ifdef _WIN32
#ifdef __MINGW32__
int _dowildcard = -1; /* Windows' shells leave *.spv to the program */
#endif

int wmain(int argc, wchar_t **wide_argv)
{
    Arena *arena = memory_create();
    char **argv = arena_array(arena, char *, (size_t)argc);
    for (int i = 0; i < argc; i++)
        argv[i] = utf16_to_utf8(arena, wide_argv[i], wcslen(wide_argv[i]), false).data;
    return run_program(arena, argc, argv);
}
#else
int main(int argc, char **argv)
{
    /* A write past `ulimit -f` then fails as any other does, and its temporary file is removed. */
    (void)signal(SIGXFSZ, SIG_IGN);
    return run_program(memory_create(), argc, argv);
}
#endif
