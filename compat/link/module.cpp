#include "link/module.hpp"

#include <iterator>
#include <unordered_set>

namespace spvkit
{

void Instruction::append_id(uint32_t id)
{
    id_places.push_back(static_cast<uint16_t>(words.size()));
    words.push_back(id);
}

void Instruction::append_text(std::string_view text)
{
    size_t start = words.size();
    words.resize(start + text.size() / sizeof(uint32_t) + 1);
    text.copy(reinterpret_cast<char *>(&words[start]), text.size());
}

Instruction make_instruction(uint32_t opcode, const Words &ids)
{
    Instruction made = {spvOpcodeString(opcode), {opcode}, {}, 0};
    for (uint32_t id : ids)
        made.append_id(id);
    return made;
}

uint32_t Module::new_id()
{
    input_of.push_back(static_cast<uint32_t>(input_names.size() - 1));
    return static_cast<uint32_t>(input_of.size() - 1);
}

namespace
{

bool is_id(spv_operand_type_t type)
{
    return type == SPV_OPERAND_TYPE_ID || type == SPV_OPERAND_TYPE_TYPE_ID ||
           type == SPV_OPERAND_TYPE_RESULT_ID || type == SPV_OPERAND_TYPE_SCOPE_ID ||
           type == SPV_OPERAND_TYPE_MEMORY_SEMANTICS_ID;
}

Section section_of(std::string_view name)
{
    static const std::pair<std::string_view, Section> starts[] = {
        {"Capability", capabilities},
        {"ConditionalCapability", capabilities},
        {"Extension", extensions},
        {"ConditionalExtension", extensions},
        {"ExtInstImport", imports},
        {"MemoryModel", memory_model},
        {"SamplerImageAddressingMode", memory_model},
        {"EntryPoint", entry_points},
        {"ConditionalEntryPoint", entry_points},
        {"ExecutionMode", modes},
        {"String", sources},
        {"Source", sources},
        {"Name", names},
        {"MemberName", names},
        {"ModuleProcessed", processes},
        {"Decorat", annotations},
        {"MemberDecorate", annotations},
        {"GroupDecorate", annotations},
        {"GroupMemberDecorate", annotations},
    };
    for (const auto &[start, section] : starts)
        if (starts_with(name, start))
            return section;
    return globals;
}

class Reader
{
  public:
    explicit Reader(Module &module) : module_(module)
    {
    }

    void add(const spv_parsed_instruction_t &parsed)
    {
        Instruction instruction = renumbered(parsed);
        std::string_view name = instruction.name;
        if (name == "Function") {
            module_.functions.push_back({{}, instruction.result, instruction.words[4]});
            is_in_function = has_code_ = true;
        }
        has_code_ |= name == "GraphEntryPointARM" || name == "GraphARM";

        // A line goes where the instruction after it does.
        pending_.push_back(std::move(instruction));
        if (name == "Line" || name == "NoLine")
            return;
        Section section = section_of(name);
        if (section == globals && has_code_)
            section = after_functions;
        Instructions &place =
            is_in_function ? module_.functions.back().code : module_.sections[section];
        std::move(pending_.begin(), pending_.end(), std::back_inserter(place));
        pending_.clear();

        if (is_in_function && name == "Label")
            module_.functions.back().has_body = true;
        is_in_function &= name != "FunctionEnd";
    }

    bool is_in_function = false;

  private:
    Instruction renumbered(const spv_parsed_instruction_t &parsed)
    {
        Instruction instruction = {
            spvOpcodeString(parsed.opcode), {parsed.words, parsed.words + parsed.num_words}, {}, 0};
        instruction.input = static_cast<uint32_t>(module_.input_names.size() - 1);
        for (size_t i = 0; i < parsed.num_operands; i++) {
            const spv_parsed_operand_t &operand = parsed.operands[i];
            if (!is_id(operand.type))
                continue;
            uint32_t &id = ids_[parsed.words[operand.offset]];
            if (!id)
                id = module_.new_id();
            instruction.words[operand.offset] = id;
            instruction.id_places.push_back(operand.offset);
            if (operand.type == SPV_OPERAND_TYPE_RESULT_ID)
                instruction.result = id;
        }
        return instruction;
    }

