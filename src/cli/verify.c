#include "cli/verify.h"

#include "base/names.h"
#include "cli/frame.h"

typedef struct Comparison {
    const char *name; /* in a batch's output */
    StringVec sides[2];
} Comparison;

typedef struct Verification {
    Cli *cli;
    VEC(Comparison) comparisons;
    spk_verifier *verifier;
    Log log; /* its arena is emptied after each comparison */
    const char *picture_folder;
    bool is_batch, lost_output, was_called_wrongly;
    uint32_t verdicts[3], errors;
} Verification;

/* A list of files with commas between, unless it is the name of one. */
static StringVec split_side(Arena *arena, const char *word)
{
    StringVec files = {0};
    bool is_one = file_kind(arena, word) != FILE_MISSING;
    for (size_t length;; word += length + 1) {
        length = is_one ? strlen(word) : strcspn(word, ",");
        vec_push(arena, &files, arena_string(arena, word, length));
        if (!word[length])
            return files;
    }
}

static void add_pair(Verification *v, const char *a, const char *b)
{
    Arena *arena = v->cli->arena;
    vec_push(arena, &v->comparisons, (Comparison){b, {split_side(arena, a), split_side(arena, b)}});
}

/* "water.vert.spv" is a stage of "water". */
static const char *pipeline_name(Arena *arena, const char *name)
{
    for (int i = 0; i < 2; i++)
        name = arena_string(arena, name, (size_t)(path_extension(name) - name));
    return name;
}

typedef struct Group {
    const char *name;
    StringVec files;
} Group;

typedef VEC(Group) GroupVec;

static GroupVec group_modules(Cli *cli, const StringVec *files)
{
    GroupVec groups = {0};
    Names names = {.slots = hash_make(cli->arena, files->count)};
    bool joins = cli_has(cli, "--pipelines");
    for (uint32_t i = 0; i < files->count; i++) {
        const char *file = files->data[i], *name = joins ? pipeline_name(cli->arena, file) : file;
        uint32_t place = names_number(cli->arena, &names, name);
        if (place >= groups.count)
            vec_push(cli->arena, &groups, (Group){.name = name});
        vec_push(cli->arena, &groups.data[place].files, file);
    }
    return groups;
}

/* Where a folder lacks a DXIL or text file, the SPIR-V that was made from it stands in. */
static const char *find_namesake(Arena *arena, const char *folder, const char *name)
{
    const char *path = path_join(arena, folder, name);
    return file_kind(arena, path) == FILE_MISSING ? io_found_module_name(arena, path) : path;
}

/* What is compared with the same A comes together, so that A is compiled once. */
static ExitStatus add_folders(Verification *v)
{
    Cli *cli = v->cli;
    const char *const *folders = cli->inputs.data;
    StringVec files = {0};
    if (!io_list_folder(cli, folders[0], folders[1], MODULE_EXTENSIONS, &files))
        return STATUS_FAILED;
    GroupVec groups = group_modules(cli, &files);
    vec_foreach(const Group, group, &groups) {
        for (uint32_t other = 1; other < cli->inputs.count; other++) {
            Comparison comparison = {.name = path_join(cli->arena, folders[other], group->name)};
            for (uint32_t i = 0; i < group->files.count; i++) {
                const char *file = group->files.data[i];
                vec_push(cli->arena, &comparison.sides[0], path_join(cli->arena, folders[0], file));
                vec_push(cli->arena, &comparison.sides[1],
                         find_namesake(cli->arena, folders[other], file));
            }
            vec_push(cli->arena, &v->comparisons, comparison);
        }
    }
    return STATUS_DONE;
}

static ExitStatus list_comparisons(Verification *v)
{
    Cli *cli = v->cli;
    const char *const *words = cli->inputs.data;
    uint32_t count = cli->inputs.count, folders = 0;
    if (!cli_expect_inputs(cli, 2, UINT32_MAX))
        return STATUS_WRONG_CALL;
    for (uint32_t i = 0; i < count; i++)
        folders += file_kind(cli->arena, words[i]) == FILE_FOLDER;
    bool in_pairs = cli_has(cli, "--pairs");
    v->is_batch = folders || in_pairs || count > 2;
    if (folders && (folders < count || in_pairs))
        return cli_wrong_call(cli,
                              "folders can be compared only with folders, and without --pairs");
    if (folders)
        return add_folders(v);
    if (in_pairs && count % 2)
        return cli_wrong_call(cli, "'%s' has nothing to be compared with", words[count - 1]);
    for (uint32_t i = 1; i < count; i += 1 + in_pairs)
        add_pair(v, words[in_pairs ? i - 1 : 0], words[i]);
    return STATUS_DONE;
}

