/* The recipe that a command line names. */
#include "cli/frame.h"
#include "os/flag_file.h"

static ExitStatus load_plugin(Cli *cli, const char *path)
{
    static const char *const reserved[] = {"help", "version", "plugin"};
    if (spk_recipe_load_plugin(cli->context, cli->recipe, path) != SPK_OK)
        return STATUS_FAILED;
    cli_depend(cli, path);
    for (size_t i = 0; i < COUNT_OF(reserved); i++)
        if (spk_recipe_knows_pass(cli->recipe, reserved[i]))
            return cli_error(cli, path, "the name of pass '%s' clashes with the option --%s",
                             reserved[i], reserved[i]);
    return STATUS_DONE;
}

ExitStatus recipe_start(Cli *cli, const StringVec *words)
{
    ExitStatus status = cli_status(spk_recipe_create(cli->context, &cli->recipe));
    OptionVec options = options_of(cli->arena, cli->command);
    for (uint32_t i = 0; i < words->count && strcmp(words->data[i], "--") != 0; i++) {
        const Option *option = options_find(&options, words->data[i]);
        if (status != STATUS_DONE || !option || strcmp(option->name, "--plugin") != 0)
            continue;
        status = arguments_take(cli, (Argument){.option = option}, words, &i);
        if (status == STATUS_DONE)
            status = load_plugin(cli, vec_pop(&cli->arguments).value.text);
    }
    return status;
}

/* Each flag goes as a line of the file that held it, so that an error names that file. */
ExitStatus recipe_finish(Cli *cli)
{
    if (cli->command->amend_recipe)
        cli->command->amend_recipe(cli);
    spk_status status = SPK_OK;
    vec_foreach(const Argument, argument, &cli->arguments) {
        if (!argument->flag || status != SPK_OK)
            continue;
        Text line = {.arena = cli->arena};
        flag_file_put(&line, argument->word);
        status = argument->file
                     ? spk_recipe_read(cli->context, cli->recipe,
                                       &(spk_input){line.data, line.size, argument->file})
                     : spk_recipe_add(cli->context, cli->recipe, argument->word);
    }
    return cli_status(status == SPK_OK ? spk_recipe_check(cli->context, cli->recipe) : status);
}
