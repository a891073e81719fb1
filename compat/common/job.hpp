// One call's work on spvkit's interface. Diagnostics are kept until spvkit has returned, so a
// consumer may throw, or call these libraries again.
#ifndef SPVKIT_COMPAT_JOB_HPP
#define SPVKIT_COMPAT_JOB_HPP

#include <exception>
#include <new>
#include <string_view>

#include "common/objects.hpp"

namespace spvkit
{

using Words = std::vector<uint32_t>;

constexpr size_t header_words = 5;
constexpr uint32_t magic_number = 0x07230203;

struct Message {
    spv_message_level_t level;
    std::string what;
    std::string instruction; // or empty
    std::string file;        // of the shader's source; or empty
    uint32_t line, column;   // from 1, or zero
    size_t index;            // a text's byte, or a binary's instruction from 1

    // All of it, for hosts that print nothing else of what a consumer is given.
    std::string text() const;
};

// What the positions of messages refer to.
enum class Position {
    in_text,
    in_binary,
    in_source // the shader's file and line, where the module tells them
};

class Job
{
  public:
    explicit Job(spv_target_env env = SPV_ENV_UNIVERSAL_1_6, uint32_t flags = 0);
    Job(const Job &) = delete;
    Job &operator=(const Job &) = delete;

    spk_context *context() const
    {
        return context_.get();
    }

    void set_flags(uint32_t flags);
    bool set_validator_options(const spv_validator_options_t &options);

    // Makes these words the ones that messages are about.
    spk_input binary_input(const uint32_t *words, size_t count);

    // Whether a call of spvkit succeeded. Throws what a callback has caught in it.
    bool succeeded(spk_status status);

    // Runs a callback's work, out of which no exception may go through spvkit.
    template <typename Work> bool shield(Work &&work) noexcept
    {
        try {
            if (!thrown_)
                work();
        } catch (...) {
            thrown_ = std::current_exception();
        }
        return !thrown_;
    }

    // Always false.
    bool fail(std::string what, size_t index = 0);
    const Message *first_error() const;

    // Gives the first error to `diagnostic`, or without that all messages to the consumer.
    void deliver(const spvtools::MessageConsumer &consumer, Position position,
                 spv_diagnostic *diagnostic = nullptr) const;

    std::vector<Message> messages;

  private:
    static void hear(void *job, const spk_diagnostic *diagnostic);
    size_t instruction_at(size_t word_offset) const;

    std::unique_ptr<spk_context, decltype(&spk_context_destroy)> context_;
    std::exception_ptr thrown_;
    const uint32_t *words_ = nullptr;
    size_t word_count_ = 0;
};

// A job's result.
class Buffer : public spk_buffer
{
  public:
    explicit Buffer(const Job &job) : context_(job.context())
    {
        data = nullptr;
        size = 0;
    }
    Buffer(const Buffer &) = delete;
    Buffer &operator=(const Buffer &) = delete;
    ~Buffer()
    {
        spk_buffer_free(context_, this);
    }

    std::string_view text() const
    {
        return {static_cast<const char *>(data), size};
    }

    Words words() const
    {
        auto first = static_cast<const uint32_t *>(data);
        return Words(first, first + size / sizeof *first);
    }

  private:
    spk_context *context_;
};

// Calls `visit` with each instruction until it returns false. False if the words are malformed.
template <typename Visit> bool parse(Job &job, const spk_input &input, Visit &&visit)
{
    auto step = [&](const spk_instruction &instruction) {
        bool goes_on = false;
        job.shield([&] { goes_on = visit(instruction); });
        return goes_on;
    };
    auto callback = [](void *user, const spk_instruction *instruction) -> int {
        return !(*static_cast<decltype(step) *>(user))(*instruction);
    };
    return job.succeeded(spk_parse(job.context(), &input, callback, &step));
}

// For functions of the C interface, whose callers cannot catch.
template <typename Work> spv_result_t or_out_of_memory(Work &&work)
{
    try {
        return work();
    } catch (const std::bad_alloc &) {
        return SPV_ERROR_OUT_OF_MEMORY;
    }
}

// For spvBinaryDestroy.
spv_binary new_binary(const Words &words);

inline uint32_t swap_bytes(uint32_t word)
{
    return word << 24 | (word & 0xFF00) << 8 | (word >> 8 & 0xFF00) | word >> 24;
}

// A word of a module that may be in either byte order.
inline uint32_t word_at(const uint32_t *module, size_t index)
{
    return module[0] == magic_number ? module[index] : swap_bytes(module[index]);
}

inline bool starts_with(std::string_view text, std::string_view start)
{
    return text.substr(0, start.size()) == start;
}

} // namespace spvkit

#endif