static void write_picture(void *user, const char *name, const void *png, size_t size)
{
    Verification *v = user;
    Arena *arena = v->log.text.arena;
    FileError error = folder_make(arena, v->picture_folder);
    if (error)
        log_error(&v->log, v->picture_folder, "cannot make the folder: %s", error);
    v->lost_output |=
        error || !io_write(&v->log, path_join(arena, v->picture_folder, name), png, size);
}

static const char *choose_picture_folder(Verification *v, const Comparison *comparison)
{
    Arena *arena = v->log.text.arena;
    const char *folder = cli_text(v->cli, "--images");
    if (!folder || !v->is_batch)
        return folder;
    char *name = arena_string(arena, comparison->name, strlen(comparison->name));
    for (char *c = name; *c; c++)
        if (strchr("/\\:", *c))
            *c = '_';
    return path_join(arena, folder, name);
}

static void print(Verification *v, const char *line)
{
    v->lost_output |= !io_write(&v->log, "-", line, strlen(line));
}

/* For a POSIX shell, or on Windows for its own rules. */
static void put_word(Text *text, const char *word)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:";
#if defined(_WIN32)
    const char quote = '"', *quoted_quote = "\\\"";
#else
    const char quote = '\'', *quoted_quote = "'\\''";
#endif
    text_put_char(text, ' ');
    if (*word && !word[strspn(word, plain)]) {
        text_put(text, word);
        return;
    }
    text_put_char(text, quote);
    for (; *word; word++) {
        if (*word == quote)
            text_put(text, quoted_quote);
        else
            text_put_char(text, *word);
    }
    text_put_char(text, quote);
}

/* The same comparison on its own, with every option that bears on it. */
static const char *repeating_command(const Verification *v, const Comparison *comparison)
{
    Arena *arena = v->log.text.arena;
    Text command = {.arena = arena};
    text_put(&command, "spvkit verify");
    for (int side = 0; side < 2; side++) {
        const StringVec *files = &comparison->sides[side];
        Text list = {.arena = arena};
        if (strchr("-@", *files->data[0]) && !is_standard_stream(files->data[0]))
            text_put(&list, "./"); /* or it would be an option or a response file */
        for (uint32_t i = 0; i < files->count; i++)
            text_printf(&list, "%s%s", i ? "," : "", files->data[i]);
        put_word(&command, text_string(&list));
    }
    vec_foreach(const Argument, argument, &v->cli->arguments)
        if (!argument_is(argument, "--pairs") && !argument_is(argument, "--images"))
            put_word(&command, argument->word);
    return text_string(&command);
}

static void compare(Verification *v, const Comparison *comparison)
{
    static const char *const verdicts[] = {
        [SPK_UNDECIDED] = "undecided", [SPK_EQUAL] = "equal", [SPK_DIFFERENT] = "different"};
    Arena *arena = v->log.text.arena;
    spk_input *inputs[2];
    bool is_read = true;
    for (int side = 0; side < 2; side++) {
        inputs[side] = arena_array(arena, spk_input, comparison->sides[side].count);
        for (uint32_t i = 0; i < comparison->sides[side].count; i++)
            is_read &= io_read(&v->log, comparison->sides[side].data[i], &inputs[side][i]);
    }
    v->picture_folder = choose_picture_folder(v, comparison);
    const char *prefix = v->is_batch ? arena_printf(arena, "%s: ", comparison->name) : "";
    spk_verdict verdict;
    spk_buffer report;
    spk_status status =
        is_read ? spk_verify(v->cli->context, v->verifier, inputs[0], comparison->sides[0].count,
                             inputs[1], comparison->sides[1].count, &verdict, &report)
                : SPK_INVALID_INPUT;
    v->was_called_wrongly |= status == SPK_INVALID_ARGUMENT;
    if (status == SPK_OK) {
        v->verdicts[verdict]++;
        print(v, arena_printf(arena, "%s%s: %s\n", prefix, verdicts[verdict], (char *)report.data));
        if (verdict != SPK_EQUAL)
            print(v, arena_printf(arena, "  to repeat: %s\n", repeating_command(v, comparison)));
        spk_buffer_free(v->cli->context, &report);
    } else {
        v->errors++;
        if (v->is_batch)
            print(v, arena_printf(arena, "%sfailed\n", prefix));
    }
}

