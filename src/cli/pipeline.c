#include "cli/pipeline.h"

/* The limits are the bits of the masks in spk_pipeline_options. */
static const ValueType vertex_locations = {"LIST", "locations below 64, as in 0,1,4, or none",
                                           .fields = {{FIELD_DECIMAL, .most = 63}},
                                           .separators = ",", .empty_list = "none"};
static const ValueType color_locations = {"LIST", "locations below 32, as in 0,2, or none",
                                          .fields = {{FIELD_DECIMAL, .most = 31}},
                                          .separators = ",", .empty_list = "none"};
static const ValueType vertex_default = {"LOC=X,Y,Z,W",
                                         "a location and up to four numbers, as in 3=1,0.5,0,1",
                                         .fields = {{FIELD_DECIMAL, .most = 63},
                                                    {FIELD_REAL, .sign = '='},
                                                    {FIELD_REAL, ',', .is_optional = true},
                                                    {FIELD_REAL, ',', .is_optional = true},
                                                    {FIELD_REAL, ',', .is_optional = true}}};

static const Option options[] = {
    {"--check", NULL, "only report where the stages do not match", 0},
    {"--report", TEXT_VALUE("FILE"), "write what each stage still needs, as JSON", 0},
    {"--manifest", TEXT_VALUE("FILE"), "take the pipelines from FILE, one a line", 0},
    {0}};

const Option pipeline_request_options[] = {
    {"--entry", TEXT_VALUE("NAME"), "choose among a module's entry points; may be repeated", 0},
    {"--keep-locations", NULL, "do not narrow or pack what stays", SPK_PIPELINE_KEEP_LOCATIONS},
    {"--move-uniforms", NULL, "let a stage gain a uniform binding in place of an input",
     SPK_PIPELINE_MOVE_UNIFORMS},
    {"--exact", NULL, "leave constants and uniforms interpolated, and move no arithmetic",
     SPK_PIPELINE_EXACT},
    {"--fill-missing", NULL, "make inputs that nothing writes zero", SPK_PIPELINE_FILL_MISSING},
    {"--vertex-inputs", &vertex_locations,
     "the locations that the geometry supplies, as in 0,1,4 or none",
     SPK_PIPELINE_KNOWN_VERTEX_INPUTS},
    {"--vertex-default", &vertex_default, "the value of one that it does not (default: 0,0,0,1)",
     0},
    {"--no-fragment", NULL, "no shader follows the last stage given, as in a shadow pass",
     SPK_PIPELINE_NO_FRAGMENT},
    {"--color-attachments", &color_locations,
     "the locations that have an attachment, as in 0,2 or none",
     SPK_PIPELINE_KNOWN_COLOR_ATTACHMENTS},
    {"--no-alpha-to-coverage", NULL, "without an attachment 0, its alpha is dead too",
     SPK_PIPELINE_NO_ALPHA_TO_COVERAGE},
    {0}};

static uint64_t location_mask(const Cli *cli, const char *option)
{
    Value list = cli_value(cli, option);
    uint64_t mask = 0;
    vec_foreach(const Value, location, &list.items)
        mask |= UINT64_C(1) << location->parts[0].number;
    return mask;
}

static spk_pipeline_options gather_options(const Cli *cli)
{
    spk_names entry_points = cli_texts(cli, "--entry"), specs = cli_texts(cli, "--spec");
    ValueVec given = cli_values(cli, "--vertex-default");
    spk_vertex_default *defaults = arena_array(cli->arena, spk_vertex_default, given.count);
    for (uint32_t i = 0; i < given.count; i++) {
        const Part *p = given.data[i].parts;
        defaults[i] = (spk_vertex_default){
            (uint32_t)p[0].number, {p[1].real, p[2].real, p[3].real, p[4].text ? p[4].real : 1}};
    }
    uint32_t flags = cli_flags(cli, pipeline_request_options);
    return (spk_pipeline_options){
        .size = sizeof(spk_pipeline_options),
        .flags = flags,
        .color_attachments = (uint32_t)location_mask(cli, "--color-attachments"),
        .vertex_inputs = location_mask(cli, "--vertex-inputs"),
        .vertex_defaults = defaults,
        .vertex_default_count = given.count,
        .entry_points = entry_points.names,
        .entry_point_count = entry_points.count,
        .specializations = specs.names,
        .specialization_count = specs.count,
        .recipe = cli->recipe,
        .required_flags = flags,
    };
}

static const char *output_name(Arena *arena, const char *input)
{
    return io_module_name(arena, path_name(input));
}

