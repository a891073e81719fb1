// The shared library from C++, with a C++ pass linked in.
#include <spvkit/plugin.h>
#include <spvkit/spvkit.h>

#include <cstdio>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

SPK_PLUGIN_ENTRY(zero_locals_plugin);

namespace
{

constexpr std::string_view shader = R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    %void = OpTypeVoid
    %float = OpTypeFloat 32
    %pointer = OpTypePointer Function %float
    %function = OpTypeFunction %void
    %main = OpFunction %void None %function
    %entry = OpLabel
    %local = OpVariable %pointer Function
    OpReturn
    OpFunctionEnd)";

// The disassembly after the pass, or nothing.
std::string zeroed(spk_context *context)
{
    spk_recipe *made = nullptr;
    spk_recipe_create(context, &made);
    std::unique_ptr<spk_recipe, decltype(&spk_recipe_destroy)> recipe(made, spk_recipe_destroy);
    spk_recipe_add_plugin(context, recipe.get(), zero_locals_plugin);
    spk_recipe_add(context, recipe.get(), "--zero-locals");

    spk_input input{shader.data(), shader.size(), "shader"};
    spk_buffer module, text;
    spk_optimize(context, recipe.get(), &input, &module);
    input = {module.data, module.size, "result"};
    spk_disassemble(context, &input, 0, &text);
    std::string result(text.data ? static_cast<const char *>(text.data) : "");
    spk_buffer_free(context, &text);
    spk_buffer_free(context, &module);
    return result;
}

// Far deeper in the stack than any job's callback, where only the unwinding can have ended the job.
[[gnu::noinline]] spk_status validate_from_below(spk_context *context)
{
    char copy[1 << 17];
    spk_input input{copy, shader.copy(copy, sizeof copy), "shader"};
    return spk_validate(context, &input, nullptr);
}

bool survives_an_exception(spk_context *context)
{
    spk_set_diagnostic_callback(
        context,
        [](void *, const spk_diagnostic *heard) { throw std::runtime_error(heard->message); },
        nullptr);
    try {
        spk_input input{"bad", 3, "shader"};
        spk_validate(context, &input, nullptr);
    } catch (const std::runtime_error &) {
        return validate_from_below(context) == SPK_OK;
    }
    return false;
}

} // namespace

int main()
{
    std::unique_ptr<spk_context, decltype(&spk_context_destroy)> context(
        spk_context_create(nullptr), spk_context_destroy);
    spk_set_diagnostic_callback(
        context.get(), [](void *, const spk_diagnostic *heard) { std::puts(heard->message); },
        nullptr);
    return zeroed(context.get()).find("OpConstantNull %float") == std::string::npos ||
           !survives_an_exception(context.get());
}
