// What has to follow when one input has come to name another's variables.
#include <unordered_set>

#include "link/module.hpp"

namespace spvkit
{
namespace
{

using IdSet = std::unordered_set<uint32_t>;

// For each function and global that is no debug information, the ids that it names.
std::unordered_map<uint32_t, Words> find_references(const Module &module)
{
    std::unordered_map<uint32_t, Words> references;
    auto note = [&](uint32_t owner, const Instruction &instruction) {
        Words &ids = references[owner];
        for (uint16_t place : instruction.id_places)
            ids.push_back(instruction.words[place]);
    };
    for (const Instruction &global : module.sections[globals])
        if (!starts_with(global.name, "ExtInst"))
            note(global.result, global);
    for (const Function &function : module.functions)
        for (const Instruction &instruction : function.code)
            note(function.id, instruction);
    return references;
}

} // namespace

void complete_interfaces(Module &module)
{
    constexpr uint32_t version_that_lists_all = 0x10400;
    IdSet listable;
    for (const Instruction &global : module.sections[globals])
        if (is_variable(global) &&
            (module.version >= version_that_lists_all || global.words[3] == SPK_StorageClassInput ||
             global.words[3] == SPK_StorageClassOutput))
            listable.insert(global.result);
    const auto references = find_references(module);

    for (Instruction &entry : module.sections[entry_points]) {
        // A conditional one has its condition before the function.
        size_t before_list = entry.name == "EntryPoint" ? 1 : 2;
        Words work = {entry.words[entry.id_places[before_list - 1]]};
        IdSet reached = {work[0]}, listed;
        auto list = [&](uint32_t id) {
            if (listed.insert(id).second)
                entry.append_id(id);
        };
        Words old(entry.words.end() - static_cast<ptrdiff_t>(entry.id_places.size() - before_list),
                  entry.words.end());
        entry.words.resize(entry.words.size() - old.size());
        entry.id_places.resize(before_list);
        std::for_each(old.begin(), old.end(), list);

        for (size_t i = 0; i < work.size(); i++) {
            if (listable.count(work[i]))
                list(work[i]);
            if (auto found = references.find(work[i]); found != references.end())
                for (uint32_t id : found->second)
                    if (references.count(id) && reached.insert(id).second)
                        work.push_back(id);
        }
    }
}

void order_globals(Module &module)
{
    Instructions waiting = std::move(module.sections[globals]), ordered;
    IdSet later;
    for (const Instruction &global : waiting)
        if (is_variable(global))
            later.insert(global.result);
    auto must_wait = [&](const Instruction &global) {
        return std::any_of(global.id_places.begin(), global.id_places.end(), [&](uint16_t place) {
            return global.words[place] != global.result && later.count(global.words[place]);
        });
    };
    // A ring of initializers has no right order, and stays as it is.
    for (bool is_stuck = false; !waiting.empty();) {
        Instructions rest;
        for (Instruction &global : waiting) {
            bool waits = !is_stuck && must_wait(global);
            if (waits && global.result)
                later.insert(global.result);
            else
                later.erase(global.result);
            (waits ? rest : ordered).push_back(std::move(global));
        }
        is_stuck = rest.size() == waiting.size();
        waiting = std::move(rest);
    }
    module.sections[globals] = std::move(ordered);
}

} // namespace spvkit