const char *pipeline_output_path(Arena *arena, const PipelineRequest *request, uint32_t input)
{
    const char *name = output_name(arena, request->inputs.data[input]);
    return path_join(arena, request->out_dir, module_format_path(arena, &request->format, name));
}

Output pipeline_output(Arena *arena, const PipelineRequest *request, uint32_t input,
                       const spk_buffer *module)
{
    return module_format_output(arena, &request->format,
                                pipeline_output_path(arena, request, input), module);
}

/* NULL if the arguments and inputs make a pipeline. */
static const char *find_fault(const Cli *cli)
{
    const char *const *inputs = cli->inputs.data;
    if (cli_has(cli, "--vertex-default") && !cli_has(cli, "--vertex-inputs"))
        return "'--vertex-default' needs --vertex-inputs, to say what is supplied";
    if (!cli->inputs.count)
        return "no input was given";
    if (cli->inputs.count > PIPELINE_MOST_INPUTS)
        return "a pipeline has at most five stages";
    for (uint32_t i = 0; i < cli->inputs.count && !cli_has(cli, "--check"); i++) {
        if (is_standard_stream(inputs[i]))
            return "standard input has no name to give its output";
        const char *key = io_path_key(cli->arena, output_name(cli->arena, inputs[i]));
        for (uint32_t k = 0; k < i; k++)
            if (strcmp(key, io_path_key(cli->arena, output_name(cli->arena, inputs[k]))) == 0)
                return arena_printf(cli->arena, "'%s' and '%s' would have the same output",
                                    inputs[k], inputs[i]);
    }
    return NULL;
}

bool pipeline_request_make(Cli *cli, PipelineRequest *request)
{
    *request = (PipelineRequest){cli->origin, cli->inputs, cli_text(cli, "--out-dir"),
                                 gather_options(cli), cli->format};
    const char *fault = find_fault(cli);
    if (fault)
        cli_wrong_call(cli, "%s", fault);
    return !fault;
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
    const char *report_path = cli_text(cli, "--report");
    spk_input inputs[PIPELINE_MOST_INPUTS];
    spk_buffer results[PIPELINE_MOST_INPUTS + 1] = {{0}}, table;
    if (!read_inputs(log, request, inputs))
        return STATUS_FAILED;
    ExitStatus status =
        cli_status(spk_pipeline(cli->context, inputs, count, &request->options, results, &table,
                                report_path ? &results[count] : NULL));

    Output outputs[PIPELINE_MOST_INPUTS + 1];
    for (uint32_t i = 0; i < count; i++)
        outputs[i] = pipeline_output(cli->arena, request, i, &results[i]);
    outputs[count] = (Output){report_path, results[count].data, results[count].size};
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

static ExitStatus run_one(Cli *cli)
{
    PipelineRequest *request = &(PipelineRequest){0};
    if (!pipeline_request_make(cli, request))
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
static void amend_recipe(Cli *cli)
{
    vec_foreach(Argument, argument, &cli->arguments)
        if (argument_is(argument, "--spec"))
            argument->flag = NULL;
    if (!cli_has(cli, "-O") && !cli_has(cli, "-Os"))
        arguments_parse(cli, &(StringVec){(const char *[]){"-O"}, 1, 1});
}

static ExitStatus run(Cli *cli)
{
    if (cli_has(cli, "--check") && cli_has(cli, "--report"))
        return cli_wrong_call(cli, "'--check' changes nothing, so there is nothing for --report");
    return cli_has(cli, "--manifest") ? pipeline_run_manifest(cli) : run_one(cli);
}

const Command pipeline_command = {
    .name = "pipeline",
    .summary = "optimize the stages of a graphics pipeline together",
    .usage = "STAGE... --out-dir DIR [--report FILE]\n"
             "--check STAGE...\n"
             "--manifest FILE --out-dir DIR",
    .description =
        "Runs -O on each stage, removes what the next stage does not read, moves work to the "
        "stage where it costs least, and packs the rest into the fewest locations. The stages may "
        "come in any order, or as entry points of one module. The results are valid only "
        "together.\n"
        "A line of a manifest holds a pipeline's files, and any of the options from --entry to "
        "--no-alpha-to-coverage, --spec and --out-dir.",
    .examples =
        "spvkit pipeline shader.vert.spv shader.frag.spv --out-dir linked --report needs.json\n"
        "spvkit pipeline --check shader.vert.spv shader.frag.spv",
    .options = {options, pipeline_request_options},
    .shared_options =
        OPTIONS_OUT_DIR | OPTIONS_MODULE | OPTIONS_THREADS | OPTIONS_JOB | OPTIONS_RECIPE,
    .amend_recipe = amend_recipe,
    .run = run,
};
