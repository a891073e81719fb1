#include "cli/cli.h"

#define ANY UINT32_MAX
#define NUMBER FIELD_DECIMAL, ' ', .most = ANY - 1

static const ValueType shift = {"N SPACE",
                                .fields = {{NUMBER}, {NUMBER, .choices = CHOICES({"all", ANY})}}};
static const ValueType slot = {"BINDING SET", .fields = {{NUMBER}, {NUMBER}}};
static const ValueType register_slot = {
    "REGISTER SPACE BINDING SET",
    .fields = {{NUMBER, .letters = "btsu"}, {NUMBER}, {NUMBER}, {NUMBER}}};
static const ValueType io_order = {"ORDER",
                                   CHOICE_FIELD({"decl", 0}, {"alpha", SPK_DXIL_SORT_LOCATIONS})};

/* The code of each is the type of register or the role that it is about. */
static const Option binding_options[] = {
    {"-fvk-b-shift", &shift, "add N to the bindings of b registers in SPACE, which may be all",
     'b'},
    {"-fvk-t-shift", &shift, "the same for t registers", 't'},
    {"-fvk-s-shift", &shift, "the same for s registers", 's'},
    {"-fvk-u-shift", &shift, "the same for u registers", 'u'},
    {"-fvk-bind-register", &register_slot, "give one register, such as t3, a binding", 0},
    {"-fvk-bind-globals", &slot, "the binding of $Globals", SPK_DXIL_GLOBALS},
    {"-fvk-bind-resource-heap", &slot, "the binding of ResourceDescriptorHeap",
     SPK_DXIL_RESOURCE_HEAP},
    {"-fvk-bind-sampler-heap", &slot, "the binding of SamplerDescriptorHeap",
     SPK_DXIL_SAMPLER_HEAP},
    {"-fvk-bind-counter-heap", &slot, "the binding of the counters of buffers in the heap",
     SPK_DXIL_COUNTER_HEAP},
    {0}};

static const Option options[] = {
    {"-fvk-stage-io-order", &io_order, "number locations in decl (the default) or alpha order", 0},
    {"-fvk-invert-y", NULL, "negate the y of SV_Position outputs", SPK_DXIL_INVERT_Y},
    {"--dxc-defaults", NULL, "depart from Direct3D's results where dxc -spirv does",
     SPK_DXIL_DXC_DEFAULTS},
    {"-fvk-use-dx-position-w", NULL, "with --dxc-defaults, keep Direct3D's SV_Position.w",
     SPK_DXIL_POSITION_W},
    {"-fvk-support-nonzero-base-vertex", NULL, "with --dxc-defaults, keep Direct3D's SV_VertexID",
     SPK_DXIL_BASE_VERTEX},
    {"-fvk-support-nonzero-base-instance", NULL,
     "with --dxc-defaults, keep Direct3D's SV_InstanceID", SPK_DXIL_BASE_INSTANCE},
    {"-fspv-use-unknown-image-format", NULL, "with --dxc-defaults, guess no image's format",
     SPK_DXIL_UNKNOWN_IMAGE_FORMATS},
    {"-fspv-enable-maximal-reconvergence", NULL, "use SPV_KHR_maximal_reconvergence",
     SPK_DXIL_MAXIMAL_RECONVERGENCE},
    {"--no-d3d-guards", NULL, "leave undefined what only Direct3D defines, such as x / 0",
     SPK_DXIL_NO_D3D_GUARDS},
    {0}};

/* One of the options that move bindings. */
typedef struct Rule {
    spk_dxil_role role;
    char register_type; /* zero for any */
    uint32_t register_index, space;
    uint32_t set, binding; /* with any set, the binding is a shift */
} Rule;

typedef VEC(Rule) RuleVec;

static RuleVec gather_rules(const Cli *cli)
{
    RuleVec rules = {0};
    vec_foreach(const Argument, argument, &cli->arguments) {
        const Option *option = argument->option;
        uint32_t n[MOST_FIELDS];
        for (int i = 0; i < MOST_FIELDS; i++)
            n[i] = (uint32_t)argument->value.parts[i].number;
        if (option->type == &shift)
            vec_push(cli->arena, &rules,
                     (Rule){SPK_DXIL_REGISTER, (char)option->code, ANY, .space = n[1],
                            .binding = n[0], .set = ANY});
        else if (option->type == &slot)
            vec_push(
                cli->arena, &rules,
                (Rule){(spk_dxil_role)option->code, 0, ANY, ANY, .binding = n[0], .set = n[1]});
        else if (option->type == &register_slot)
            vec_push(cli->arena, &rules,
                     (Rule){SPK_DXIL_REGISTER, *argument->value.text, n[0], .space = n[1],
                            .binding = n[2], .set = n[3]});
    }
    return rules;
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
    RuleVec rules = gather_rules(cli);
    spk_dxil_options settings = {.size = sizeof settings,
                                 .flags = cli_flags(cli, options) |
                                          cli_number(cli, "-fvk-stage-io-order"),
                                 .remap = remap,
                                 .remap_user = &rules,
                                 .recipe = cli->recipe};
    return cli_run_batch(cli, &(Batch){.run = translate,
                                       .user = &settings,
                                       .input_extensions = ".dxil .cso",
                                       .output_extension = ".spv",
                                       .reads_nothing_else = true});
}

const Command dxil_command = {
    .name = "dxil",
    .summary = "translate compiled Direct3D 12 shaders to SPIR-V",
    .usage = "[-O] IN -o OUT\n"
             "[-O] IN... --out-dir DIR",
    .description =
        "Translates DXIL of shader models 6.0 to 6.9 into a validated module that computes what "
        "the shader does on Direct3D, with the bindings and locations that dxc -spirv "
        "-fvk-use-dx-layout gives. 'spvkit reflect' lists what that takes of a device. A library "
        "becomes a module for 'spvkit link'. -O, or any other flag of 'spvkit opt', runs on the "
        "result.\n"
        "An input is a DXIL container or its bitcode, - for standard input, or a folder, of which "
        "every .dxil and .cso file is taken.",
    .examples =
        "spvkit dxil shader.dxil -o translated.spv\n"
        "spvkit dxil -O --target-env vulkan1.3 -fvk-t-shift 16 all shader.dxil -o translated.spv",
    .options = {binding_options, options},
    .shared_options =
        OPTIONS_BATCH | OPTIONS_MODULE | OPTIONS_JOB | OPTIONS_FEATURES | OPTIONS_RECIPE,
    .run = run,
};
