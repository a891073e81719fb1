// Making one of equal declarations. Types can name each other in a ring, through forward pointers,
// so all start out as equal, and are told apart until nothing changes.
#include <map>
#include <set>
#include <utility>

#include "link/module.hpp"

namespace spvkit
{
namespace
{

using ClassOf = std::function<uint32_t(uint32_t)>;

Words key_of(const Instruction &instruction, const ClassOf &class_of)
{
    Words key = instruction.words;
    for (uint16_t place : instruction.id_places)
        key[place] = key[place] == instruction.result && place <= 2 ? 0 : class_of(key[place]);
    return key;
}

// An instruction that goes on in the next has only some of its operands.
bool is_continuation(const Instruction &instruction)
{
    return instruction.name.find("Continued") != instruction.name.npos;
}

std::vector<const Instruction *> find_mergeable(const Module &module)
{
    std::vector<const Instruction *> found;
    for (const Instruction &set : module.sections[imports])
        found.push_back(&set);
    const Instructions &all = module.sections[globals];
    for (size_t i = 0; i < all.size(); i++) {
        std::string_view name = all[i].name;
        if ((starts_with(name, "Type") || starts_with(name, "Constant") ||
             starts_with(name, "SpecConstant")) &&
            all[i].result && (i + 1 == all.size() || !is_continuation(all[i + 1])))
            found.push_back(&all[i]);
    }
    return found;
}

// From each declaration that an earlier one equals to the first such.
IdMap find_duplicates(const Module &module)
{
    const Decorations decorations = find_decorations(module);
    const std::vector<const Instruction *> mergeable = find_mergeable(module);
    IdMap classes;
    for (const Instruction *declaration : mergeable)
        classes[declaration->result] = 0;
    const ClassOf class_of = [&](uint32_t id) {
        auto found = classes.find(id);
        return found == classes.end() ? id : found->second;
    };
    for (bool changed = true; std::exchange(changed, false);) {
        std::map<Words, uint32_t> firsts;
        // A pointer's users may come before or after it, and all must see it in the same class.
        IdMap of_pointers;
        for (const Instruction *declaration : mergeable) {
            uint32_t id = declaration->result;
            Words key = key_of(*declaration, class_of);
            Words more = key_of_decorations(decorations, id, class_of);
            key.insert(key.end(), more.begin(), more.end());
            key.push_back(classes[id]); // what was apart stays so, and therefore this ends
            uint32_t first = firsts.try_emplace(std::move(key), id).first->second;
            changed |= classes[id] != first;
            (declaration->name == "TypePointer" ? of_pointers : classes)[id] = first;
        }
        for (const auto &[id, first] : of_pointers)
            classes[id] = first;
    }
    for (const Instruction *declaration : mergeable)
        if (classes[declaration->result] == declaration->result)
            classes.erase(declaration->result);
    return classes;
}

} // namespace

Words key_of_decorations(const Decorations &decorations, uint32_t id, const ClassOf &class_of)
{
    auto found = decorations.find(id);
    if (found == decorations.end())
        return {};
    std::set<Words> sorted;
    for (const auto &[instruction, member] : found->second) {
        bool is_of_member = starts_with(instruction->name, "Member");
        Words one = key_of(*instruction, class_of);
        one.erase(one.begin(), one.begin() + 2);
        if (!is_of_member &&
            (one[0] == SPK_DecorationLinkageAttributes || one[0] == SPK_DecorationFuncParamAttr))
            continue;
        if (!is_of_member)
            one.insert(one.begin(), member.value_or(UINT32_MAX));
        sorted.insert(std::move(one));
    }
    Words key;
    for (const Words &one : sorted) {
        key.push_back(static_cast<uint32_t>(one.size()));
        key.insert(key.end(), one.begin(), one.end());
    }
    return key;
}

void merge_duplicates(Module &module)
{
    replace_ids(module, find_duplicates(module));
    for (Section section : {capabilities, extensions, memory_model, annotations}) {
        std::set<Words> seen;
        erase_if(module.sections[section],
                 [&](const Instruction &one) { return !seen.insert(one.words).second; });
    }
    std::set<uint32_t> known;
    erase_if(module.sections[globals], [&](const Instruction &global) {
        if (global.name == "TypeForwardPointer")
            return !known.insert(global.words[1]).second;
        if (starts_with(global.name, "Type"))
            known.insert(global.result);
        return false;
    });
}

} // namespace spvkit
