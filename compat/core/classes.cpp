// libspirv.hpp, on the C interface.
#include <utility>

#include "common/objects.hpp"

namespace spvtools
{

Context::Context(spv_target_env env) : context_(spvContextCreate(env))
{
}

Context::Context(Context &&other) : context_(std::exchange(other.context_, nullptr))
{
}

Context &Context::operator=(Context &&other)
{
    spvContextDestroy(std::exchange(context_, std::exchange(other.context_, nullptr)));
    return *this;
}

Context::~Context()
{
    spvContextDestroy(context_);
}

void Context::SetMessageConsumer(MessageConsumer consumer)
{
    if (context_)
        context_->consumer = std::move(consumer);
}

spv_context &Context::CContext()
{
    return context_;
}

const spv_context &Context::CContext() const
{
    return context_;
}

struct SpirvTools::Impl : Context {
    using Context::Context;
};

SpirvTools::SpirvTools(spv_target_env env) : impl_(new Impl(env))
{
}

SpirvTools::~SpirvTools() = default;

void SpirvTools::SetMessageConsumer(MessageConsumer consumer)
{
    impl_->SetMessageConsumer(std::move(consumer));
}

bool SpirvTools::IsValid() const
{
    return impl_->CContext() != nullptr;
}

bool SpirvTools::Assemble(const std::string &text, std::vector<uint32_t> *binary,
                          uint32_t options) const
{
    return Assemble(text.data(), text.size(), binary, options);
}

bool SpirvTools::Assemble(const char *text, size_t size, std::vector<uint32_t> *binary,
                          uint32_t options) const
{
    spv_binary made = nullptr;
    spv_result_t result =
        spvTextToBinaryWithOptions(impl_->CContext(), text, size, options, &made, nullptr);
    std::unique_ptr<spv_binary_t, decltype(&spvBinaryDestroy)> owner(made, spvBinaryDestroy);
    if (made)
        binary->assign(made->code, made->code + made->wordCount);
    return result == SPV_SUCCESS;
}

bool SpirvTools::Disassemble(const std::vector<uint32_t> &binary, std::string *text,
                             uint32_t options) const
{
    return Disassemble(binary.data(), binary.size(), text, options);
}

bool SpirvTools::Disassemble(const uint32_t *words, size_t count, std::string *text,
                             uint32_t options) const
{
    spv_text made = nullptr;
    spv_result_t result = spvBinaryToText(impl_->CContext(), words, count, options, &made, nullptr);
    std::unique_ptr<spv_text_t, decltype(&spvTextDestroy)> owner(made, spvTextDestroy);
    if (made)
        text->assign(made->str, made->length);
    return result == SPV_SUCCESS;
}

bool SpirvTools::Parse(const std::vector<uint32_t> &binary, const HeaderParser &header_parser,
                       const InstructionParser &instruction_parser, spv_diagnostic *diagnostic)
{
    struct Parsers {
        const HeaderParser &header;
        const InstructionParser &instruction;
    } parsers = {header_parser, instruction_parser};

    auto on_header = [](void *user, spv_endianness_t endianness, uint32_t magic, uint32_t version,
                        uint32_t generator, uint32_t bound, uint32_t reserved) {
        const HeaderParser &parser = static_cast<Parsers *>(user)->header;
        return parser ? parser(endianness, {magic, version, generator, bound, reserved})
                      : SPV_SUCCESS;
    };
    auto on_instruction = [](void *user, const spv_parsed_instruction_t *instruction) {
        const InstructionParser &parser = static_cast<Parsers *>(user)->instruction;
        return parser ? parser(*instruction) : SPV_SUCCESS;
    };
    return spvBinaryParse(impl_->CContext(), &parsers, binary.data(), binary.size(), on_header,
                          on_instruction, diagnostic) == SPV_SUCCESS;
}

bool SpirvTools::Validate(const std::vector<uint32_t> &binary) const
{
    return Validate(binary.data(), binary.size());
}

bool SpirvTools::Validate(const uint32_t *words, size_t count) const
{
    return Validate(words, count, nullptr);
}

bool SpirvTools::Validate(const uint32_t *words, size_t count, spv_validator_options options) const
{
    spv_const_binary_t binary = {words, count};
    return spvValidateWithOptions(impl_->CContext(), options, &binary, nullptr) == SPV_SUCCESS;
}

} // namespace spvtools
