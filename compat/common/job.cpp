#include "common/job.hpp"

#include <algorithm>
#include <utility>

#include "common/targets.hpp"

namespace spvkit
{

std::string Message::text() const
{
    std::string text = what;
    if (!file.empty())
        text += "\n  at " + file + ":" + std::to_string(line);
    if (!instruction.empty())
        text += "\n  " + instruction;
    return text.size() == what.size() ? text : text + "\n";
}

Job::Job(spv_target_env env, uint32_t flags)
    : context_(spk_context_create(nullptr), spk_context_destroy)
{
    if (!context_)
        throw std::bad_alloc();
    spk_set_diagnostic_callback(context(), hear, this);
    set_flags(flags);
    if (const Target *target = find_target(env))
        succeeded(spk_set_target_env(context(), target->name));
}

void Job::set_flags(uint32_t flags)
{
    spk_set_flags(context(), flags | SPK_BINARY_INPUT);
}

bool Job::set_validator_options(const spv_validator_options_t &options)
{
    set_flags(options.flags);
    for (int limit = 0; limit < static_cast<int>(options.limits.size()); limit++)
        if (auto value = options.limits[limit];
            value && !succeeded(spk_set_limit(context(), static_cast<spk_limit>(limit), *value)))
            return false;
    for (int kind = 0; kind < static_cast<int>(options.descriptors.size()); kind++)
        if (auto [size, alignment] = options.descriptors[kind];
            size && !succeeded(spk_set_descriptor_layout(
                        context(), static_cast<spk_descriptor>(kind), size, alignment)))
            return false;
    return true;
}

spk_input Job::binary_input(const uint32_t *words, size_t count)
{
    words_ = words;
    word_count_ = words ? count : 0;
    return {words, word_count_ * sizeof *words, nullptr};
}

size_t Job::instruction_at(size_t word_offset) const
{
    size_t count = 0;
    for (size_t at = header_words; at <= word_offset && at < word_count_; count++)
        at += std::max(word_at(words_, at) >> 16, 1u);
    return count;
}

void Job::hear(void *user, const spk_diagnostic *heard)
{
    Job &job = *static_cast<Job *>(user);
    job.shield([&] {
        std::string input = heard->input ? heard->input + std::string(": ") : "";
        job.messages.push_back({heard->severity == SPK_ERROR     ? SPV_MSG_ERROR
                                : heard->severity == SPK_WARNING ? SPV_MSG_WARNING
                                                                 : SPV_MSG_INFO,
                                input + heard->message,
                                heard->instruction ? heard->instruction : "",
                                heard->source_file ? heard->source_file : "", heard->source_line,
                                heard->source_column, job.instruction_at(heard->word_offset)});
    });
}

bool Job::succeeded(spk_status status)
{
    if (thrown_)
        std::rethrow_exception(std::exchange(thrown_, nullptr));
    if (status == SPK_OUT_OF_MEMORY)
        throw std::bad_alloc();
    return status == SPK_OK;
}

bool Job::fail(std::string what, size_t index)
{
    messages.push_back({SPV_MSG_ERROR, std::move(what), "", "", 0, 0, index});
    return false;
}

const Message *Job::first_error() const
{
    for (const Message &message : messages)
        if (message.level == SPV_MSG_ERROR)
            return &message;
    return nullptr;
}

// Khronos counts a text's lines and columns from zero, and passes a source's on as they are.
static spv_position_t position_of(const Message &message, Position position)
{
    if (position == Position::in_text)
        return {std::max(message.line, 1u) - 1, std::max(message.column, 1u) - 1, message.index};
    if (position == Position::in_source)
        return {message.line, message.column, message.index};
    return {0, 0, message.index};
}

void Job::deliver(const spvtools::MessageConsumer &consumer, Position position,
                  spv_diagnostic *diagnostic) const
{
    if (diagnostic) {
        // Hosts take any diagnostic for a failure, so a warning makes none.
        *diagnostic = nullptr;
        if (const Message *error = first_error()) {
            spv_position_t place = position_of(*error, position);
            *diagnostic = spvDiagnosticCreate(&place, error->text().c_str());
            if (!*diagnostic)
                throw std::bad_alloc();
            (*diagnostic)->isTextSource = position == Position::in_text;
        }
    } else if (consumer) {
        for (const Message &message : messages) {
            bool has_file = position == Position::in_source && !message.file.empty();
            consumer(message.level, has_file ? message.file.c_str() : "input",
                     position_of(message, position), message.text().c_str());
        }
    }
}

spv_binary new_binary(const Words &words)
{
    auto binary = std::make_unique<spv_binary_t>();
    binary->code = new uint32_t[words.size()];
    binary->wordCount = words.size();
    std::copy(words.begin(), words.end(), binary->code);
    return binary.release();
}

} // namespace spvkit
