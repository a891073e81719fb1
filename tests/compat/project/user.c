/* Optimizes a module through the C interface, and prints it after the libraries' version. */
#include <spvkit/spirv_tools.h>
#include <stdio.h>

int main(void)
{
    static const char text[] = "OpCapability Shader OpCapability Linkage "
                               "OpMemoryModel Logical GLSL450 OpSource GLSL 450";
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_3);
    spv_optimizer_t *optimizer = spvOptimizerCreate(SPV_ENV_UNIVERSAL_1_3);
    spv_binary input, output;
    puts(spvSoftwareVersionDetailsString());
    spvOptimizerRegisterPerformancePasses(optimizer);
    return spvkitSetOptions("--strip-debug", NULL) ||
           spvTextToBinary(context, text, sizeof text, &input, NULL) ||
           spvOptimizerRun(optimizer, input->code, input->wordCount, &output, NULL) ||
           spvBinaryToText(context, output->code, output->wordCount,
                           SPV_BINARY_TO_TEXT_OPTION_PRINT, NULL, NULL);
}
