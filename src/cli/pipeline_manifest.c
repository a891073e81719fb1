/* Many pipelines in one run. First each module is read and optimized, once for each way that it is
 * specialized; then the pipelines are made from those. */
#include "base/json.h"
#include "base/names.h"
#include "cli/pipeline.h"
#include "os/flag_file.h"
#include "os/thread.h"

#define REPORT_VERSION 1

typedef struct Line {
    PipelineRequest request;
    SpecSearch own_specs;
    uint32_t modules[PIPELINE_MOST_INPUTS];
    const char *report; /* NULL unless it was made */
} Line;

typedef struct SharedModule {
    const char *path;
    const spk_pipeline_options *options;
    spk_prepared *prepared; /* NULL if it failed */
} SharedModule;

typedef struct Manifest {
    Cli *cli;
    const char *path;
    VEC(Line) lines;
    VEC(SharedModule) modules;
    OptionVec options; /* that a line may have */
    Names folders;
    bool wants_reports;
    Mutex mutex; /* guards the program's arena */
} Manifest;

/* Reading */

static const Option more_line_options[] = {
    {"--spec", &spec_value, NULL, 0}, {"--out-dir", &folder_value, NULL, 0}, {0}};

static const char *resolve(Arena *arena, const char *folder, const char *path)
{
    bool is_absolute = *path == '/' || *path == '\\' || (*path && path[1] == ':');
    return is_absolute || !*folder ? path : path_join(arena, folder, path);
}

static bool read_words(const Manifest *m, Cli *line, const StringVec *words)
{
    for (uint32_t i = 0; i < words->count; i++) {
        const char *word = words->data[i];
        const Option *option = options_find(&m->options, word);
        if (*word != '-') {
            const char *path = resolve(line->arena, path_folder(line->arena, m->path), word);
            vec_push(line->arena, &line->inputs, path);
        } else if (!option) {
            cli_wrong_call(line, "'%.*s' is no option of a manifest", (int)strcspn(word, "="),
                           word);
            return false;
        } else if (arguments_take(line, (Argument){.option = option}, words, &i) != STATUS_DONE) {
            return false;
        }
    }
    return true;
}

/* "pbr.vert+pbr.frag" for pbr.vert.spv and pbr.frag.spv. */
static const char *default_folder(Arena *arena, const PipelineRequest *request)
{
    Text name = {.arena = arena};
    for (uint32_t i = 0; i < request->inputs.count; i++) {
        const char *file = path_name(request->inputs.data[i]);
        text_put(&name, i ? "+" : "");
        text_append(&name, file, strlen(file) - strlen(path_extension(file)));
    }
    return text_string(&name);
}

static bool choose_folder(Manifest *m, PipelineRequest *request, const char *given, uint32_t line)
{
    Arena *arena = m->cli->arena;
    const char *root = cli_text(m->cli, "--out-dir");
    if (!root && !given) {
        cli_error(m->cli, request->origin, "give --out-dir, here or on the command line");
        return false;
    }
    request->out_dir = resolve(arena, root ? root : path_folder(arena, m->path),
                               given ? given : default_folder(arena, request));
    uint32_t known = m->folders.all.count;
    if (!given && names_number(arena, &m->folders, io_path_key(arena, request->out_dir)) < known)
        request->out_dir = arena_printf(arena, "%s-%u", request->out_dir, line);
    return true;
}

/* A line is read as a command line of its own, and then put behind the real one. */
static bool read_line(Manifest *m, const WordLine *words)
{
    const Cli *cli = m->cli;
    Cli own = {.arena = cli->arena,
               .origin = arena_printf(cli->arena, "%s:%u", m->path, words->number)};
    if (words->error)
        cli_wrong_call(&own, "%s", words->error);
    if (words->error || !read_words(m, &own, &words->words))
        return false;
    Cli whole = {.arena = cli->arena,
                 .inputs = own.inputs,
                 .recipe = cli->recipe,
                 .format = cli->format,
                 .origin = own.origin};
    vec_foreach(const Argument, argument, &cli->arguments)
        vec_push(cli->arena, &whole.arguments, *argument);
    vec_foreach(const Argument, argument, &own.arguments)
        vec_push(cli->arena, &whole.arguments, *argument);

    Line line = {.own_specs = spec_search_start(&own)};
    if (!pipeline_request_make(&whole, &line.request) ||
        (!cli_has(cli, "--check") &&
         !choose_folder(m, &line.request, cli_text(&own, "--out-dir"), words->number)))
        return false;
    spk_pipeline_options *options = &line.request.options;
    options->flags |= SPK_PIPELINE_ONE_OF_MANY;
    options->required_flags &= ~cli_flags(cli, pipeline_request_options);
    if (cli_has(cli, "--vertex-default"))
        options->required_flags &= ~(uint32_t)SPK_PIPELINE_KNOWN_VERTEX_INPUTS;
    vec_push(cli->arena, &m->lines, line);
    return true;
}

