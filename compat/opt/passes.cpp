// optimizer.hpp: the tokens. Nearly each stands for one of spirv-opt's flags.
#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>

#include "opt/pass.hpp"

using namespace spvkit;

Pass spvkit::pass_of_flag(const std::string &flag, bool preserve_interface)
{
    Pass pass = {name_of_flag(flag), [flag] { return Flags{flag}; }, nullptr, std::nullopt};
    if (is_standard_recipe(flag) || flag == "--eliminate-dead-code-aggressive")
        pass.preserves_interface = preserve_interface;
    else if (starts_with(flag, "--remove-unused-interface-variables"))
        pass.preserves_interface = false;
    return pass;
}

namespace spvtools
{

// The header leaves it to each host to define this, in the same way.
struct opt::DescriptorSetAndBinding {
    uint32_t descriptor_set;
    uint32_t binding;
};

using Token = Optimizer::PassToken;
using IdSet = std::unordered_set<uint32_t>;

Token::PassToken(std::unique_ptr<Impl> impl) : impl_(std::move(impl))
{
}

// The pass stays its caller's: its class is unknown here, so it could not be destroyed.
Token::PassToken(std::unique_ptr<opt::Pass> &&) : impl_(new Impl)
{
    impl_->pass.name = "external";
    impl_->pass.on_words = [](Job &job, Words &) {
        return job.fail("spvkit cannot run a pass that derives from SPIRV-Tools' internal class "
                        "opt::Pass; write it as a plugin (docs/plugins.md), and load that with "
                        "SPVKIT_OPTIONS or spvkitSetOptions");
    };
}

Token::PassToken(PassToken &&) = default;
Token &Token::operator=(PassToken &&) = default;
Token::~PassToken() = default;

namespace
{

Token token_of(Pass pass)
{
    return Token(std::make_unique<Token::Impl>(Token::Impl{std::move(pass)}));
}

Token token_of(const std::string &flag)
{
    return token_of(pass_of_flag(flag));
}

Token no_pass(const char *name)
{
    return token_of({name, [] { return Flags{}; }, nullptr, std::nullopt});
}

// An empty list asks for nothing, which a flag cannot say.
Token token_of_list(const char *name, const std::string &list)
{
    return list.empty() ? no_pass(name) : token_of("--" + std::string(name) + "=" + list.substr(1));
}

std::string at_most_32_bits(size_t number)
{
    return std::to_string(std::min<size_t>(number, INT32_MAX));
}

// Writes bit patterns over the defaults. A pattern of the wrong length is passed over.
bool set_default_bits(Job &job, Words &module, const std::unordered_map<uint32_t, Words> &patterns)
{
    std::unordered_map<uint32_t, const Words *> wanted; // by the constant's id
    size_t at = header_words;
    auto visit = [&](const spk_instruction &instruction) {
        uint32_t *words = &module[at], count = words[0] >> 16, opcode = words[0] & 0xFFFF;
        at += count;
        if (opcode == SPK_OpDecorate && words[2] == SPK_DecorationSpecId &&
            patterns.count(words[3]))
            wanted[words[1]] = &patterns.at(words[3]);
        for (uint32_t i = 2; opcode == SPK_OpGroupDecorate && wanted.count(words[1]) && i < count;
             i++)
            wanted[words[i]] = wanted.at(words[1]);
        if (!wanted.count(instruction.result))
            return true;

        const Words &bits = *wanted.at(instruction.result);
        if (opcode == SPK_OpSpecConstantTrue || opcode == SPK_OpSpecConstantFalse) {
            bool is_true =
                std::any_of(bits.begin(), bits.end(), [](uint32_t word) { return word; });
            words[0] = count << 16 | (is_true ? SPK_OpSpecConstantTrue : SPK_OpSpecConstantFalse);
        } else if (opcode == SPK_OpSpecConstant && bits.size() == count - 3) {
            std::copy(bits.begin(), bits.end(), words + 3);
            const uint32_t *type = instruction.operands[2].number_type;
            if (type[2] < 32) { // the rest of the word is zeros, or a signed integer's sign
                uint32_t rest = ~0u << type[2];
                bool is_signed = (type[0] & 0xFFFF) == SPK_OpTypeInt && type[3];
                words[3] =
                    is_signed && bits[0] & ~rest & rest >> 1 ? bits[0] | rest : bits[0] & ~rest;
            }
        }
        return true;
    };
    return parse(job, job.binary_input(module.data(), module.size()), visit);
}

constexpr std::string_view built_in_mark = "builtin:";

bool find_live_inputs(Job &job, const Words &module, IdSet &locations, IdSet &built_ins)
{
    spk_input input = job.binary_input(module.data(), module.size());
    Buffer list(job);
    if (!job.succeeded(spk_find_live_inputs(job.context(), &input, &list)))
        return false;
    for (std::string_view rest = list.text(); !rest.empty();) {
        bool is_built_in = starts_with(rest, built_in_mark);
        const char *digits = rest.data() + (is_built_in ? built_in_mark.size() : 0);
        (is_built_in ? built_ins : locations)
            .insert(static_cast<uint32_t>(std::strtoul(digits, nullptr, 10)));
        rest.remove_prefix(std::min(rest.find(','), rest.size() - 1) + 1);
    }
    return true;
}

std::string list_of_live(const IdSet &locations, const IdSet &built_ins)
{
    std::string list;
    for (uint32_t location : std::set(locations.begin(), locations.end()))
        list += "," + std::to_string(location);
    for (uint32_t built_in : std::set(built_ins.begin(), built_ins.end()))
        list += "," + std::string(built_in_mark) + std::to_string(built_in);
    return list.erase(0, 1);
}

} // namespace

#define PASS(Name, flag)                                                                           \
    Token Create##Name##Pass()                                                                     \
    {                                                                                              \
        return token_of("--" flag);                                                                \
    }
#include "opt/passes.def"
#undef PASS

Token CreateNullPass()
{
    return no_pass("null");
}

Token CreatePropagateLineInfoPass()
{
    return no_pass("empty-pass");
}

Token CreateRedundantLineInfoElimPass()
{
    return no_pass("empty-pass");
}

Token CreateAggressiveDCEPass(bool preserve_interface)
{
    return CreateAggressiveDCEPass(preserve_interface, false);
}

Token CreateAggressiveDCEPass(bool preserve_interface, bool remove_outputs)
{
    const char *flag = "--eliminate-dead-code-aggressive";
    Pass pass = pass_of_flag(flag, preserve_interface);
    if (remove_outputs && !preserve_interface)
        pass.flags = [flag] { return Flags{flag, "--remove-unused-interface-variables", flag}; };
    return token_of(std::move(pass));
}

Token CreateSetSpecConstantDefaultValuePass(const std::unordered_map<uint32_t, std::string> &values)
{
    std::string list;
    for (const auto &[id, value] : std::map(values.begin(), values.end()))
        list += " " + std::to_string(id) + ":" + value;
    return token_of_list("set-spec-const-default-value", list);
}

Token CreateSetSpecConstantDefaultValuePass(const std::unordered_map<uint32_t, Words> &patterns)
{
    auto set = [patterns](Job &job, Words &module) {
        return set_default_bits(job, module, patterns);
    };
    return token_of({"set-spec-const-default-value", nullptr, set, std::nullopt});
}

Token CreateLoopFissionPass(size_t threshold)
{
    return token_of("--loop-fission=" + at_most_32_bits(std::max<size_t>(threshold, 1)));
}

Token CreateLoopFusionPass(size_t most_registers)
{
    return most_registers ? token_of("--loop-fusion=" + at_most_32_bits(most_registers))
                          : no_pass("loop-fusion");
}

Token CreateLoopUnrollPass(bool fully, int factor)
{
    return fully        ? token_of("--loop-unroll")
           : factor > 1 ? token_of("--loop-unroll-partial=" + std::to_string(factor))
                        : no_pass("loop-unroll");
}

// The passes here do without these two limits.
Token CreateScalarReplacementPass(uint32_t)
{
    return token_of("--scalar-replacement");
}

Token CreateReduceLoadSizePass(double)
{
    return token_of("--reduce-load-size");
}

Token CreateAnalyzeLiveInputPass(IdSet *locations, IdSet *built_ins)
{
    auto find = [=](Job &job, Words &module) {
        return find_live_inputs(job, module, *locations, *built_ins);
    };
    return token_of({"analyze-live-input", nullptr, find, std::nullopt});
}

Token CreateEliminateDeadOutputStoresPass(IdSet *locations, IdSet *built_ins)
{
    auto flags = [=] {
        return Flags{"--eliminate-dead-output-stores=" + list_of_live(*locations, *built_ins)};
    };
    return token_of({"eliminate-dead-output-stores", flags, nullptr, std::nullopt});
}

Token CreateConvertToSampledImagePass(const std::vector<opt::DescriptorSetAndBinding> &pairs)
{
    std::string list;
    for (const opt::DescriptorSetAndBinding &pair : pairs)
        list += " " + std::to_string(pair.descriptor_set) + ":" + std::to_string(pair.binding);
    return token_of_list("convert-to-sampled-image", list);
}

Token CreateStructPackingPass(const char *name, const char *rule)
{
    return token_of(std::string("--struct-packing=") + (name ? name : "") + ":" +
                    (rule ? rule : ""));
}

Token CreateSwitchDescriptorSetPass(uint32_t from, uint32_t to)
{
    return token_of("--switch-descriptorset=" + std::to_string(from) + ":" + std::to_string(to));
}

Token CreateModifyMaximalReconvergencePass(bool add)
{
    return token_of(add ? "--modify-maximal-reconvergence=add"
                        : "--modify-maximal-reconvergence=remove");
}

} // namespace spvtools
