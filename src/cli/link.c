#include "cli/frame.h"

static bool names_old_entry(const Value *value)
{
    return value->parts[0].text[strlen(value->parts[0].text) - 1] != ':';
}

static const ValueType renaming = {"[IN:]OLD=NEW", TWO_TEXT_FIELDS('='), .check = names_old_entry,
                                   .splits_at_last_sign = true};

static const Option options[] = {
    {"--override", TEXT_VALUE("NAME"), "let a library's NAME replace another input's stub of it",
     0},
    {"--rename-entry", &renaming, "rename an entry point, in the input IN or in all", 0},
    {"--create-library", NULL, "keep the exports, to link the result again",
     SPK_LINK_CREATE_LIBRARY},
    {"--allow-partial-linkage", NULL, "leave imports that nothing defines for a later link",
     SPK_LINK_ALLOW_PARTIAL_LINKAGE},
    {"--allow-pointer-mismatch", NULL, "cast a kernel's pointer arguments where types differ",
     SPK_LINK_ALLOW_POINTER_MISMATCH},
    {"--use-highest-version", NULL, "upgrade older inputs, which is done in any case", 0},
    {"--verify-ids", NULL, "check the result's ids even under --skip-validation",
     SPK_LINK_VERIFY_IDS},
    {0},
};

/* A path may hold colons, and an entry point's name does not. */
static spk_entry_rename to_rename(Arena *arena, const Value *value)
{
    const char *old = value->parts[0].text, *colon = strrchr(old, ':');
    return (spk_entry_rename){colon ? arena_string(arena, old, (size_t)(colon - old)) : NULL,
                              colon ? colon + 1 : old, value->parts[1].text};
}

static bool check_specs(Cli *cli, const spk_input *inputs)
{
    SpecSearch search = spec_search_start(cli);
    for (uint32_t i = 0; i < cli->inputs.count; i++)
        spec_search_input(&search, &inputs[i]);
    return spec_search_finish(cli, &search, NULL);
}

static ExitStatus run(Cli *cli)
{
    const char *path = cli_text(cli, "-o");
    if (!cli_expect_inputs(cli, 1, UINT32_MAX))
        return STATUS_WRONG_CALL;
    if (!path)
        return cli_wrong_call(cli, "give -o FILE");

    ValueVec values = cli_values(cli, "--rename-entry");
    spk_entry_rename *renames = arena_array(cli->arena, spk_entry_rename, values.count);
    for (uint32_t i = 0; i < values.count; i++)
        renames[i] = to_rename(cli->arena, &values.data[i]);
    spk_link_options link = {.size = sizeof link,
                             .flags = cli_flags(cli, options),
                             .overrides = cli_texts(cli, "--override"),
                             .renames = renames,
                             .rename_count = values.count,
                             .recipe = cli->recipe};

    spk_input *inputs = arena_array(cli->arena, spk_input, cli->inputs.count);
    bool all_read = true;
    for (uint32_t i = 0; i < cli->inputs.count; i++)
        all_read &= cli_read(cli, cli->inputs.data[i], &inputs[i]);
    if (!all_read || !check_specs(cli, inputs))
        return STATUS_FAILED;
    spk_buffer module;
    spk_status linked = spk_link(cli->context, inputs, cli->inputs.count, &link, &module);
    return cli_finish(cli, linked, path, &module);
}

const Command link_command = {
    .name = "link",
    .summary = "link modules into one",
    .usage = "IN... [-O] [--create-library] [--override NAME]... -o OUT",
    .description =
        "Resolves each import with an export, and merges what the inputs have in common: types, "
        "debug information, built-ins, and resources with the same set, binding and type. Unless "
        "a library is asked for, unused exports go and the result has no linkage. The inputs may "
        "come in any order, from different compilers and for different SPIR-V versions.\n"
        "-O, or any other flag of 'spvkit opt', runs on the result.",
    .examples = "spvkit lib shader.spv --export '*' --drop-entry-points -o library.spv\n"
                "spvkit link shader.spv library.spv --override '*' -O -o linked.spv\n"
                "spvkit link shader.vert.spv shader.frag.spv --rename-entry "
                "shader.frag.spv:main=pixel -o both.spv",
    .options = {options},
    .shared_options = OPTIONS_OUTPUT | OPTIONS_MODULE | OPTIONS_JOB | OPTIONS_RECIPE,
    .run = run,
};