static bool read_manifest(Manifest *m)
{
    spk_input file;
    WordLineVec lines = {0};
    if (!cli_read(m->cli, m->path, &file))
        return false;
    FileError error = manifest_file_split(m->cli->arena, file.data, file.size, &lines);
    if (!error && !lines.count)
        error = "the manifest has no pipeline";
    if (error)
        cli_error(m->cli, m->path, "%s", error);
    bool is_good = !error;
    vec_foreach(const WordLine, line, &lines)
        is_good &= read_line(m, line);
    return is_good;
}

/* A line's own --spec is for its modules, and the command line's is for any. */
static bool check_specs(const Manifest *m)
{
    SpecSearch shared = spec_search_start(m->cli);
    bool may_go_on = true;
    vec_foreach(Line, line, &m->lines) {
        for (uint32_t i = 0; i < line->request.inputs.count; i++) {
            spec_search_file(&shared, line->request.inputs.data[i]);
            spec_search_file(&line->own_specs, line->request.inputs.data[i]);
        }
        may_go_on &= spec_search_finish(m->cli, &line->own_specs, line->request.origin);
    }
    return spec_search_finish(m->cli, &shared, NULL) && may_go_on;
}

static bool list_outputs(Manifest *m)
{
    Cli *cli = m->cli;
    Names outputs = {.slots = hash_make(cli->arena, m->lines.count)};
    bool is_good = true;
    vec_foreach(const Line, line, &m->lines) {
        for (uint32_t i = 0; i < line->request.inputs.count; i++) {
            const char *path = pipeline_output_path(cli->arena, &line->request, i);
            uint32_t known = outputs.all.count;
            if (names_number(cli->arena, &outputs, io_path_key(cli->arena, path)) < known) {
                cli_error(cli, line->request.origin, "an earlier pipeline also writes '%s'", path);
                is_good = false;
            }
            vec_push(cli->arena, &cli->files_written, path);
        }
    }
    return is_good;
}

static void list_modules(Manifest *m)
{
    Arena *arena = m->cli->arena;
    Names keys = {.slots = hash_make(arena, m->lines.count)};
    vec_foreach(Line, line, &m->lines) {
        const PipelineRequest *request = &line->request;
        for (uint32_t i = 0; i < request->inputs.count; i++) {
            Text key = {.arena = arena};
            text_put(&key, request->inputs.data[i]);
            for (size_t k = 0; k < request->options.specialization_count; k++)
                text_printf(&key, "\n%s", request->options.specializations[k]);
            line->modules[i] = names_number(arena, &keys, text_string(&key));
            if (line->modules[i] < m->modules.count)
                continue;
            vec_push(arena, &m->modules,
                     (SharedModule){request->inputs.data[i], &request->options, NULL});
            cli_depend(m->cli, request->inputs.data[i]);
        }
    }
}

/* Running */

static ExitStatus prepare_module(void *user, uint32_t index, spk_context *context, Log *log)
{
    SharedModule *module = &((Manifest *)user)->modules.data[index];
    spk_input input;
    if (!io_read(log, module->path, &input))
        return STATUS_FAILED;
    return cli_status(spk_pipeline_prepare(context, &input, module->options, &module->prepared));
}

static ExitStatus check_line(void *user, uint32_t index, spk_context *context, Log *log)
{
    const PipelineRequest *request = &((Manifest *)user)->lines.data[index].request;
    ExitStatus status = pipeline_request_check(context, log, request);
    if (status != STATUS_DONE)
        log_error(log, request->origin, "this pipeline failed the check");
    return status;
}

