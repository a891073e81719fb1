#include "client.h"

#include <string.h>

spk_input client_shader(void)
{
    static const char text[] = "OpCapability Shader\n"
                               "%glsl = OpExtInstImport \"GLSL.std.450\"\n"
                               "OpMemoryModel Logical GLSL450\n"
                               "OpEntryPoint GLCompute %main \"main\" %buffer %index\n"
                               "OpExecutionMode %main LocalSize 1 1 1\n"
                               "OpDecorate %index BuiltIn LocalInvocationIndex\n"
                               "OpDecorate %buffer DescriptorSet 0\n"
                               "OpDecorate %buffer Binding 0\n"
                               "OpDecorate %Block Block\n"
                               "OpMemberDecorate %Block 0 Offset 0\n"
                               "OpDecorate %floats ArrayStride 4\n"
                               "%void = OpTypeVoid\n"
                               "%uint = OpTypeInt 32 0\n"
                               "%float = OpTypeFloat 32\n"
                               "%floats = OpTypeRuntimeArray %float\n"
                               "%Block = OpTypeStruct %floats\n"
                               "%function = OpTypeFunction %void\n"
                               "%to_block = OpTypePointer StorageBuffer %Block\n"
                               "%to_float = OpTypePointer StorageBuffer %float\n"
                               "%to_input = OpTypePointer Input %uint\n"
                               "%zero = OpConstant %uint 0\n"
                               "%buffer = OpVariable %to_block StorageBuffer\n"
                               "%index = OpVariable %to_input Input\n"
                               "%main = OpFunction %void None %function\n"
                               "%entry = OpLabel\n"
                               "%call = OpFunctionCall %void %work\n"
                               "OpReturn\n"
                               "OpFunctionEnd\n"
                               "%work = OpFunction %void None %function\n"
                               "%start = OpLabel\n"
                               "%i = OpLoad %uint %index\n"
                               "%element = OpAccessChain %to_float %buffer %zero %i\n"
                               "%x = OpLoad %float %element\n"
                               "%power = OpExtInst %float %glsl Pow %x %x\n"
                               "OpStore %element %power\n"
                               "OpReturn\n"
                               "OpFunctionEnd\n";
    return (spk_input){text, sizeof text - 1, "client.spvasm"};
}

spk_status client_recipe(spk_context *context, spk_recipe **recipe)
{
    static const char file[] = "# spvkit recipe 1\n--safe-pow\n--insert bounds-check@after-ssa\n";
    spk_status status = spk_recipe_create(context, recipe);
    if (status == SPK_OK)
        status = spk_recipe_add_plugin(context, *recipe, bounds_check_plugin);
    if (status == SPK_OK)
        status = spk_recipe_add_plugin(context, *recipe, perf_lint_plugin);
    if (status == SPK_OK)
        status = spk_recipe_load_plugin(context, *recipe, SHARED_PLUGIN);
    if (status == SPK_OK)
        status = spk_recipe_read(context, *recipe, &(spk_input){file, sizeof file - 1, "recipe"});
    if (status == SPK_OK)
        status = spk_recipe_add(context, *recipe, "-O");
    return status == SPK_OK ? spk_recipe_check(context, *recipe) : status;
}

void count_errors(void *user, const spk_diagnostic *diagnostic)
{
    *(unsigned *)user += diagnostic->severity == SPK_ERROR;
}

bool buffers_equal(spk_buffer a, spk_buffer b)
{
    return a.size == b.size && (!a.size || memcmp(a.data, b.data, a.size) == 0);
}
