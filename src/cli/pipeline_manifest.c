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
    Names folders;
    bool wants_reports;
    Mutex mutex; /* guards the program's arena */
} Manifest;

/* Reading */

static const char *resolve(Arena *arena, const char *folder, const char *path)
{
    bool is_absolute = *path == '/' || *path == '\\' || (*path && path[1] == ':');
    return is_absolute || !*folder ? path : path_join(arena, folder, path);
}

static bool read_words(Manifest *m, PipelineRequest *request, const StringVec *words)
{
    Cli *cli = m->cli;
    for (uint32_t i = 0; i < words->count; i++) {
        const char *word = words->data[i];
        if (*word != '-') {
            const char *path = resolve(cli->arena, path_folder(cli->arena, m->path), word);
            vec_push(cli->arena, &request->inputs, path);
            continue;
        }
        size_t length = strcspn(word, "=");
        const Option *option = pipeline_request_option(word, length);
        const char *value = word[length] ? word + length + 1 : NULL;
        if (option && option->value && !value && i + 1 < words->count)
            value = words->data[++i];
        const char *fault = !option                               ? "is no option of a manifest"
                            : option->value && !(value && *value) ? "needs a value"
                            : !option->value && value             ? "takes no value"
                                                                  : NULL;
        if (fault)
            cli_error(cli, request->origin, "'%.*s' %s", (int)length, word, fault);
        if (fault || !pipeline_request_set(cli, request, option, value))
            return false;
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

static bool choose_folder(Manifest *m, PipelineRequest *request, const char *root, uint32_t line)
{
    Arena *arena = m->cli->arena;
    const char *given = request->out_dir;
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

static bool read_line(Manifest *m, const PipelineRequest *common, const WordLine *line)
{
    Cli *cli = m->cli;
    PipelineRequest request = *common;
    request.origin = arena_printf(cli->arena, "%s:%u", m->path, line->number);
    request.out_dir = NULL;
    request.shared_flags = common->options.flags;
    if (common->vertex_defaults.count)
        request.shared_flags |= SPK_PIPELINE_KNOWN_VERTEX_INPUTS;
    /* With no room to spare, a vector that grows leaves the common one as it is. */
    request.entry_points.capacity = request.entry_points.count;
    request.specializations.capacity = request.specializations.count;
    request.vertex_defaults.capacity = request.vertex_defaults.count;
    if (line->error) {
        cli_error(cli, request.origin, "%s", line->error);
        return false;
    }
    if (!read_words(m, &request, &line->words) || !pipeline_request_finish(cli, &request) ||
        (!cli_has(cli, "--check") && !choose_folder(m, &request, common->out_dir, line->number)))
        return false;
    vec_push(cli->arena, &m->lines, (Line){.request = request});
    return true;
}

static bool read_manifest(Manifest *m, const PipelineRequest *common)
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
        is_good &= read_line(m, common, line);
    return is_good;
}

/* A line's own --spec is for its modules, and the command line's is for any. */
static bool check_specs(const Manifest *m, const StringVec *common)
{
    SpecSearch shared = spec_search_start(m->cli, common);
    bool may_go_on = true;
    vec_foreach(const Line, line, &m->lines) {
        StringVec values = {0};
        for (uint32_t i = common->count; i < line->request.specializations.count; i++)
            vec_push(m->cli->arena, &values, line->request.specializations.data[i]);
        SpecSearch own = spec_search_start(m->cli, &values);
        for (uint32_t i = 0; i < line->request.inputs.count; i++) {
            spec_search_file(&shared, line->request.inputs.data[i]);
            spec_search_file(&own, line->request.inputs.data[i]);
        }
        may_go_on &= spec_search_finish(&own, line->request.origin);
    }
    return spec_search_finish(&shared, NULL) && may_go_on;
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
            for (uint32_t k = 0; k < request->specializations.count; k++)
                text_printf(&key, "\n%s", request->specializations.data[k]);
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

static ExitStatus prepare_module(void *user, uint32_t index, spk_context *context, Log *log,
                                 Text *printed)
{
    SharedModule *module = &((Manifest *)user)->modules.data[index];
    spk_input input;
    (void)printed;
    if (!io_read(log, module->path, &input))
        return STATUS_FAILED;
    return cli_status(spk_pipeline_prepare(context, &input, module->options, &module->prepared));
}

static ExitStatus check_line(void *user, uint32_t index, spk_context *context, Log *log,
                             Text *printed)
{
    const PipelineRequest *request = &((Manifest *)user)->lines.data[index].request;
    (void)printed;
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
        outputs[i] = (Output){pipeline_output_path(log->text.arena, &line->request, i),
                              results[i].data, results[i].size};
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

static ExitStatus optimize_line(void *user, uint32_t index, spk_context *context, Log *log,
                                Text *printed)
{
    Manifest *m = user;
    Line *line = &m->lines.data[index];
    const spk_prepared *modules[PIPELINE_MOST_INPUTS] = {0};
    bool is_ready = true;
    (void)printed;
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
    return cli_write_all(m->cli, &(Output){cli_value(m->cli, "--report"), text.data, text.size}, 1);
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

ExitStatus pipeline_run_manifest(Cli *cli, const PipelineRequest *common)
{
    if (!cli_expect_inputs(cli, 0, 0))
        return STATUS_WRONG_CALL;
    Manifest m = {cli, cli_value(cli, "--manifest"), .folders.slots = hash_make(cli->arena, 0),
                  .wants_reports = cli_has(cli, "--report")};
    if (!read_manifest(&m, common))
        return STATUS_FAILED;
    if (cli_has(cli, "--check"))
        return queue_run(cli, &(Tasks){m.lines.count, "pipelines", check_line, &m});
    return check_specs(&m, &common->specializations) ? optimize_all(&m) : STATUS_FAILED;
}