static ExitStatus write_line(Manifest *m, Line *line, spk_context *context, Log *log,
                             const spk_prepared *const *modules)
{
    uint32_t count = line->request.inputs.count;
    spk_buffer results[PIPELINE_MOST_INPUTS], report = {0};
    Output outputs[PIPELINE_MOST_INPUTS] = {{0}};
    ExitStatus status =
        cli_status(spk_pipeline_finish(context, modules, count, &line->request.options, results,
                                       NULL, m->wants_reports ? &report : NULL));
    for (uint32_t i = 0; i < count; i++)
        outputs[i] = pipeline_output(log->text.arena, &line->request, i, &results[i]);
    if (status == STATUS_DONE && !io_write_all(log, outputs, count))
        status = STATUS_FAILED;
    if (status == STATUS_DONE && report.size) {
        mutex_lock(&m->mutex);
        line->report = arena_string(m->cli->arena, report.data, report.size - 1);
        mutex_unlock(&m->mutex);
    }
    for (uint32_t i = 0; i < count; i++)
        spk_buffer_free(context, &results[i]);
    spk_buffer_free(context, &report);
    return status;
}

static ExitStatus optimize_line(void *user, uint32_t index, spk_context *context, Log *log)
{
    Manifest *m = user;
    Line *line = &m->lines.data[index];
    const spk_prepared *modules[PIPELINE_MOST_INPUTS] = {0};
    bool is_ready = true;
    for (uint32_t i = 0; i < line->request.inputs.count; i++) {
        modules[i] = m->modules.data[line->modules[i]].prepared;
        is_ready &= modules[i] != NULL;
    }
    ExitStatus status = is_ready ? write_line(m, line, context, log, modules) : STATUS_FAILED;
    if (status != STATUS_DONE)
        log_error(log, line->request.origin, "this pipeline was not written");
    return status;
}

static bool write_report(const Manifest *m)
{
    Text text = {.arena = m->cli->arena};
    Json json = {.text = &text};
    json_begin_object(&json, NULL);
    json_unsigned(&json, "version", REPORT_VERSION);
    json_begin_array(&json, "pipelines");
    vec_foreach(const Line, line, &m->lines) {
        json_begin_object(&json, NULL);
        json_string(&json, "out_dir", line->request.out_dir);
        json_literal(&json, "report", line->report ? line->report : "null");
        json_end_object(&json);
    }
    json_end_array(&json);
    json_end_object(&json);
    return cli_write_all(m->cli, &(Output){cli_text(m->cli, "--report"), text.data, text.size}, 1);
}

static ExitStatus optimize_all(Manifest *m)
{
    Cli *cli = m->cli;
    if (!list_outputs(m) || !io_is_apart(cli, "--report", &cli->files_written))
        return STATUS_FAILED;
    list_modules(m);
    mutex_init(&m->mutex);
    ExitStatus prepared = queue_run(cli, &(Tasks){m->modules.count, "modules", prepare_module, m});
    ExitStatus status = queue_run(cli, &(Tasks){m->lines.count, "pipelines", optimize_line, m});
    mutex_destroy(&m->mutex);
    vec_foreach(const SharedModule, module, &m->modules)
        spk_prepared_destroy(module->prepared);
    if (m->wants_reports && !write_report(m))
        status = STATUS_FAILED;
    return MAX(prepared, status);
}

ExitStatus pipeline_run_manifest(Cli *cli)
{
    if (!cli_expect_inputs(cli, 0, 0))
        return STATUS_WRONG_CALL;
    Manifest m = {cli, cli_text(cli, "--manifest"), .folders.slots = hash_make(cli->arena, 0),
                  .wants_reports = cli_has(cli, "--report")};
    m.options = options_of(cli->arena,
                           &(Command){.options = {pipeline_request_options, more_line_options}});
    if (!read_manifest(&m) || !check_specs(&m))
        return STATUS_FAILED;
    if (cli_has(cli, "--check"))
        return queue_run(cli, &(Tasks){m.lines.count, "pipelines", check_line, &m});
    return optimize_all(&m);
}
