/* Warning of a --spec that no input has a constant for. A job cannot do that, since it sees only
 * some of the inputs. This runs before them all, so that under --werror nothing is written. */
#include "cli/frame.h"

SpecSearch spec_search_start(const Cli *cli)
{
    StringVec keys = {0};
    ValueVec lists = cli_values(cli, "--spec");
    vec_foreach(const Value, list, &lists)
        vec_foreach(const Value, given, &list->items)
            vec_push(cli->arena, &keys, given->parts[0].text);
    return (SpecSearch){keys, arena_array(cli->arena, int, keys.count)};
}

void spec_search_input(SpecSearch *search, const spk_input *input)
{
    StringVec *missing = &search->missing;
    if (!missing->count)
        return;
    /* What is wrong with an input is for the job to say, and leaves the answer open. */
    spk_context *silent = spk_context_create(NULL);
    spk_status status =
        spk_find_spec_constants(silent, input, missing->data, missing->count, search->found);
    spk_context_destroy(silent);
    uint32_t kept = 0;
    for (uint32_t i = 0; status == SPK_OK && i < missing->count; i++)
        if (!search->found[i])
            missing->data[kept++] = missing->data[i];
    missing->count = kept;
}

void spec_search_file(SpecSearch *search, const char *path)
{
    if (!search->missing.count)
        return;
    Arena *arena = memory_create();
    spk_input input;
    io_read(&(Log){.text = {.arena = arena}, .held = true}, path, &input);
    spec_search_input(search, &input);
    memory_destroy(arena);
}

bool spec_search_finish(Cli *cli, const SpecSearch *search, const char *origin)
{
    bool is_error = cli_has(cli, "--werror");
    for (uint32_t i = 0; i < search->missing.count; i++) {
        const char *key = search->missing.data[i];
        log_say(&(Log){.text = {.arena = cli->arena}}, is_error ? SPK_ERROR : SPK_WARNING, origin,
                arena_printf(cli->arena, "--spec: no input has a specialization constant %s '%s'",
                             *key >= '0' && *key <= '9' ? "with the id" : "named", key));
    }
    return !is_error || !search->missing.count;
}
