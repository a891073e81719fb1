// libspirv.h: versions, target environments, contexts, diagnostics and results.
#include <cstdio>
#include <cstring>

#include "common/job.hpp"
#include "common/targets.hpp"

using namespace spvkit;

// Hosts parse the version, and key their caches by the details, which therefore name ours.
const char *spvSoftwareVersionString()
{
    return KHRONOS_VERSION;
}

const char *spvSoftwareVersionDetailsString()
{
    return "SPIRV-Tools " KHRONOS_VERSION " spvkit-" SPVKIT_VERSION;
}

const char *spvTargetEnvDescription(spv_target_env env)
{
    const Target *target = find_target(env);
    return target ? target->description : "";
}

bool spvParseTargetEnv(const char *name, spv_target_env *env)
{
    const Target *found = nullptr;
    for (const Target &target : targets)
        if (name && std::strcmp(target.name, name) == 0)
            found = &target;
    if (env)
        *env = found ? found->env : SPV_ENV_UNIVERSAL_1_0;
    return found != nullptr;
}

bool spvParseVulkanEnv(uint32_t vulkan_version, uint32_t spirv_version, spv_target_env *env)
{
    for (const Target &target : targets) {
        if (starts_with(target.name, "vulkan") &&
            vulkan_version <= (1u << 22 | target.vulkan_minor << 12) &&
            spirv_version <= (1u << 16 | target.spirv_minor << 8)) {
            *env = target.env;
            return true;
        }
    }
    return false;
}

spv_context spvContextCreate(spv_target_env env)
{
    return find_target(env) ? new (std::nothrow) spv_context_t{env, nullptr} : nullptr;
}

void spvContextDestroy(spv_context context)
{
    delete context;
}

spv_diagnostic spvDiagnosticCreate(const spv_position position, const char *message)
{
    size_t size = std::strlen(message) + 1;
    std::unique_ptr<char[]> text(new (std::nothrow) char[size]);
    spv_diagnostic diagnostic = text ? new (std::nothrow) spv_diagnostic_t{} : nullptr;
    if (diagnostic) {
        std::memcpy(text.get(), message, size);
        *diagnostic = {*position, text.release(), false};
    }
    return diagnostic;
}

void spvDiagnosticDestroy(spv_diagnostic diagnostic)
{
    if (diagnostic)
        delete[] diagnostic->error;
    delete diagnostic;
}

spv_result_t spvDiagnosticPrint(const spv_diagnostic diagnostic)
{
    if (!diagnostic)
        return SPV_ERROR_INVALID_DIAGNOSTIC;
    const spv_position_t &position = diagnostic->position;
    std::string place;
    if (diagnostic->isTextSource)
        place =
            std::to_string(position.line + 1) + ": " + std::to_string(position.column + 1) + ": ";
    else if (position.index)
        place = std::to_string(position.index) + ": ";
    std::fprintf(stderr, "error: %s%s\n", place.c_str(), diagnostic->error);
    return SPV_SUCCESS;
}

void spvBinaryDestroy(spv_binary binary)
{
    if (binary)
        delete[] binary->code;
    delete binary;
}

void spvTextDestroy(spv_text text)
{
    if (text)
        delete[] text->str;
    delete text;
}
