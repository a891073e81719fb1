// libspirv.h: validating.
#include "common/targets.hpp"
#include "core/parse.hpp"

using namespace spvkit;

namespace
{

bool has(const std::string &text, std::string_view part)
{
    return text.find(part) != text.npos;
}

// The module's own names, which come as in "%7 ('name')", say nothing about the rule.
std::string without_names(std::string text)
{
    for (size_t start; (start = text.find("('")) != text.npos;)
        text.erase(start, text.find("')", start) - start);
    return text;
}

// Khronos' code tells which part of its validator objected. spvkit's rules are not parted so, and
// the nearest code follows from what the message is about.
spv_result_t code_of(const Message &error)
{
    static const std::pair<std::string_view, spv_result_t> topics[] = {
        {"needs an entry point", SPV_ERROR_INVALID_BINARY},
        {"the capability", SPV_ERROR_INVALID_CAPABILITY},
        {"the extension", SPV_ERROR_MISSING_EXTENSION},
        {"needs SPIR-V", SPV_ERROR_WRONG_VERSION},
        {"is not defined", SPV_ERROR_INVALID_ID},
        {"OpMemoryModel", SPV_ERROR_INVALID_LAYOUT},
        {"OpFunctionEnd", SPV_ERROR_INVALID_LAYOUT},
        {"out of order", SPV_ERROR_INVALID_LAYOUT},
        {"side a", SPV_ERROR_INVALID_LAYOUT}, // inside or outside a block or function
        {"side functions", SPV_ERROR_INVALID_LAYOUT},
        {"selection", SPV_ERROR_INVALID_CFG},
        {"branch", SPV_ERROR_INVALID_CFG},
        {"merge block", SPV_ERROR_INVALID_CFG},
        {"falls through", SPV_ERROR_INVALID_CFG},
        {"continue", SPV_ERROR_INVALID_CFG},
        {"bits above", SPV_ERROR_INVALID_VALUE},
        {"Location", SPV_ERROR_INVALID_DATA},
        {"built-in", SPV_ERROR_INVALID_DATA},
        {"BuiltIn", SPV_ERROR_INVALID_DATA},
        {"of the same import", SPV_ERROR_INVALID_ID},
    };
    const std::string what = without_names(error.what);
    for (const auto &[topic, code] : topics)
        if (has(what, topic))
            return code;

    // Declarations, memory and calls have wrong ids, and computations wrong data.
    std::string_view instruction = error.instruction;
    instruction.remove_prefix(std::min(instruction.find("Op"), instruction.size()));
    const std::string opcode(instruction.substr(0, instruction.find(' ')));
    for (const char *part :
         {"TypeVector", "TypeMatrix", "TypeInt", "RawAccessChain", "Image", "Atomic"})
        if (has(opcode, part))
            return SPV_ERROR_INVALID_DATA;
    for (const char *part :
         {"Type", "Constant", "Variable", "Function", "Load", "Store", "CopyMemory", "AccessChain",
          "OpPtr", "ArrayLength", "Return", "Decorate", "Undef", "ExecutionModeId", "Shuffle",
          "CooperativeVector", "Enqueue"})
        if (has(opcode, part))
            return SPV_ERROR_INVALID_ID;
    return error.instruction.empty() ? SPV_ERROR_INVALID_ID : SPV_ERROR_INVALID_DATA;
}

spv_result_t validate(Job &job, const spv_context_t &context, const uint32_t *words, size_t count)
{
    spk_input input = job.binary_input(words, count);
    if (job.succeeded(spk_validate(job.context(), &input, nullptr)))
        return SPV_SUCCESS;

    // Only the first error is told, and malformed words come before any other.
    std::vector<Message> found = std::move(job.messages);
    job.messages.clear();
    if (!is_well_formed(job, input))
        return SPV_ERROR_INVALID_BINARY;
    job.messages = std::move(found);
    job.messages = {*job.first_error()};
    if ((word_at(words, 1) >> 8 & 0xFF) > find_target(context.env)->spirv_minor)
        return SPV_ERROR_WRONG_VERSION;
    return code_of(job.messages[0]);
}

} // namespace

spv_result_t spvValidateWithOptions(const spv_const_context context,
                                    const spv_const_validator_options options,
                                    const spv_const_binary binary, spv_diagnostic *diagnostic)
{
    if (!context)
        return SPV_ERROR_INVALID_TABLE;
    if (!binary)
        return SPV_ERROR_INVALID_POINTER;
    return or_out_of_memory([&] {
        Job job(context->env);
        spv_result_t result = SPV_ERROR_INVALID_VALUE;
        if (!options || job.set_validator_options(*options))
            result = validate(job, *context, binary->code, binary->wordCount);
        job.deliver(context->consumer, Position::in_binary, diagnostic);
        return result;
    });
}

spv_result_t spvValidate(const spv_const_context context, const spv_const_binary binary,
                         spv_diagnostic *diagnostic)
{
    return spvValidateWithOptions(context, nullptr, binary, diagnostic);
}

spv_result_t spvValidateBinary(const spv_const_context context, const uint32_t *words,
                               const size_t count, spv_diagnostic *diagnostic)
{
    spv_const_binary_t binary = {words, count};
    return spvValidate(context, &binary, diagnostic);
}
