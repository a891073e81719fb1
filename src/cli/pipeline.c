#include "cli/pipeline.h"

#include "base/numerals.h"

enum {
    VERTEX_LOCATIONS = 64, /* the bits of the masks in spk_pipeline_options */
    COLOR_LOCATIONS = 32,
    FIRST_REQUEST_OPTION = 3 /* the options from this one on may stand in a manifest */
};

static const Option options[] = {
    {"--check", NULL, "only report where the stages do not match", 0},
    {"--report", "FILE", "write what each stage still needs, as JSON", 0},
    {"--manifest", "FILE", "take the pipelines from FILE, one a line", 0},

    {"--entry", "NAME", "choose among a module's entry points; may be repeated", 0},
    {"--keep-locations", NULL, "do not narrow or pack what stays", SPK_PIPELINE_KEEP_LOCATIONS},
    {"--move-uniforms", NULL, "let a stage gain a uniform binding in place of an input",
     SPK_PIPELINE_MOVE_UNIFORMS},
    {"--exact", NULL, "leave constants and uniforms interpolated, and move no arithmetic",
     SPK_PIPELINE_EXACT},
    {"--fill-missing", NULL, "make inputs that nothing writes zero", SPK_PIPELINE_FILL_MISSING},
    {"--vertex-inputs", "LIST", "the locations that the geometry supplies, as in 0,1,4 or none",
     SPK_PIPELINE_KNOWN_VERTEX_INPUTS},
    {"--vertex-default", "LOC=X,Y,Z,W", "the value of one that it does not (default: 0,0,0,1)", 0},
    {"--color-attachments", "LIST", "the locations that have an attachment, as in 0,2 or none",
     SPK_PIPELINE_KNOWN_COLOR_ATTACHMENTS},
    {"--no-alpha-to-coverage", NULL, "without an attachment 0, its alpha is dead too",
     SPK_PIPELINE_NO_ALPHA_TO_COVERAGE},
    {0}};

const Option *pipeline_request_option(const char *name, size_t length)
{
    static const Option shared[] = {{"--spec", "ID=VALUE", NULL, 0}, {"--out-dir", "DIR", NULL, 0}};
    for (const Option *option = options + FIRST_REQUEST_OPTION; option->name; option++)
        if (equals_span(option->name, name, length))
            return option;
    for (size_t i = 0; i < COUNT_OF(shared); i++)
        if (equals_span(shared[i].name, name, length))
            return &shared[i];
    return NULL;
}

static bool refuse(Cli *cli, const PipelineRequest *request, const char *message)
{
    if (request->origin)
        cli_error(cli, request->origin, "%s", message);
    else
        cli_wrong_call(cli, "%s", message);
    return false;
}

static bool parse_locations(const char *text, uint32_t limit, uint64_t *mask)
{
    *mask = 0;
    if (strcmp(text, "none") == 0)
        return true;
    for (uint64_t location; (text = numeral_scan_unsigned(text, limit - 1, &location)) != NULL;
         text++) {
        *mask |= UINT64_C(1) << location;
        if (*text != ',')
            return !*text;
    }
    return false;
}

static bool parse_default(const char *text, spk_vertex_default *result)
{
    uint64_t location;
    text = numeral_scan_unsigned(text, VERTEX_LOCATIONS - 1, &location);
    *result = (spk_vertex_default){.location = (uint32_t)location, .value = {0, 0, 0, 1}};
    for (uint32_t i = 0; text && i < 4 && *text == (i ? ',' : '='); i++) {
        size_t length = strcspn(++text, ",");
        if (!numeral_parse_double(text, length, &result->value[i]))
            return false;
        text += length;
        if (!*text)
            return true;
    }
    return false;
}

