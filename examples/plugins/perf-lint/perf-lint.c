/* Warns of code that is slow on most GPUs, and changes nothing. By default it runs at the end of a
 * standard recipe, so it reports only what inlining and unrolling have left. */
#include <spvkit/plugin.h>
#include <spvkit/spirv.h>

typedef struct Lint {
    spk_pass *pass;
    bool *called_in_loop; /* by function; NULL until one is found */
    bool has_doubles;

    /* One statement makes many instructions, and gets one warning about doubles. */
    spk_id double_function;
    const char *double_file;
    uint32_t double_line;
} Lint;

static bool is_sample(uint32_t opcode)
{
    return (opcode >= SPK_OpImageSampleImplicitLod &&
            opcode <= SPK_OpImageSampleProjDrefExplicitLod) ||
           (opcode >= SPK_OpImageSparseSampleImplicitLod &&
            opcode <= SPK_OpImageSparseSampleProjDrefExplicitLod) ||
           opcode == SPK_OpImageGather || opcode == SPK_OpImageDrefGather ||
           opcode == SPK_OpImageSparseGather || opcode == SPK_OpImageSparseDrefGather;
}

static bool is_double(spk_pass *pass, spk_id type)
{
    spk_id scalar = pass->scalar_type(pass, type);
    return pass->opcode(pass, scalar) == SPK_OpTypeFloat && pass->operand(pass, scalar, 0) == 64;
}

static void find_calls_in_loops(Lint *lint, spk_id function)
{
    spk_pass *pass = lint->pass;
    bool in_loop = false;
    SPK_FOREACH_USE(pass, function, use)
        in_loop |= pass->opcode(pass, use.user) == SPK_OpFunctionCall && pass->loop(pass, use.user);
    if (!in_loop)
        return;
    if (!lint->called_in_loop)
        lint->called_in_loop = pass->allocate(pass, pass->id_bound(pass));
    if (lint->called_in_loop && !lint->called_in_loop[function])
        for (const spk_id *callee = pass->reached_functions(pass, function); *callee; callee++)
            lint->called_in_loop[*callee] = true;
}

static void check_sample(const Lint *lint, spk_id function, spk_id sample)
{
    spk_pass *pass = lint->pass;
    if (pass->loop(pass, sample))
        pass->report(pass, SPK_REPORT_WARNING, sample, "texture sample in a loop");
    else if (lint->called_in_loop && lint->called_in_loop[function])
        pass->report(pass, SPK_REPORT_WARNING, sample,
                     "texture sample in a function that is called in a loop");
}

static void check_access_chain(spk_pass *pass, spk_id chain)
{
    spk_id base = pass->operand(pass, chain, 0), pointer_type = pass->type(pass, base);
    uint32_t storage = pass->operand(pass, pointer_type, 0);
    if (storage != SPK_StorageClassFunction && storage != SPK_StorageClassPrivate)
        return;
    spk_id type = pass->pointee_type(pass, pointer_type);
    for (uint32_t i = 1; i < pass->operand_count(pass, chain); i++) {
        spk_id index = pass->operand(pass, chain, i);
        uint64_t value = 0;
        bool is_fixed = pass->constant_value(pass, index, &value) ||
                        pass->traits(pass, index) & SPK_IS_SPEC_CONSTANT;
        if (!is_fixed && pass->opcode(pass, type) == SPK_OpTypeArray) {
            pass->report(pass, SPK_REPORT_WARNING, chain,
                         "dynamically indexed local array, which may not stay in registers");
            return;
        }
        type = pass->element_type(pass, type, (uint32_t)value);
    }
}

static void check_double(Lint *lint, spk_id function, spk_id id)
{
    spk_pass *pass = lint->pass;
    if (!is_double(pass, pass->type(pass, id)))
        return;
    uint32_t line;
    const char *file = pass->source(pass, id, &line, NULL);
    if (function == lint->double_function && file == lint->double_file && line == lint->double_line)
        return;
    lint->double_function = function;
    lint->double_file = file;
    lint->double_line = line;
    pass->report(pass, SPK_REPORT_WARNING, id, "double precision is many times slower than float");
}

static void check_block(Lint *lint, spk_id function, spk_id block)
{
    spk_pass *pass = lint->pass;
    SPK_FOREACH(pass, block, id) {
        uint32_t opcode = pass->opcode(pass, id);
        if (is_sample(opcode))
            check_sample(lint, function, id);
        else if (opcode == SPK_OpAccessChain || opcode == SPK_OpInBoundsAccessChain)
            check_access_chain(pass, id);
        else if (lint->has_doubles)
            check_double(lint, function, id);
    }
}

static void run(spk_pass *pass)
{
    Lint lint = {.pass = pass, .has_doubles = pass->has_capability(pass, SPK_CapabilityFloat64)};
    if (pass->first(pass, SPK_FUNCTIONS) != pass->last(pass, SPK_FUNCTIONS))
        SPK_FOREACH(pass, SPK_FUNCTIONS, function)
            find_calls_in_loops(&lint, function);
    SPK_FOREACH(pass, SPK_FUNCTIONS, function)
        SPK_FOREACH(pass, function, block)
            check_block(&lint, function, block);
}

SPK_PLUGIN_ENTRY(perf_lint_plugin)
{
    static const spk_pass_info pass = {
        .size = sizeof pass,
        .name = "perf-lint",
        .help = "Warn of samples in loops, dynamically indexed local arrays and doubles",
        .run = run,
        .place = "end",
    };
    static const spk_plugin plugin = {sizeof plugin, SPK_PLUGIN_ABI, "perf-lint", "1.0", &pass, 1};
    (void)host;
    return &plugin;
}
