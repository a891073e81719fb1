#include "fixture.h"

#include <stdio.h>

#define NAME(name) "OpName %" #name " \"" #name "\"\n"

/* clang-format off */
const char fixture_shader[] =
    "OpCapability Shader\n"
    "%glsl = OpExtInstImport \"GLSL.std.450\"\n"
    "OpMemoryModel Logical GLSL450\n"
    "OpEntryPoint Fragment %main \"main\" %color %image %counter %buffer\n"
    "OpExecutionMode %main OriginUpperLeft\n"
    "%file = OpString \"fixture.frag\"\n"
    NAME(main) NAME(twice) NAME(entry) NAME(header) NAME(body) NAME(then) NAME(join) NAME(latch)
    NAME(exit) NAME(i) NAME(next) NAME(more) NAME(odd) NAME(x) NAME(sum) NAME(doubled)
    NAME(image) NAME(sampled) NAME(texel) NAME(color) NAME(counter) NAME(Block) NAME(buffer)
    NAME(int) NAME(float) NAME(bool) NAME(one) NAME(argument) NAME(magnitude) NAME(result)
    NAME(centre) NAME(half)
    "OpMemberName %Block 0 \"scale\"\n"
    "OpDecorate %color Location 3\n"
    "OpDecorate %image DescriptorSet 0\n"
    "OpDecorate %image Binding 0\n"
    "OpDecorate %buffer DescriptorSet 0\n"
    "OpDecorate %buffer Binding 1\n"
    "OpDecorate %Block Block\n"
    "OpMemberDecorate %Block 0 Offset 16\n"
    "%void = OpTypeVoid\n"
    "%bool = OpTypeBool\n"
    "%int = OpTypeInt 32 1\n"
    "%float = OpTypeFloat 32\n"
    "%vec4 = OpTypeVector %float 4\n"
    "%Block = OpTypeStruct %float\n"
    "%texture = OpTypeImage %float 2D 0 0 0 1 Unknown\n"
    "%combined = OpTypeSampledImage %texture\n"
    "%sampler = OpTypeSampler\n"
    "%main_type = OpTypeFunction %void\n"
    "%twice_type = OpTypeFunction %float %float\n"
    "%to_output = OpTypePointer Output %vec4\n"
    "%to_texture = OpTypePointer UniformConstant %texture\n"
    "%to_int = OpTypePointer Private %int\n"
    "%to_block = OpTypePointer Uniform %Block\n"
    "%zero = OpConstant %int 0\n"
    "%one = OpConstant %int 1\n"
    "%nine = OpConstant %int 9\n"
    "%half = OpConstant %float 0.5\n"
    "%centre = OpConstantComposite %vec4 %half %half %half %half\n"
    "%any_sampler = OpUndef %sampler\n"
    "%color = OpVariable %to_output Output\n"
    "%image = OpVariable %to_texture UniformConstant\n"
    "%counter = OpVariable %to_int Private\n"
    "%buffer = OpVariable %to_block Uniform\n"
    "%main = OpFunction %void None %main_type\n"
    "%entry = OpLabel\n"
    "OpBranch %header\n"
    "%header = OpLabel\n"
    "%i = OpPhi %int %zero %entry %next %latch\n"
    "%x = OpPhi %float %half %entry %sum %latch\n"
    "%more = OpSLessThan %bool %i %nine\n"
    "OpLoopMerge %exit %latch None\n"
    "OpBranchConditional %more %body %exit\n"
    "%body = OpLabel\n"
    "%odd = OpIEqual %bool %i %one\n"
    "OpSelectionMerge %join None\n"
    "OpBranchConditional %odd %then %join\n"
    "%then = OpLabel\n"
    "OpLine %file 12 5\n"
    "%doubled = OpFunctionCall %float %twice %x\n"
    "OpBranch %join\n"
    "%join = OpLabel\n"
    "%sum = OpPhi %float %doubled %then %x %body\n"
    "OpBranch %latch\n"
    "%latch = OpLabel\n"
    "%next = OpIAdd %int %i %one\n"
    "OpBranch %header\n"
    "%exit = OpLabel\n"
    "%loaded = OpLoad %texture %image\n"
    "%sampled = OpSampledImage %combined %loaded %any_sampler\n"
    "%texel = OpImageSampleExplicitLod %vec4 %sampled %centre Lod %x\n"
    "OpStore %color %texel\n"
    "OpReturn\n"
    "OpFunctionEnd\n"
    "%twice = OpFunction %float None %twice_type\n"
    "%argument = OpFunctionParameter %float\n"
    "%start = OpLabel\n"
    "%magnitude = OpExtInst %float %glsl FAbs %argument\n"
    "%result = OpFAdd %float %magnitude %magnitude\n"
    "OpReturnValue %result\n"
    "OpFunctionEnd\n";