    Module &module_;
    IdMap ids_;
    Instructions pending_;
    bool has_code_ = false;
};

// A group's targets start at word 2, and for members each has a number after it.
size_t words_for_each_target(const Instruction &instruction)
{
    return instruction.name == "GroupDecorate"         ? 1
           : instruction.name == "GroupMemberDecorate" ? 2
                                                       : 0;
}

void drop_targets(Instruction &application, const std::unordered_set<uint32_t> &gone)
{
    size_t step = words_for_each_target(application);
    Instruction rest = make_instruction(application.words[0] & 0xFFFF, {application.words[1]});
    for (size_t at = 2; at < application.words.size(); at += step) {
        if (gone.count(application.words[at]))
            continue;
        rest.append_id(application.words[at]);
        if (step == 2)
            rest.words.push_back(application.word(at + 1));
    }
    application = std::move(rest);
}

} // namespace

bool append_input(Job &job, spv_const_context context, Module &module, const std::string &name,
                  const uint32_t *words, size_t count)
{
    module.input_names.push_back(name);
    Reader reader(module);
    auto add = [](void *user, const spv_parsed_instruction_t *parsed) {
        static_cast<Reader *>(user)->add(*parsed);
        return SPV_SUCCESS;
    };
    spv_diagnostic error = nullptr;
    spv_result_t result = spvBinaryParse(context, &reader, words, count, nullptr, add, &error);
    std::unique_ptr<spv_diagnostic_t, decltype(&spvDiagnosticDestroy)> owner(error,
                                                                             spvDiagnosticDestroy);
    if (error)
        return job.fail(name + ": " + error->error, error->position.index);
    if (result != SPV_SUCCESS)
        throw std::bad_alloc();
    return !reader.is_in_function || job.fail(name + ": the last function has no OpFunctionEnd");
}

void replace_ids(Module &module, const IdMap &replacements)
{
    std::unordered_set<uint32_t> gone;
    for (const auto &[id, replacement] : replacements)
        gone.insert(id);
    std::vector<Function> kept;
    for (Function &function : module.functions) {
        if (!replacements.count(function.id))
            kept.push_back(std::move(function));
        else
            for (const Instruction &instruction : function.code)
                gone.insert(instruction.result);
    }
    module.functions = std::move(kept);
    gone.erase(0);

    for (Instruction &annotation : module.sections[annotations])
        if (words_for_each_target(annotation))
            drop_targets(annotation, gone);
    for (Section section : {names, annotations})
        erase_if(module.sections[section], [&](const Instruction &annotation) {
            return gone.count(annotation.words[1]) ||
                   (words_for_each_target(annotation) && annotation.words.size() == 2);
        });

    auto replaced = [&](uint32_t id) {
        auto found = replacements.find(id);
        return found == replacements.end() ? id : found->second;
    };
    auto update = [&](Instructions &instructions) {
        erase_if(instructions, [&](const Instruction &one) { return gone.count(one.result); });
        for (Instruction &instruction : instructions)
            for (uint16_t place : instruction.id_places)
                instruction.words[place] = replaced(instruction.words[place]);
    };
    for (Instructions &section : module.sections)
        update(section);
    for (Function &function : module.functions) {
        update(function.code);
        function.type = replaced(function.type);
    }
}

Decorations find_decorations(const Module &module)
{
    Decorations direct;
    for (const Instruction &annotation : module.sections[annotations])
        if (!annotation.result && !words_for_each_target(annotation))
            direct[annotation.words[1]].push_back({&annotation, std::nullopt});
    Decorations all = direct;
    for (const Instruction &annotation : module.sections[annotations]) {
        size_t step = words_for_each_target(annotation);
        for (size_t at = 2; step && at < annotation.words.size(); at += step)
            for (const Decoration &of_group : direct[annotation.words[1]])
                all[annotation.words[at]].push_back(
                    {of_group.instruction,
                     step == 2 ? std::optional(annotation.word(at + 1)) : std::nullopt});
    }
    return all;
}

void note_process(Module &module, std::string_view text)
{
    constexpr uint32_t first_version_with_it = 0x10100;
    if (module.version >= first_version_with_it)
        module.sections[processes]
            .emplace_back(make_instruction(SPK_OpModuleProcessed, {}))
            .append_text(text);
}

Words write(const Module &module)
{
    constexpr uint32_t khronos_linker = 17u << 16; // the generator that hosts expect
    Words words = {magic_number, module.version, khronos_linker, 1, 0};
    Words numbers(module.input_of.size());
    auto put = [&](const Instructions &instructions) {
        for (const Instruction &instruction : instructions) {
            size_t start = words.size();
            words.insert(words.end(), instruction.words.begin(), instruction.words.end());
            words[start] = static_cast<uint32_t>(instruction.words.size() << 16) |
                           (instruction.words[0] & 0xFFFF);
            for (uint16_t place : instruction.id_places) {
                uint32_t &number = numbers[instruction.words[place]];
                words[start + place] = number = number ? number : words[3]++;
            }
        }
    };
    for (int section = 0; section < after_functions; section++)
        put(module.sections[section]);
    for (bool has_body : {false, true})
        for (const Function &function : module.functions)
            if (function.has_body == has_body)
                put(function.code);
    put(module.sections[after_functions]);
    return words;
}

} // namespace spvkit