static ExitStatus compare_all(Verification *v)
{
    Arena *arena = memory_create();
    for (uint32_t i = 0; i < v->comparisons.count && !v->lost_output; i++) {
        v->log = (Log){.text = {.arena = arena}};
        compare(v, &v->comparisons.data[i]);
        arena_reset(arena);
    }
    v->log = (Log){.text = {.arena = arena}};
    if (v->is_batch && !v->lost_output)
        print(v,
              arena_printf(arena, "%u compared: %u equal, %u different, %u undecided, %u failed\n",
                           v->comparisons.count, v->verdicts[SPK_EQUAL], v->verdicts[SPK_DIFFERENT],
                           v->verdicts[SPK_UNDECIDED], v->errors));
    memory_destroy(arena);
    if (v->was_called_wrongly && !v->is_batch)
        return STATUS_WRONG_CALL;
    if (v->errors || v->lost_output || v->verdicts[SPK_DIFFERENT])
        return STATUS_FAILED;
    return v->verdicts[SPK_UNDECIDED] ? STATUS_COULD_NOT_RUN : STATUS_DONE;
}

static ExitStatus run(Cli *cli)
{
    if (cli_has(cli, "--serve"))
        spk_verify_serve();
    Verification verification = {.cli = cli};
    spk_verifier_options options;
    ExitStatus status = verifier_options(cli, &options);
    if (status != STATUS_DONE)
        return status;
    Value groups = cli_value(cli, "--groups");
    for (int i = 0; i < 3 && groups.text; i++)
        options.groups[i] = (uint32_t)MAX(groups.parts[i].number, 1);
    options.flags |= cli_has(cli, "--pipelines") ? SPK_VERIFY_AS_PIPELINE : 0;
    options.entry_point = cli_text(cli, "--entry");
    options.render_size = cli_number(cli, "--size");
    options.on_picture = cli_has(cli, "--images") ? write_picture : NULL;
    options.user = &verification;

    status = list_comparisons(&verification);
    if (status == STATUS_DONE)
        status =
            verifier_status(spk_verifier_create(cli->context, &options, &verification.verifier));
    if (status == STATUS_DONE)
        status = compare_all(&verification);
    spk_verifier_destroy(verification.verifier);
    return status;
}

static const ValueType group_counts = {
    "X,Y,Z", "up to three counts, as in 4,2",
    .fields = {{FIELD_DECIMAL, .least = 1, .most = UINT32_MAX},
               {FIELD_DECIMAL, ',', .is_optional = true, .least = 1, .most = UINT32_MAX},
               {FIELD_DECIMAL, ',', .is_optional = true, .least = 1, .most = UINT32_MAX}}};

static const Option options[] = {
    {"--images", &folder_value, "write both renders and their difference there, as PNG files", 0},
    {"--entry", TEXT_VALUE("NAME"), "run only this entry point", 0},
    {"--pipelines", NULL, "run a module's entry points together, and a folder's NAME.STAGE.spv", 0},
    {"--pairs", NULL, "compare the first input with the second, the third with the fourth...", 0},
    {"--groups", &group_counts, "how many workgroups to launch", 0},
    {"--size", NUMBER_VALUE("N", 1, UINT32_MAX), "render N by N pixels (default: 16)", 0},
    {"--spec", &spec_value, "set a specialization constant, by its id or name", 0},
    {"--serve", NULL, "be the process that verify starts to load the driver", 0},
    {0}};

const Command verify_command = {
    .name = "verify",
    .summary = "check that two modules compute the same, by running them",
    .usage = "A B...\n"
             "A.vert.spv,A.frag.spv B.vert.spv,B.frag.spv\n"
             "DIR_A DIR_B...",
    .description =
        "Runs A and each B on a Vulkan device with the same seeded inputs, and compares all that "
        "they write. Resources and missing stages are supplied. Commas join the stages of a "
        "pipeline. Of folders, each module of the first is compared with its namesakes.\n"
        "The exit status is 0 if they are equal, 1 if they differ, and 3 if there is no telling: "
        "A could not be run, wrote nothing, or differs from itself. If A takes its sizes from "
        "uniforms, values that suit it are searched for; --value, --buffer and --spec give your "
        "own.",
    .examples = "spvkit verify shader.spv shader.opt.spv\n"
                "spvkit verify shader.vert.spv,shader.frag.spv shader.vert.spv,shader.frag.spv "
                "--images renders",
    .options = {options, verifier_table},
    .shared_options = OPTIONS_JOB,
    .run = run,
};