bool pipeline_request_set(Cli *cli, PipelineRequest *request, const Option *option,
                          const char *value)
{
    const char *wanted = NULL;
    request->options.flags |= option->flag;
    if (option->flag == SPK_PIPELINE_KNOWN_VERTEX_INPUTS) {
        if (!parse_locations(value, VERTEX_LOCATIONS, &request->options.vertex_inputs))
            wanted = "locations below 64, as in 0,1,4, or none";
    } else if (option->flag == SPK_PIPELINE_KNOWN_COLOR_ATTACHMENTS) {
        uint64_t mask;
        if (!parse_locations(value, COLOR_LOCATIONS, &mask))
            wanted = "locations below 32, as in 0,2, or none";
        request->options.color_attachments = (uint32_t)mask;
    } else if (strcmp(option->name, "--vertex-default") == 0) {
        spk_vertex_default parsed;
        if (!parse_default(value, &parsed))
            wanted = "a location and up to four numbers, as in 3=1,0.5,0,1";
        vec_push(cli->arena, &request->vertex_defaults, parsed);
    } else if (strcmp(option->name, "--entry") == 0) {
        vec_push(cli->arena, &request->entry_points, value);
    } else if (strcmp(option->name, "--spec") == 0) {
        vec_push(cli->arena, &request->specializations, value);
    } else if (strcmp(option->name, "--out-dir") == 0) {
        request->out_dir = value;
    }
    return !wanted ||
           refuse(cli, request,
                  arena_printf(cli->arena, "'%s' takes %s, not '%s'", option->name, wanted, value));
}

static const char *output_name(Arena *arena, const char *input)
{
    return io_module_name(arena, path_name(input));
}

const char *pipeline_output_path(Arena *arena, const PipelineRequest *request, uint32_t input)
{
    return path_join(arena, request->out_dir, output_name(arena, request->inputs.data[input]));
}

bool pipeline_request_finish(Cli *cli, PipelineRequest *request)
{
    spk_pipeline_options *settings = &request->options;
    settings->required_flags =
        (settings->flags | SPK_PIPELINE_KNOWN_VERTEX_INPUTS) & ~request->shared_flags;
    settings->size = sizeof *settings;
    settings->entry_points = request->entry_points.data;
    settings->entry_point_count = request->entry_points.count;
    settings->specializations = request->specializations.data;
    settings->specialization_count = request->specializations.count;
    settings->vertex_defaults = request->vertex_defaults.data;
    settings->vertex_default_count = request->vertex_defaults.count;

    const char *const *inputs = request->inputs.data;
    if (request->vertex_defaults.count &&
        !(request->options.flags & SPK_PIPELINE_KNOWN_VERTEX_INPUTS))
        return refuse(cli, request,
                      "'--vertex-default' needs --vertex-inputs, to say what is supplied");
    if (!request->inputs.count)
        return refuse(cli, request, "no input was given");
    if (request->inputs.count > PIPELINE_MOST_INPUTS)
        return refuse(cli, request, "a pipeline has at most five stages");
    for (uint32_t i = 0; i < request->inputs.count && !cli_has(cli, "--check"); i++) {
        if (is_standard_stream(inputs[i]))
            return refuse(cli, request, "standard input has no name to give its output");
        const char *key = io_path_key(cli->arena, output_name(cli->arena, inputs[i]));
        for (uint32_t k = 0; k < i; k++)
            if (strcmp(key, io_path_key(cli->arena, output_name(cli->arena, inputs[k]))) == 0)
                return refuse(cli, request,
                              arena_printf(cli->arena, "'%s' and '%s' would have the same output",
                                           inputs[k], inputs[i]));
    }
    return true;
}

static bool read_inputs(Log *log, const PipelineRequest *request, spk_input *inputs)
{
    bool is_read = true;
    for (uint32_t i = 0; i < request->inputs.count; i++)
        is_read &= io_read(log, request->inputs.data[i], &inputs[i]);
    return is_read;
}

ExitStatus pipeline_request_check(spk_context *context, Log *log, const PipelineRequest *request)
{
    spk_input inputs[PIPELINE_MOST_INPUTS];
    if (!read_inputs(log, request, inputs))
        return STATUS_FAILED;
    return cli_status(
        spk_pipeline_check(context, inputs, request->inputs.count, &request->options));
}

static ExitStatus optimize_one(Cli *cli, Log *log, const PipelineRequest *request)
{
    uint32_t count = request->inputs.count;
    const char *report_path = cli_value(cli, "--report");
    spk_input inputs[PIPELINE_MOST_INPUTS];
    spk_buffer results[PIPELINE_MOST_INPUTS + 1] = {{0}}, table;
    if (!read_inputs(log, request, inputs))
        return STATUS_FAILED;
    ExitStatus status =
        cli_status(spk_pipeline(cli->context, inputs, count, &request->options, results, &table,
                                report_path ? &results[count] : NULL));

    Output outputs[PIPELINE_MOST_INPUTS + 1];
    for (uint32_t i = 0; i <= count; i++)
        outputs[i] =
            (Output){i < count ? pipeline_output_path(cli->arena, request, i) : report_path,
                     results[i].data, results[i].size};
    if (status == STATUS_DONE && !cli_write_all(cli, outputs, count + (report_path != NULL)))
        status = STATUS_FAILED;
    if (status == STATUS_DONE && report_path && is_standard_stream(report_path))
        stream_write(STREAM_ERROR, table.data, table.size);
    else if (status == STATUS_DONE && !io_write(log, "-", table.data, table.size))
        status = STATUS_FAILED;
    for (uint32_t i = 0; i <= count; i++)
        spk_buffer_free(cli->context, &results[i]);
    spk_buffer_free(cli->context, &table);
    return status;
}

