/* Warning of a --spec that no input has a constant for. A job cannot do that, since it sees only
 * some of the inputs. This runs before them all, so that under --werror nothing is written. */
#include "base/assignments.h"
#include "cli/frame.h"

SpecSearch spec_search_start(Cli *cli, const StringVec *values)
{
    AssignmentVec assignments = {0};
    for (uint32_t i = 0; i < values->count; i++)
        assignments_split(cli->arena, values->data[i], '=', &assignments);
    SpecSearch search = {cli, {0}, arena_array(cli->arena, int, assignments.count)};
    vec_foreach(const Assignment, assignment, &assignments)
        if (assignment->value)
            vec_push(cli->arena, &search.missing, assignment->key);
    return search;
}

void spec_search_input(SpecSearch *search, const spk_input *input)
{
    StringVec *missing = &search->missing;
    if (!missing->count)
        return;
    /* What is wrong with an input or a key is for the job to say, and leaves the answer open. */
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

bool spec_search_finish(const SpecSearch *search, const char *origin)
{
    bool may_go_on = true;
    for (uint32_t i = 0; i < search->missing.count; i++) {
        const char *key = search->missing.data[i];
        may_go_on &= cli_warning(search->cli, origin,
                                 "--spec: no input has a specialization constant %s '%s'",
                                 *key >= '0' && *key <= '9' ? "with the id" : "named", key);
    }
    return may_go_on;
}
