// Several modules end to end, as words. Khronos' interface links modules that are not valid, and
// keeps all that is in them, so this does not go through spvkit's own linker.
#ifndef SPVKIT_COMPAT_LINK_MODULE_HPP
#define SPVKIT_COMPAT_LINK_MODULE_HPP

#include <algorithm>
#include <unordered_map>

#include "common/job.hpp"

namespace spvkit
{

struct Instruction {
    std::string_view name; // of the opcode, without "Op"
    Words words;
    std::vector<uint16_t> id_places; // the words that are ids, the result's among them
    uint32_t result;
    uint32_t input = 0; // the number of the one that it is from

    // Zero past the end.
    uint32_t word(size_t place) const
    {
        return place < words.size() ? words[place] : 0;
    }

    std::string text_at(size_t place) const
    {
        return reinterpret_cast<const char *>(&words[place]);
    }

    void append_id(uint32_t id);
    void append_text(std::string_view text);
};

using Instructions = std::vector<Instruction>;

inline bool is_variable(const Instruction &instruction)
{
    return instruction.name == "Variable" || instruction.name == "UntypedVariableKHR";
}

inline bool is_decoration(const Instruction &instruction, uint32_t kind)
{
    return instruction.name == "Decorate" && instruction.words[2] == kind;
}

Instruction make_instruction(uint32_t opcode, const Words &ids);

// In the order of a module's layout.
enum Section {
    capabilities,
    extensions,
    imports,
    memory_model,
    entry_points,
    modes,
    sources,
    names,
    processes,
    annotations,
    globals,
    after_functions, // non-semantic instructions, which may speak of a function's insides
    section_count
};

struct Function {
    Instructions code; // with the lines that precede it
    uint32_t id = 0, type = 0;
    bool has_body = false;
};

struct Module {
    std::array<Instructions, section_count> sections;
    std::vector<Function> functions;
    uint32_t version = 0;

    std::vector<std::string> input_names;
    std::vector<uint32_t> input_of = {0}; // by id

    uint32_t new_id();

    const std::string &input_name(uint32_t id) const
    {
        return input_names[input_of[id]];
    }
};

using IdMap = std::unordered_map<uint32_t, uint32_t>;

// module.cpp

// False if the words are malformed, which the job is told.
bool append_input(Job &job, spv_const_context context, Module &module, const std::string &name,
                  const uint32_t *words, size_t count);

// Removes each key with its names and decorations, and has its users name the key's value.
void replace_ids(Module &module, const IdMap &replacements);

// For each id, the instructions that decorate it, directly or through a group.
struct Decoration {
    const Instruction *instruction;
    std::optional<uint32_t> member; // that a group is applied to
};
using Decorations = std::unordered_map<uint32_t, std::vector<Decoration>>;
Decorations find_decorations(const Module &module);

// Adds an OpModuleProcessed, if the module's version has that.
void note_process(Module &module, std::string_view text);

// Numbers the ids densely.
Words write(const Module &module);

// merge.cpp

// Leaves one of each capability, extension, instruction set, type, constant and decoration.
void merge_duplicates(Module &module);

// What tells whether two ids have the same decorations, linkage and parameter attributes aside.
Words key_of_decorations(const Decorations &decorations, uint32_t id,
                         const std::function<uint32_t(uint32_t)> &class_of);

// symbols.cpp

struct LinkRules {
    bool keeps_exports, keeps_imports, casts_pointers;
    bool has_variants; // then only the first input's functions can be imported
};

// Makes each import its export. False after an error, which the job is told.
bool resolve_symbols(Job &job, Module &module, LinkRules rules);

// references.cpp

// Adds to each entry point's list the variables that it has come to reach.
void complete_interfaces(Module &module);

// Moves what names a variable that a later input defines to after that.
void order_globals(Module &module);

template <typename Test> void erase_if(Instructions &instructions, Test &&test)
{
    instructions.erase(std::remove_if(instructions.begin(), instructions.end(), test),
                       instructions.end());
}

} // namespace spvkit

#endif
