// libspirv.h: assembling and disassembling.
#include <algorithm>
#include <cstdio>

#include "core/parse.hpp"

using namespace spvkit;

namespace
{

// SPV_BINARY_TO_TEXT_OPTION_HANDLE_UNKNOWN_OPCODES, which older headers lack.
constexpr uint32_t handle_unknown_opcodes = 1u << 10;

// The generator that hosts expect of this interface.
constexpr uint32_t khronos_assembler = 7u << 16;

size_t offset_of(std::string_view text, const Message &message)
{
    size_t offset = 0;
    for (uint32_t line = 1; line < message.line && offset < text.size(); line++)
        offset = std::min(text.find('\n', offset), text.size() - 1) + 1;
    return std::min(offset + std::max(message.column, 1u) - 1, text.size());
}

spv_result_t assemble(Job &job, std::string_view text, uint32_t options, spv_binary *binary)
{
    // Hosts count a literal's NUL. And no text at all is a module here, not an empty input.
    text = text.substr(0, text.find('\0'));
    if (text.find_first_not_of(" \t\r\n") == text.npos)
        text = ";";
    spk_input input = {text.data(), text.size(), nullptr};
    uint32_t flags = SPK_ASSEMBLE_TARGET_VERSION | SPK_ASSEMBLE_STRICT;
    if (options & SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS)
        flags |= SPK_ASSEMBLE_PRESERVE_NUMERIC_IDS;

    Buffer output(job);
    if (job.succeeded(spk_assemble(job.context(), &input, flags, &output))) {
        job.messages.clear(); // hosts expect silence, and leave undefined ids to the validator
        Words words = output.words();
        words[2] = khronos_assembler;
        *binary = new_binary(words);
        return SPV_SUCCESS;
    }
    for (Message &message : job.messages) {
        message.index = offset_of(text, message);
        // Khronos misses an operand at the end of the text, and spvkit after the last token.
        if (text.find_first_not_of("= \t\r\n", message.index) == text.npos) {
            message.index = text.size();
            message.line = static_cast<uint32_t>(std::count(text.begin(), text.end(), '\n') + 1);
            message.column = static_cast<uint32_t>(text.size() - (text.rfind('\n') + 1) + 1);
        }
    }
    return SPV_ERROR_INVALID_TEXT;
}

uint32_t text_flags_of(uint32_t options)
{
    static const std::pair<uint32_t, uint32_t> flags[] = {
        {SPV_BINARY_TO_TEXT_OPTION_COLOR, SPK_TEXT_COLOR},
        {SPV_BINARY_TO_TEXT_OPTION_SHOW_BYTE_OFFSET, SPK_TEXT_OFFSETS},
        {SPV_BINARY_TO_TEXT_OPTION_NO_HEADER, SPK_TEXT_NO_HEADER},
        {SPV_BINARY_TO_TEXT_OPTION_COMMENT, SPK_TEXT_COMMENTS},
        {SPV_BINARY_TO_TEXT_OPTION_NESTED_INDENT, SPK_TEXT_NESTED_INDENT},
        {SPV_BINARY_TO_TEXT_OPTION_REORDER_BLOCKS, SPK_TEXT_REORDER_BLOCKS},
        // These two turn off what is on to begin with.
        {SPV_BINARY_TO_TEXT_OPTION_INDENT, SPK_TEXT_NO_INDENT},
        {SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES, SPK_TEXT_RAW_IDS},
    };
    uint32_t result = SPK_TEXT_NO_INDENT | SPK_TEXT_RAW_IDS;
    for (const auto &[theirs, ours] : flags)
        if (options & theirs)
            result ^= ours;
    return result;
}

spv_result_t disassemble(Job &job, const spk_input &input, uint32_t options, spv_text *text)
{
    Buffer output(job);
    if (!is_well_formed(job, input, (options & handle_unknown_opcodes) != 0) ||
        !job.succeeded(spk_disassemble(job.context(), &input, text_flags_of(options), &output)))
        return SPV_ERROR_INVALID_BINARY;
    job.messages.clear();
    if (options & SPV_BINARY_TO_TEXT_OPTION_PRINT) {
        std::fwrite(output.data, 1, output.size, stdout);
        return SPV_SUCCESS;
    }
    if (!text)
        return SPV_ERROR_INVALID_POINTER;
    auto characters = std::make_unique<char[]>(output.size + 1);
    output.text().copy(characters.get(), output.size);
    *text = new spv_text_t{characters.get(), output.size};
    characters.release();
    return SPV_SUCCESS;
}

} // namespace

spv_result_t spvTextToBinaryWithOptions(const spv_const_context context, const char *text,
                                        const size_t length, const uint32_t options,
                                        spv_binary *binary, spv_diagnostic *diagnostic)
{
    if (!context)
        return SPV_ERROR_INVALID_TABLE;
    if (text && !binary)
        return SPV_ERROR_INVALID_POINTER;
    return or_out_of_memory([&] {
        Job job(context->env);
        spv_result_t result = SPV_ERROR_INVALID_TEXT;
        if (text)
            result = assemble(job, {text, length}, options, binary);
        else
            job.fail("the text is NULL");
        job.deliver(context->consumer, Position::in_text, diagnostic);
        return result;
    });
}

spv_result_t spvTextToBinary(const spv_const_context context, const char *text, const size_t length,
                             spv_binary *binary, spv_diagnostic *diagnostic)
{
    return spvTextToBinaryWithOptions(context, text, length, SPV_TEXT_TO_BINARY_OPTION_NONE, binary,
                                      diagnostic);
}

spv_result_t spvBinaryToText(const spv_const_context context, const uint32_t *words,
                             const size_t count, const uint32_t options, spv_text *text,
                             spv_diagnostic *diagnostic)
{
    if (!context)
        return SPV_ERROR_INVALID_TABLE;
    return or_out_of_memory([&] {
        Job job(context->env);
        spv_result_t result = disassemble(job, job.binary_input(words, count), options, text);
        job.deliver(context->consumer, Position::in_binary, diagnostic);
        return result;
    });
}
