#include "base/numerals.h"
#include "cli/cli.h"

static const Option options[] = {
    {"-fvk-b-shift", "N SPACE", "add N to the bindings of b registers in SPACE, which may be all",
     0},
    {"-fvk-t-shift", "N SPACE", "the same for t registers", 0},
    {"-fvk-s-shift", "N SPACE", "the same for s registers", 0},
    {"-fvk-u-shift", "N SPACE", "the same for u registers", 0},
    {"-fvk-bind-register", "REGISTER SPACE BINDING SET", "give one register, such as t3, a binding",
     0},
    {"-fvk-bind-globals", "BINDING SET", "the binding of $Globals", 0},
    {"-fvk-bind-resource-heap", "BINDING SET", "the binding of ResourceDescriptorHeap", 0},
    {"-fvk-bind-sampler-heap", "BINDING SET", "the binding of SamplerDescriptorHeap", 0},
    {"-fvk-bind-counter-heap", "BINDING SET", "the binding of the counters of buffers in the heap",
     0},
    {"-fvk-stage-io-order", "ORDER", "number locations in decl (the default) or alpha order", 0},
    {"-fvk-invert-y", NULL, "negate the y of SV_Position outputs", SPK_DXIL_INVERT_Y},
    {"-fvk-use-dx-position-w", NULL, "give pixel shaders Direct3D's SV_Position.w",
     SPK_DXIL_POSITION_W},
    {"-fvk-support-nonzero-base-vertex", NULL, "leave the draw's base out of SV_VertexID",
     SPK_DXIL_BASE_VERTEX},
    {"-fvk-support-nonzero-base-instance", NULL, "leave the draw's base out of SV_InstanceID",
     SPK_DXIL_BASE_INSTANCE},
    {"-fspv-use-unknown-image-format", NULL, "do not guess storage images' formats",
     SPK_DXIL_UNKNOWN_IMAGE_FORMATS},
    {"-fspv-enable-maximal-reconvergence", NULL, "use SPV_KHR_maximal_reconvergence",
     SPK_DXIL_MAXIMAL_RECONVERGENCE},
    {"--no-d3d-guards", NULL, "leave undefined what only Direct3D defines, such as x / 0",
     SPK_DXIL_NO_D3D_GUARDS},
    {0}};

#define ANY UINT32_MAX

/* One of the options that move bindings. */
typedef struct Rule {
    spk_dxil_role role;
    char register_type; /* zero for any */
    uint32_t register_index, space;
    uint32_t set, binding; /* with any set, the binding is a shift */
} Rule;

typedef VEC(Rule) RuleVec;

/* Reads a decimal number and the space after it. */
static bool take_number(const char **text, uint32_t *number)
{
    uint64_t value;
    const char *end = numeral_scan_unsigned(*text, ANY - 1, &value);
    if (!end || (*end && *end != ' '))
        return false;
    *number = (uint32_t)value;
    *text = end + (*end == ' ');
    return true;
}

static bool parse_rule(const char *name, const char *value, Rule *rule)
{
    static const struct {
        const char *name;
        spk_dxil_role role;
    } roles[] = {{"-fvk-bind-globals", SPK_DXIL_GLOBALS},
                 {"-fvk-bind-resource-heap", SPK_DXIL_RESOURCE_HEAP},
                 {"-fvk-bind-sampler-heap", SPK_DXIL_SAMPLER_HEAP},
                 {"-fvk-bind-counter-heap", SPK_DXIL_COUNTER_HEAP}};
    *rule = (Rule){SPK_DXIL_REGISTER, 0, ANY, ANY, ANY, 0};
    if (strstr(name, "-shift")) {
        rule->register_type = name[strlen("-fvk-")];
        return take_number(&value, &rule->binding) &&
               (strcmp(value, "all") == 0 || (take_number(&value, &rule->space) && !*value));
    }
    for (size_t i = 0; i < COUNT_OF(roles); i++)
        if (strcmp(name, roles[i].name) == 0)
            rule->role = roles[i].role;
    if (rule->role == SPK_DXIL_REGISTER) {
        rule->register_type = *value++;
        if (!strchr("btsu", rule->register_type) || !take_number(&value, &rule->register_index) ||
            !take_number(&value, &rule->space))
            return false;
    }
    return take_number(&value, &rule->binding) && take_number(&value, &rule->set) && !*value;
}