static ExitStatus run_one(Cli *cli, PipelineRequest *request)
{
    request->inputs = cli->inputs;
    if (!pipeline_request_finish(cli, request))
        return STATUS_WRONG_CALL;
    for (uint32_t i = 0; i < cli->inputs.count; i++)
        cli_depend(cli, cli->inputs.data[i]);
    Log log = {.text = {.arena = cli->arena}};
    if (cli_has(cli, "--check"))
        return pipeline_request_check(cli->context, &log, request);
    if (!request->out_dir)
        return cli_wrong_call(cli, "no output was named: give --out-dir DIR, or --check");
    StringVec outputs = {0};
    for (uint32_t i = 0; i < cli->inputs.count; i++)
        vec_push(cli->arena, &outputs, pipeline_output_path(cli->arena, request, i));
    return io_is_apart(cli, "--report", &outputs) ? optimize_one(cli, &log, request)
                                                  : STATUS_FAILED;
}

/* --spec comes before the recipe and not within it. The recipe ends with -O unless it names -O or
 * -Os itself. */
static ExitStatus build_recipe(Cli *cli, const spk_recipe **recipe)
{
    const Argument *arguments = cli->arguments.data;
    uint32_t count = cli->arguments.count;
    bool names_standard = false;
    for (uint32_t i = 0; i < count; i++)
        names_standard |= !arguments[i].option && starts_with(arguments[i].value, "-O");

    memset(&cli->arguments, 0, sizeof cli->arguments);
    for (uint32_t i = 0; i < count; i++)
        if (!arguments[i].option || strcmp(arguments[i].option->name, "--spec") != 0)
            vec_push(cli->arena, &cli->arguments, arguments[i]);
    if (!names_standard)
        vec_push(cli->arena, &cli->arguments, (Argument){.value = "-O"});
    return cli_recipe(cli, recipe);
}

static ExitStatus run(Cli *cli)
{
    PipelineRequest request = {0};
    vec_foreach(const Argument, argument, &cli->arguments) {
        const char *name = argument->option ? argument->option->name : "";
        const Option *option = pipeline_request_option(name, strlen(name));
        if (option && !pipeline_request_set(cli, &request, option, argument->value))
            return STATUS_WRONG_CALL;
    }
    if (cli_has(cli, "--check") && cli_has(cli, "--report"))
        return cli_wrong_call(cli, "'--check' changes nothing, so there is nothing for --report");
    ExitStatus status = build_recipe(cli, &request.options.recipe);
    if (status != STATUS_DONE)
        return status;
    return cli_has(cli, "--manifest") ? pipeline_run_manifest(cli, &request)
                                      : run_one(cli, &request);
}

const Command pipeline_command = {
    .name = "pipeline",
    .summary = "optimize the stages of a graphics pipeline together",
    .usage = "STAGE... --out-dir DIR [--report FILE]\n"
             "--check STAGE...\n"
             "--manifest FILE --out-dir DIR",
    .description =
        "Runs -O on each stage, removes what the next stage does not read, moves constants and "
        "uniform values downstream, and packs the rest into the fewest locations. The stages may "
        "come in any order, or as entry points of one module. The results are valid only "
        "together.\n"
        "A line of a manifest holds a pipeline's files, and any of the options from --entry to "
        "--no-alpha-to-coverage, --spec and --out-dir.",
    .examples =
        "spvkit pipeline shader.vert.spv shader.frag.spv --out-dir linked --report needs.json\n"
        "spvkit pipeline --check shader.vert.spv shader.frag.spv",
    .options = options,
    .shared_options = OPTIONS_OUT_DIR | OPTIONS_THREADS | OPTIONS_JOB | OPTIONS_RECIPE,
    .run = run,
};
