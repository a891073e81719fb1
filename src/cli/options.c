/* The options that subcommands share. */
#include "cli/frame.h"

const ValueType folder_value = {"DIR", TEXT_FIELD};
const ValueType target_value = {"ENV", TEXT_FIELD};

typedef struct SharedOption {
    uint32_t sets; /* it belongs to a subcommand that has any of these */
    Option option; /* its code is for spk_set_flags */
} SharedOption;

static const SharedOption shared_options[] = {
    {OPTIONS_OUTPUT,
     {"-o", TEXT_VALUE("FILE"), "write the result to FILE; - is standard output", 0}},
    {OPTIONS_OUT_DIR,
     {"--out-dir", &folder_value, "write the results to DIR, under their inputs' names", 0}},
    {OPTIONS_MODULE,
     {"--format", &module_format_value, "spv (the default), or c for an array to include", 0}},
    {OPTIONS_MODULE,
     {"--array-name", TEXT_VALUE("NAME"), "the name of that array (default: from its file's)", 0}},
    {OPTIONS_THREADS,
     {"-j", NUMBER_VALUE("N", 0, 1024), "work on N files at once (default: one for each core)", 0}},
    {OPTIONS_OUTPUT | OPTIONS_OUT_DIR,
     {"--depfile", TEXT_VALUE("FILE"), "write a rule for Make or Ninja that names every file read",
      0}},
    {OPTIONS_TARGET,
     {"--target-env", &target_value, "the rules to follow, such as vulkan1.3 (default: spv1.6)",
      0}},
    {OPTIONS_TARGET, {"--werror", NULL, "treat warnings as errors", SPK_WARNINGS_AS_ERRORS}},
    {OPTIONS_CHECKS,
     {"--skip-validation", NULL, "keep only the checks that prevent a crash", SPK_SKIP_VALIDATION}},
    {OPTIONS_CHECKS,
     {"--validate-after-all", NULL, "validate after each pass", SPK_VALIDATE_AFTER_ALL}},
    {OPTIONS_RECIPE,
     {"--plugin", TEXT_VALUE("FILE"), "load a plugin, whose passes become flags", 0}},
    {OPTIONS_RECIPE, {"--recipe", TEXT_VALUE("FILE"), "take flags from a recipe file", 0}},
    {OPTIONS_RECIPE, {"-Oconfig", TEXT_VALUE("FILE"), "the same, as spirv-opt spells it", 0}},
    {OPTIONS_RULES,
     {"--khronos-validator", NULL, "also validate with libSPIRV-Tools, where it is installed",
      SPK_KHRONOS_VALIDATOR}},
    {OPTIONS_RULES,
     {"--relax-block-layout", NULL, "allow VK_KHR_relaxed_block_layout", SPK_RELAX_BLOCK_LAYOUT}},
    {OPTIONS_RULES,
     {"--uniform-buffer-standard-layout", NULL, "allow VK_KHR_uniform_buffer_standard_layout",
      SPK_UNIFORM_BUFFER_STANDARD_LAYOUT}},
    {OPTIONS_RULES,
     {"--scalar-block-layout", NULL, "allow VK_EXT_scalar_block_layout", SPK_SCALAR_BLOCK_LAYOUT}},
    {OPTIONS_RULES,
     {"--workgroup-scalar-block-layout", NULL, "allow scalar layout in workgroup memory",
      SPK_WORKGROUP_SCALAR_BLOCK_LAYOUT}},
    {OPTIONS_RULES,
     {"--skip-block-layout", NULL, "do not check the layout of blocks", SPK_SKIP_BLOCK_LAYOUT}},
    {OPTIONS_RULES,
     {"--relax-logical-pointer", NULL, "allow pointers in variables and as results of functions",
      SPK_RELAX_LOGICAL_POINTER}},
    {OPTIONS_RULES,
     {"--relax-struct-store", NULL, "allow a store to a different struct of the same layout",
      SPK_RELAX_STRUCT_STORE}},
    {OPTIONS_RULES,
     {"--before-hlsl-legalization", NULL, "allow what HLSL compilers emit before legalization",
      SPK_BEFORE_HLSL_LEGALIZATION}},
    {OPTIONS_FEATURES,
     {"--allow-localsizeid", NULL, "allow LocalSizeId before Vulkan 1.3", SPK_ALLOW_LOCAL_SIZE_ID}},
    {OPTIONS_FEATURES | OPTIONS_RECIPE, /* where --legalize-hlsl asks */
     {"--allow-offset-texture-operand", NULL, "allow the image operand Offset outside gathers",
      SPK_ALLOW_OFFSET_TEXTURE_OPERAND}},
    {OPTIONS_FEATURES,
     {"--allow-vulkan-32-bit-bitwise", NULL, "allow bit operations on other than 32 bits",
      SPK_ALLOW_VULKAN_32_BIT_BITWISE}},
};

OptionVec options_of(Arena *arena, const Command *command)
{
    OptionVec options = {0};
    for (size_t i = 0; i < COUNT_OF(command->options); i++)
        for (const Option *option = command->options[i]; option && option->name; option++)
            vec_push(arena, &options, option);
    for (size_t i = 0; i < COUNT_OF(shared_options); i++)
        if (shared_options[i].sets & command->shared_options)
            vec_push(arena, &options, &shared_options[i].option);
    return options;
}

OptionVec options_shown(Arena *arena, const Command *command)
{
    static const char *const flags[] = {"--insert", "--replace-pass", "--disable-pass", "--spec",
                                        "--set-spec-const-default-value"};
    OptionVec options = options_of(arena, command);
    for (size_t i = 0; i < COUNT_OF(flags) && command->shared_options & OPTIONS_RECIPE; i++)
        vec_push(arena, &options, &recipe_find_flag(NULL, flags[i])->option);
    return options;
}

spk_status options_configure(const Cli *cli, spk_context *context)
{
    uint32_t flags = 0;
    vec_foreach(const Argument, argument, &cli->arguments)
        for (size_t i = 0; i < COUNT_OF(shared_options); i++)
            if (argument->option == &shared_options[i].option)
                flags |= shared_options[i].option.code;
    spk_set_flags(context, flags);
    return spk_set_target_env(context, cli_text(cli, "--target-env"));
}