/* The most specific rule counts, and of equally specific ones the last. */
static void remap(void *user, spk_dxil_binding *binding)
{
    const RuleVec *rules = user;
    const Rule *best = NULL;
    int best_rank = 0;
    vec_foreach(const Rule, rule, rules) {
        int rank = (rule->register_index != ANY) + (rule->space != ANY);
        if (rule->role == binding->role && rank >= best_rank &&
            (!rule->register_type || rule->register_type == binding->register_type) &&
            (rule->register_index == ANY || rule->register_index == binding->register_index) &&
            (rule->space == ANY || rule->space == binding->space)) {
            best = rule;
            best_rank = rank;
        }
    }
    if (best && best->set == ANY) {
        /* The translator refuses the highest number, so a sum that does not fit is an error. */
        binding->binding = (uint32_t)MIN((uint64_t)binding->binding + best->binding, UINT32_MAX);
    } else if (best) {
        binding->set = best->set;
        binding->binding = best->binding;
    }
}

static spk_status translate(spk_context *context, const spk_input *input, spk_buffer *output,
                            const void *user)
{
    return spk_translate_dxil(context, user, input, output);
}

static ExitStatus run(Cli *cli)
{
    RuleVec rules = {0};
    vec_foreach(const Argument, argument, &cli->arguments) {
        const Option *option = argument->option;
        if (!option || !(starts_with(option->name, "-fvk-bind-") || strstr(option->name, "-shift")))
            continue;
        Rule rule;
        if (!parse_rule(option->name, argument->value, &rule))
            return cli_wrong_call(cli, "'%s' takes %s, not '%s'", option->name, option->value,
                                  argument->value);
        vec_push(cli->arena, &rules, rule);
    }
    spk_dxil_options settings = {.size = sizeof settings,
                                 .flags = cli_flags(cli, options),
                                 .remap = remap,
                                 .remap_user = &rules};
    const char *order = cli_value(cli, "-fvk-stage-io-order");
    if (order && strcmp(order, "alpha") == 0)
        settings.flags |= SPK_DXIL_SORT_LOCATIONS;
    else if (order && strcmp(order, "decl") != 0)
        return cli_wrong_call(cli, "'-fvk-stage-io-order' takes decl or alpha, not '%s'", order);
    ExitStatus status = cli_recipe(cli, &settings.recipe);
    if (status != STATUS_DONE)
        return status;
    return cli_run_batch(cli, &(Batch){.run = translate,
                                       .user = &settings,
                                       .input_extensions = ".dxil .cso",
                                       .output_extension = ".spv"});
}

const Command dxil_command = {
    .name = "dxil",
    .summary = "translate compiled Direct3D 12 shaders to SPIR-V",
    .usage = "[-O] IN -o OUT\n"
             "[-O] IN... --out-dir DIR",
    .description =
        "Translates DXIL of shader models 6.0 to 6.8 into a validated module with the bindings and "
        "locations that dxc -spirv -fvk-use-dx-layout gives. A library becomes a module for "
        "'spvkit link'. -O, or any other flag of 'spvkit opt', runs on the result.\n"
        "An input is a DXIL container or its bitcode, - for standard input, or a folder, of which "
        "every .dxil and .cso file is taken.",
    .examples =
        "spvkit dxil shader.dxil -o translated.spv\n"
        "spvkit dxil -O --target-env vulkan1.3 -fvk-t-shift 16 all shader.dxil -o translated.spv",
    .options = options,
    .shared_options = OPTIONS_BATCH | OPTIONS_JOB | OPTIONS_RECIPE,
    .run = run,
};