const char fixture_debug_shader[] =
    "OpCapability Shader\n"
    "%debug = OpExtInstImport \"NonSemantic.Shader.DebugInfo.100\"\n"
    "OpMemoryModel Logical GLSL450\n"
    "OpEntryPoint GLCompute %main \"main\"\n"
    "OpExecutionMode %main LocalSize 1 1 1\n"
    "%text = OpString \"name\"\n"
    "OpName %local \"local\"\n"
    "%void = OpTypeVoid\n"
    "%uint = OpTypeInt 32 0\n"
    "%0 = OpConstant %uint 0\n"
    "%1 = OpConstant %uint 1\n"
    "%6 = OpConstant %uint 6\n"
    "%32 = OpConstant %uint 32\n"
    "%77 = OpConstant %uint 77\n"
    "%99 = OpConstant %uint 99\n"
    "%function = OpTypeFunction %void\n"
    "%to_local = OpTypePointer Function %uint\n"
    "%to_global = OpTypePointer Private %uint\n"
    "%global = OpVariable %to_global Private\n"
    "%source = OpExtInst %void %debug DebugSource %text\n"
    "%unit = OpExtInst %void %debug DebugCompilationUnit %1 %1 %source %1\n"
    "%basic = OpExtInst %void %debug DebugTypeBasic %text %32 %6 %0\n"
    "%signature = OpExtInst %void %debug DebugTypeFunction %0 %void\n"
    "%scope = OpExtInst %void %debug DebugFunction %text %signature %source %1 %0 %unit\n"
    "    %text %0 %1\n"
    "%about_global = OpExtInst %void %debug DebugGlobalVariable %text %basic %source %1 %0\n"
    "    %unit %text %global %0\n"
    "%about_local = OpExtInst %void %debug DebugLocalVariable %text %basic %source %1 %0\n"
    "    %scope %0\n"
    "%expression = OpExtInst %void %debug DebugExpression\n"
    "%main = OpFunction %void None %function\n"
    "%entry = OpLabel\n"
    "%local = OpVariable %to_local Function\n"
    "%in_scope = OpExtInst %void %debug DebugScope %scope\n"
    "%at_line = OpExtInst %void %debug DebugLine %source %77 %77 %0 %0\n"
    "%declare = OpExtInst %void %debug DebugDeclare %about_local %local %expression\n"
    "OpReturn\n"
    "OpFunctionEnd\n";

const char fixture_library[] =
    "OpCapability Shader\n"
    "OpCapability Linkage\n"
    "OpMemoryModel Logical GLSL450\n"
    "OpDecorate %pair LinkageAttributes \"pair\" Export\n"
    "%float = OpTypeFloat 32\n"
    "%Pair = OpTypeStruct %float %float\n"
    "%type = OpTypeFunction %Pair %float\n"
    "%pair = OpFunction %Pair None %type\n"
    "%x = OpFunctionParameter %float\n"
    "%entry = OpLabel\n"
    "%root = OpFDiv %float %x %x\n"
    "%both = OpCompositeConstruct %Pair %x %root\n"
    "OpReturnValue %both\n"
    "OpFunctionEnd\n";
/* clang-format on */

static void keep_message(void *user, const spk_diagnostic *diagnostic)
{
    Outcome *outcome = user;
    size_t used = strlen(outcome->messages);
    snprintf(outcome->messages + used, sizeof outcome->messages - used, "%s (%s:%u)\n",
             diagnostic->message, diagnostic->source_file ? diagnostic->source_file : "",
             diagnostic->source_line);
}

/* An entry function takes no argument of ours. */
static spk_pass_info *current_pass(void)
{
    static const spk_option options[] = {{"level", "N", ""}, {"fast", NULL, ""}, {0}};
    static spk_pass_info info = {.size = sizeof info, .name = "probe", .options = options};
    return &info;
}

static const spk_plugin *describe(const spk_host *host)
{
    static spk_plugin plugin = {sizeof plugin, SPK_PLUGIN_ABI, "tests", NULL, NULL, 1};
    plugin.passes = current_pass();
    return host->abi >= SPK_PLUGIN_ABI ? &plugin : NULL;
}

Outcome run_pass_on(const char *module, void (*run)(spk_pass *), void *user)
{
    Outcome outcome = {0};
    current_pass()->run = run;
    current_pass()->user = user;
    spk_context *context = spk_context_create(NULL);
    spk_set_diagnostic_callback(context, keep_message, &outcome);
    spk_recipe *recipe;
    spk_recipe_create(context, &recipe);
    spk_recipe_add_plugin(context, recipe, describe);
    spk_recipe_add(context, recipe, "--probe=level=3");

    spk_buffer output, text, again;
    outcome.status =
        spk_optimize(context, recipe, &(spk_input){module, strlen(module), "fixture"}, &output);
    if (outcome.status == SPK_OK) {
        spk_input result = {output.data, output.size, NULL};
        outcome.reads_back = spk_optimize(context, NULL, &result, &again) == SPK_OK;
        if (spk_disassemble(context, &result, 0, &text) == SPK_OK)
            snprintf(outcome.text, sizeof outcome.text, "%s", (const char *)text.data);
        spk_buffer_free(context, &again);
        spk_buffer_free(context, &text);
    }
    spk_buffer_free(context, &output);
    spk_recipe_destroy(recipe);
    spk_context_destroy(context);
    return outcome;
}

spk_id named(spk_pass *pass, const char *name)
{
    SPK_FOREACH(pass, SPK_NAMES, id)
        if (pass->opcode(pass, id) == OpName && strcmp(pass->string(pass, id, 1), name) == 0)
            return pass->operand(pass, id, 0);
    return 0;
}
